"""Errors by any column of the items. A coder who is right on average may still lean with, say, an outlet's politics."""

import numpy as np
import pandas as pd

from annotator.analysis.agreement.comparison import POOLS, WORKER, obstacle
from annotator.analysis.agreement.machine_tests import machine_tests
from annotator.analysis.agreement.scope import with_machines
from annotator.analysis.findings.grouping import Grouping, grouped
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from learner.agreement.answers import pooled
from learner.agreement.by_group import FEWEST_ITEMS, errors_by_group

MOST_GROUPS = 200
SIGNIFICANT = 0.05
TOO_FEW = f"A lean needs {FEWEST_ITEMS} items in the group and {FEWEST_ITEMS} outside it."


@cached_per_revision
def by_group(
    study: Study, variable: Variable, draw: str, column: str, among: tuple[str, ...] = ()
) -> pd.DataFrame:
    """The table of `errors_by_group` for each machine and the crowd's majority, with `coder` and `reason`.

    `among` keeps to some of the groups, so that a lean is against those alone.
    """
    within, groups = with_machines(study, variable, draw), grouped(study, Grouping(column))
    if reason := obstacle(within):
        raise UserError(reason)
    reference = pooled(within.of("expert"))
    group = groups.groups.codes[items.corpus(study).get_indexer(within.ratings.items)]
    if (count := len(np.unique(group[reference.item]))) > MOST_GROUPS:
        raise UserError(
            f"{column} has {count:,} values among the coded items; choose one with {MOST_GROUPS} or fewer."
        )
    sources = {
        name: within.ratings.by([name])
        for name in (test.coder for test in machine_tests(study, variable, draw))
    }
    sources[POOLS["majority"] if within.of("crowd").per_item().max() > 1 else WORKER] = within.of("crowd")
    wanted = np.isin(groups.names, among) | (not among)
    tables, compared = [], reference.item[wanted[group[reference.item]]]
    for name, ratings in sources.items():
        if len(shared := np.intersect1d(ratings.item, compared)):
            answers = (pooled(ratings).at(shared), reference.at(shared))
            found = errors_by_group(*answers, ratings.weight[shared], group[shared], variable.multi)
            tables.append(found.assign(coder=name))
    table = pd.concat(tables, ignore_index=True)
    return table.assign(
        group=np.array(groups.names, dtype=object)[table["group"]],
        category=np.array([*within.ratings.categories, ""], dtype=object)[table["category"]],
        reason=np.where(table["value"].isna(), TOO_FEW, ""),
    )


def strongest_lean(table: pd.DataFrame, coder: str, variable: Variable) -> pd.Series | None:
    """Of `by_group`, the row that is least likely to be chance, if any could be tested."""
    rows = table[(table["coder"] == coder) & table["p"].notna()]
    if not variable.multi and len(variable.names) == 2:  # The other category says the same, mirrored.
        rows = rows[rows["category"] == variable.category_of_interest.name]
    return rows.sort_values(["p", "value"], ascending=[True, False]).iloc[0] if len(rows) else None


def verdict(table: pd.DataFrame, coder: str, variable: Variable, column: str) -> str:
    if (lean := strongest_lean(table, coder, variable)) is None:
        return f"Too few items to tell whether {coder} leans with {column}. {TOO_FEW}"
    if lean["p"] >= SIGNIFICANT:
        groups = table["group"].unique()
        among = f" between “{groups[0]}” and “{groups[1]}”" if len(groups) == 2 else ""
        return (
            f"{coder} shows no clear lean with {column}{among}: what differences there are could be chance. "
            f"The clearest is {100 * lean['value']:+.0f} percentage points for “{lean['category']}” in "
            f"“{lean['group']}” (95% interval {100 * lean['low']:+.0f} to {100 * lean['high']:+.0f})."
        )
    low, high = sorted(100 * np.sign(lean["value"]) * lean[["low", "high"]])
    own = table[
        (table["coder"] == coder)
        & (table["statistic"] == "overuse")
        & (table["category"] == lean["category"])
    ]
    inside, others = (own[(own["group"] == lean["group"]) == keep] for keep in (True, False))
    there, elsewhere = (100 * np.average(part["value"], weights=part["items"]) for part in (inside, others))
    rest = f"texts of “{others['group'].item()}”" if len(others) == 1 else "other texts"
    return (
        f"{coder} leans with {column}: where it is “{lean['group']}”, it answers “{lean['category']}” "
        f"{100 * abs(lean['value']):.0f} percentage points {'more' if lean['value'] > 0 else 'less'} often than on "
        f"{rest} that the experts labelled alike (95% interval {low:.0f} to {high:.0f}). Its share of that answer is "
        f"{_beside(there)} the experts' in this group, and {_beside(elsewhere)} theirs on the {rest}."
    )


def _beside(points: float) -> str:
    size = round(abs(points))
    return f"{counted(size, 'point')} {'above' if points > 0 else 'below'}" if size else "equal to"
