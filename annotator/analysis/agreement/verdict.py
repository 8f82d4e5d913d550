"""Alpha in plain words."""

from collections.abc import Sequence
from math import ceil

import pandas as pd

from annotator.analysis.agreement import diagnosis, reliability, spelling
from annotator.analysis.agreement.scope import Coders, chosen_people, scope
from annotator.core import codebook
from annotator.core.codebook import Variable
from annotator.core.study import Study

# Krippendorff's rules of thumb: rely on data from 0.80, and draw tentative conclusions from 0.667.
TENTATIVE, RELIABLE = 0.667, 0.80
MOST_ITEMS = 10_000


def reliability_table(
    study: Study, variable: str | None, names: Sequence[str], level: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """Every statistic for one variable or for all, and a summary for each variable."""
    variables = ([] if variable else reliability.coded_variables(study)) or [
        codebook.variable(study, variable)
    ]
    coders = chosen_people(study, names)
    notes = [f"{each.name}: {summary(study, each, coders or 'all', level=level)}" for each in variables]
    return reliability.report(study, variables, coders, level), notes


def summary(
    study: Study,
    variable: Variable,
    coders: Coders = "all",
    draw: str | None = None,
    level: str | None = None,
) -> str:
    """The verdict, then what the figure describes and what it lacks."""
    parts = (describe(study, variable, coders, draw, level) for describe in (judgement, basis))
    return " ".join(parts).strip()


def judgement(
    study: Study,
    variable: Variable,
    coders: Coders = "all",
    draw: str | None = None,
    level: str | None = None,
) -> str:
    """The verdict on alpha, unless the coders seem to name the same categories differently."""
    within = scope(study, variable, draw)
    return spelling.objection(within, within.names(coders)) or verdict(
        reliability.alpha(study, variable, coders, draw, level).iloc[0]
    )


def basis(
    study: Study,
    variable: Variable,
    coders: Coders = "all",
    draw: str | None = None,
    level: str | None = None,
) -> str:
    """What the figures describe and what they lack."""
    within = scope(study, variable, draw)
    if within.rows.empty:
        return ""
    return f"{within.note} {diagnosis.left_out(study, variable, coders, draw, level)}".strip()


def verdict(row: pd.Series) -> str:
    """For a row of alpha: how it stands against 0.667 and 0.80, and what would settle it."""
    if row["reason"]:
        return f"Alpha is undefined. {row['reason']}"
    value, low, high = row["value"], row["low"], row["high"]
    figure = f"Alpha is {value:.3f} (95% interval {low:.3f} to {high:.3f}, {row['items']:,} items)"
    if low >= RELIABLE:
        return f"{figure}: above 0.80, so the codings can be relied on."
    if high < TENTATIVE:
        return f"{figure}: below 0.667, too low even for tentative conclusions."
    if low >= TENTATIVE and high < RELIABLE:
        return f"{figure}: between 0.667 and 0.80, enough for tentative conclusions only."
    if low >= TENTATIVE:
        standing = "above 0.667, enough for tentative conclusions, but it may lie on either side of 0.80"
    elif high < RELIABLE:
        standing = "below 0.80, and it may lie on either side of 0.667"
    else:
        standing = "it may lie below 0.667 or above 0.80"
    return f"{figure}: {standing}. {_what_would_settle(row)}"


def items_to_settle(value: float, low: float, high: float, items: int, threshold: float) -> int | None:
    """How many more items would move the interval off a threshold, if alpha stays and the width falls as 1/√n.

    None where alpha is so near the threshold that it would take more than `MOST_ITEMS`.
    """
    reach, gap = (value - low if value >= threshold else high - value), abs(value - threshold)
    if items * reach**2 > (items + MOST_ITEMS) * gap**2 or not gap:
        return None
    return max(10 * ceil(items * ((reach / gap) ** 2 - 1) / 10), 10)


def _what_would_settle(row: pd.Series) -> str:
    parts = []
    for threshold, name in ((TENTATIVE, "0.667"), (RELIABLE, "0.80")):
        if row["low"] < threshold <= row["high"]:
            more = items_to_settle(row["value"], row["low"], row["high"], row["items"], threshold)
            amount = f"over {MOST_ITEMS:,}" if more is None else f"about {more:,}"
            parts.append(f"{amount} more double-coded items would settle {name}")
    return f"If alpha stays where it is, {', and '.join(parts)}."
