"""Experts against the crowd and against machines."""

from itertools import combinations

import numpy as np
import pandas as pd

from annotator.analysis.agreement.reliability import MOST_PAIRED
from annotator.analysis.agreement.scope import Scope, scopes_by_draw, with_machines
from annotator.core.codebook import Variable
from annotator.core.coders import MODEL
from annotator.core.study import Study, cached_per_revision
from learner.agreement import against, answers
from learner.agreement.pairs import between
from learner.agreement.pooling import pooling_curve

CEILING = "One expert"
WORKER = "One non-expert"
POOLS = {"majority": "Non-experts' majority", "dawid-skene": "Non-experts, weighted by accuracy"}
MIXED_PAIR, CROWD_PAIR = "Expert and non-expert", "Two non-experts"
UNDEFINED = {
    "precision": "The coder never chose this category.",
    "recall": "The experts never chose it here.",
}


def obstacle(within: Scope) -> str:
    """Why there is nothing to compare, or an empty string."""
    if not within.variable.categorical:
        return "Coders are scored against the experts only on variables with categories; see their reliability instead."
    if not within.names("expert"):
        return "No expert has coded these items; invite one, or give a coder the role expert."
    if not (others := within.names("crowd") + within.names(MODEL)):
        return (
            "Only experts have coded these items, and their agreement is under Reliability. To compare non-experts "
            "or an LLM with them, add such coders or import their codings."
        )
    if not np.isin(within.ratings.by(others).item, within.of("expert").item).any():
        return "No item has both an expert's coding and a non-expert's; have both code the same items."
    return ""


def is_possible(study: Study, variable: Variable, draw: str) -> bool:
    """Whether a crowd coder or a machine can be compared with anyone on these items."""
    within = with_machines(study, variable, draw)
    return bool(within.names(MODEL)) or not obstacle(within)


def default_draw(study: Study, variable: Variable) -> str:
    """The headline draw, unless only another one has anything to compare."""
    draws = list(scopes_by_draw(study, variable))
    return next((draw for draw in draws if is_possible(study, variable, draw)), draws[0])


@cached_per_revision
def pairwise(study: Study, variable: Variable, draw: str) -> pd.DataFrame:
    """Columns pair, category (empty for overall), value, low, high, items and reason."""
    within = with_machines(study, variable, draw)
    models = {name: within.ratings.by([name]) for name in within.names(MODEL)}
    if len(within.names()) <= MOST_PAIRED:
        sides = {name: within.ratings.by([name]) for name in within.names()}
        found = {f"{a} and {b}": between(sides[a], sides[b]) for a, b in combinations(sides, 2)}
    else:
        experts, crowd = within.of("expert"), within.of("crowd")
        found = {
            "Two experts": between(experts),
            MIXED_PAIR: between(experts, crowd),
            CROWD_PAIR: between(crowd),
        }
    found |= {f"Expert and {name}": between(within.of("expert"), model) for name, model in models.items()}
    table = pd.concat(
        [
            pd.DataFrame({"pair": pair, "category": ["", *within.ratings.categories]}).assign(
                **{name: column[0] for name, column in rates._asdict().items()}
            )
            for pair, rates in found.items()
        ],
        ignore_index=True,
    )
    table = table[table.groupby("pair")["items"].transform("max") > 0].reset_index(drop=True)
    return table.assign(reason=np.where(table["value"].isna(), "Neither coder chose this category.", ""))


@cached_per_revision
def against_experts(study: Study, variable: Variable, draw: str) -> pd.DataFrame:
    """The table of `learner.agreement.against` with `role` and `reason`: groups first, then each coder.

    `role` is group, expert (against the other experts), crowd or model.
    """
    within = with_machines(study, variable, draw)
    experts, crowd = within.of("expert"), within.of("crowd")
    reference = answers.pooled(experts)
    own, others = answers.held_out(experts)
    groups = [against.group(CEILING, own, others.share, experts)]
    sources = {WORKER: answers.given(crowd)}
    if crowd.per_item().max(initial=0) > 1:
        sources |= {name: answers.pooled(crowd, method) for method, name in POOLS.items()}
    for name, source in sources.items():
        shared = source.where(np.isin(source.item, reference.item))
        groups.append(against.group(name, shared, reference.at(shared.item), crowd))
    rest = within.ratings.by(within.names("crowd") + within.names(MODEL))
    rest = rest.where(np.isin(rest.item, reference.item))
    coders = [
        against.each_coder(experts.where(experts.per_item()[experts.item] > 1), others.share),
        against.each_coder(rest, reference.at(rest.item)),
    ]
    tables = [table.assign(role="group") for table in groups]
    tables += [table.assign(role=table["coder"].map(within.roles)) for table in coders]
    table = pd.concat([table for table in tables if len(table)], ignore_index=True)
    return table.assign(
        category=table["category"].fillna(""),
        reason=table["statistic"].map(UNDEFINED).where(table["value"].isna(), ""),
    )[["coder", "role", "category", "statistic", "value", "low", "high", "items", "reason"]]


def overview(table: pd.DataFrame) -> pd.DataFrame:
    """From `against_experts`, a row for each coder: accuracy, and the categories clearly over- or under-used."""
    # The average expert cannot over-use what experts use: any gap there comes from taking a majority.
    use = table[(table["statistic"] == "overuse") & (table["coder"] != CEILING)]
    rows = table[table["statistic"] == "accuracy"].set_index(["coder", "role"])
    clear = {"overuses": use[use["low"] > 0], "underuses": use[use["high"] < 0]}
    named = {name: part.groupby(["coder", "role"])["category"].agg(", ".join) for name, part in clear.items()}
    return (
        rows[["value", "low", "high", "items"]]
        .rename(columns={"value": "accuracy"})
        .assign(**{name: part.reindex(rows.index).fillna("") for name, part in named.items()})
        .reset_index()
    )


def habits(rows: pd.DataFrame, coder: str) -> str:
    """From `overview`, the categories that a coder clearly chooses too often or too seldom, in words."""
    return " ".join(
        f"{coder} answers {names} clearly {how} often than the experts do."
        for column, how in (("overuses", "more"), ("underuses", "less"))
        for names in rows.loc[(rows["coder"] == coder) & (rows[column] != ""), column]
    )


def main_source(rows: pd.DataFrame) -> str:
    """Of `overview`, the non-expert to look at first: the crowd's majority, else one crowd coder or a model."""
    names = rows.loc[rows["role"].isin(["group", MODEL]) & (rows["coder"] != CEILING), "coder"].tolist()
    return POOLS["majority"] if POOLS["majority"] in names else names[0]


def beside_ceiling(table: pd.DataFrame, coder: str) -> pd.DataFrame:
    """From `against_experts`, one coder's rows by category, then one expert's."""
    rows = table[table["statistic"] != "accuracy"]
    return pd.concat([rows[rows["coder"] == name] for name in dict.fromkeys([coder, CEILING])])


@cached_per_revision
def pooling(study: Study, variable: Variable, draw: str) -> pd.DataFrame:
    """The table of `learner.agreement.pooling`."""
    within = with_machines(study, variable, draw)
    return pooling_curve(within.of("expert"), within.of("crowd"), study.seed)


def with_costs(curve: pd.DataFrame, expert_rate: float | None, crowd_rate: float | None) -> pd.DataFrame:
    """Adds `cost`, of 1,000 items at these rates for one coding; missing where the rate is."""
    rates = np.array([expert_rate, crowd_rate], dtype=float)
    return curve.assign(cost=1000 * curve["workers"] * np.where(curve["method"] == "expert", *rates))
