"""Agreement statistics as tidy rows.

Every table has `COLUMNS`. `category` is empty for the variable as a whole, `items` counts those with two or
more codings, `level` is alpha's level of measurement, and `reason` says why a value is missing. `depth` is 1
for a tree's top codes and for a variable that is no tree.
"""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from annotator.analysis.agreement.scope import GROUPS, PILOT_DRAWS, Coders, Scope, scope, scopes_by_draw
from annotator.common.errors import UserError
from annotator.core import codebook
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from learner.agreement.coefficients import COHEN_POWERS, LEVELS, estimate
from learner.agreement.distances import Level

COLUMNS = [
    "variable",
    "coders",
    "draw",
    "category",
    "statistic",
    "value",
    "low",
    "high",
    "items",
    "level",
    "reason",
    "depth",
]
LEVELS_OF: dict[str, tuple[Level, ...]] = {  # the first is the default
    "nominal": ("nominal", "ordinal", "interval"),
    "ordinal": ("ordinal", "interval", "nominal"),
    "multi-label": ("masi", "jaccard", "nominal"),
    "number": ("interval", "nominal"),
    "text": ("nominal",),
}
UNWEIGHTED = ("percent_agreement", "cohen_kappa", "fleiss_kappa", "gwet_ac1")
WEIGHTED = ("cohen_kappa_linear", "cohen_kappa_quadratic")
MOST_PAIRED = 4  # up to this many coders, each pair gets rows of its own


def levels(variable: Variable) -> tuple[Level, ...]:
    """The levels of measurement that suit a variable, its own first. A ratio needs numbers from 0 upwards."""
    usual = LEVELS_OF[variable.kind]
    if variable.kind == "number":
        lowest = variable.bounds[0]
        if variable.level == "ratio":
            return ("ratio", *usual)
        return (*usual, "ratio") if lowest is not None and lowest >= 0 else usual
    numbered = all(name.replace(".", "", 1).isdecimal() for name in variable.names)
    return (*usual, "ratio") if "interval" in usual and numbered else usual


def level_of(variable: Variable, level: str | None = None) -> Level:
    """The level of measurement asked for, by default that of the variable's kind."""
    for offered in levels(variable):
        if level in (None, offered):
            return offered
    raise UserError(
        f"Alpha for the {variable.kind} variable {variable.name} has no level {level}; "
        f"choose among: {', '.join(levels(variable))}."
    )


def headline(study: Study, variable: Variable | None = None, level: str | None = None) -> pd.DataFrame:
    """Alpha for all coders, experts and crowd, in that order, for one variable or for each."""
    variables = [variable] if variable else coded_variables(study)
    return _joined([alpha(study, each, group, None, level) for each in variables for group in GROUPS])


@cached_per_revision
def overview(study: Study) -> pd.DataFrame:
    """Headline alpha among all coders for every variable, and for a tree at each depth."""
    views = [view for variable in codebook.current(study).asked for view in variable.depths]
    return _table(
        [row for view in views for row in _records(scope(study, view), "all", ["alpha"], study.seed)]
    )


def coded_variables(study: Study) -> list[Variable]:
    return [variable for variable in codebook.current(study).variables if not variable.retired]


@cached_per_revision
def alpha(
    study: Study,
    variable: Variable,
    coders: Coders = "all",
    draw: str | None = None,
    level: str | None = None,
) -> pd.DataFrame:
    """One row. With no `draw` it is the headline figure."""
    return rows(scope(study, variable, draw), coders, ["alpha"], study.seed, level)


@cached_per_revision
def other_statistics(
    study: Study,
    variable: Variable,
    coders: Coders = "all",
    draw: str | None = None,
    level: str | None = None,
) -> pd.DataFrame:
    """Percent agreement, the kappas, AC1, and alpha at the other levels that suit the variable."""
    used = level_of(variable, level)
    others = [f"alpha_{other}" for other in LEVELS_OF[variable.kind] if other != used]
    if variable.multi or not variable.categorical:
        names = ["percent_agreement", *others]
    elif variable.kind == "ordinal" or used != "nominal":
        names = [*UNWEIGHTED, *WEIGHTED, *others]
    else:
        names = [*UNWEIGHTED]
    within = scope(study, variable, draw)
    tables = [rows(within, coders, names, study.seed)]
    cohen, people = [name for name in names if name in COHEN_POWERS], sorted(within.names(coders))
    if cohen and 2 < len(people) <= MOST_PAIRED:
        tables += [rows(within, pair, cohen, study.seed) for pair in combinations(people, 2)]
    return _joined(tables)


@cached_per_revision
def by_category(
    study: Study, variable: Variable, coders: Coders = "all", draw: str | None = None, most: int | None = None
) -> pd.DataFrame:
    """Each category against the rest: alpha, specific agreement and, if multi-label, the other statistics.

    With `most`, only so many of the categories that were used most.
    """
    within, seed = scope(study, variable, draw), study.seed
    if coders != "all" and isinstance(coders, str) and within.names(coders) == within.names():
        return by_category(study, variable, "all", draw, most).assign(coders=coders)
    ratings, chosen = within.of(coders), variable.names
    if most and len(chosen) > most:
        use = pd.Series(ratings.counts().sum(axis=0) @ ratings.member, ratings.categories).nlargest(most)
        chosen = [name for name in chosen if name in use.index]
    names = ["alpha", "specific_agreement", *(UNWEIGHTED if variable.multi else ())]
    return _table([row for name in chosen for row in _records(within, coders, names, seed, category=name)])


def alpha_by_draw(
    study: Study, variable: Variable, coders: Coders = "all", level: str | None = None
) -> pd.DataFrame:
    """Alpha for each draw that the headline leaves out or mixes."""
    return _joined(
        [alpha(study, variable, coders, draw, level) for draw in list(scopes_by_draw(study, variable))[1:]]
    )


def outside_the_sample(study: Study, within: Scope, coders: Coders) -> int:
    """How many items with two of these coders a figure on the random sample leaves out, pilots apart."""
    if within.draw != "random":
        return 0
    parts = scopes_by_draw(study, within.variable)
    return sum(
        int((parts[draw].of(coders).per_item() > 1).sum()) for draw in parts.keys() - PILOT_DRAWS - {"random"}
    )


def side_by_side(
    study: Study, variable: Variable, coders: Coders = "all", level: str | None = None
) -> pd.DataFrame:
    """Headline alpha of each group that has coded and of any chosen coders, then these coders' other draws."""
    within = scope(study, variable)
    mixed = within.names("expert") and within.names("crowd")
    groups = dict.fromkeys([*(GROUPS if mixed else ()), coders])
    return _joined(
        [
            *(alpha(study, variable, group, within.draw, level) for group in groups),
            alpha_by_draw(study, variable, coders, level),
        ]
    )


def report(
    study: Study, variables: Sequence[Variable], coders: tuple[str, ...] = (), level: str | None = None
) -> pd.DataFrame:
    """Everything above, headline rows first: for the three groups, or for the chosen coders; a tree at each depth."""
    groups: list[Coders] = [coders] if coders else list(GROUPS)
    variables = [*variables, *(view for variable in variables for view in variable.depths[1:])]
    tables = [alpha(study, variable, group, None, level) for variable in variables for group in groups]
    for variable in variables:
        for group in groups:
            if len(scope(study, variable).names(group)) > 1:
                tables.append(other_statistics(study, variable, group, None, level))
                tables.append(by_category(study, variable, group, None, None))
        tables += [alpha_by_draw(study, variable, group, level) for group in groups]
    return _joined(tables).drop_duplicates(ignore_index=True)


def rows(
    within: Scope, coders: Coders, statistics: Sequence[str], seed: int, level: str | None = None
) -> pd.DataFrame:
    """The named statistics of any scope; `alpha` stands for alpha at the level."""
    return _table(_records(within, coders, statistics, seed, level))


def _records(
    within: Scope,
    coders: Coders,
    statistics: Sequence[str],
    seed: int,
    level: str | None = None,
    category: str = "",
) -> list[dict[str, object]]:
    ratings, variable = within.of(coders), within.variable
    if category:
        ratings = ratings.binary(ratings.categories.index(category))
    own = "nominal" if category else level_of(variable, level)
    names = [f"alpha_{own}" if name == "alpha" else name for name in statistics]
    who = coders if isinstance(coders, str) else ", ".join(coders)
    shared = {"variable": variable.name, "coders": who, "draw": within.draw, "category": category}
    return [
        vars(result)
        | shared
        | {"statistic": name, "level": LEVELS.get(result.statistic, ""), "depth": variable.depth}
        for name, result in zip(statistics, estimate(ratings, names, seed), strict=True)
    ]


def _table(records: list[dict[str, object]]) -> pd.DataFrame:
    return pd.DataFrame(records, columns=COLUMNS)


def _joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    filled = [table for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=COLUMNS)
