"""Alpha in plain words."""

from collections.abc import Sequence
from math import ceil

import pandas as pd

from annotator.analysis.agreement import diagnosis, reliability, spelling, wording
from annotator.analysis.agreement.scope import GROUPS, Coders, chosen_people, scope
from annotator.core import codebook, items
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
    notes = [summary(study, each, coders or "all", level=level) for each in variables]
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
    row = reliability.alpha(study, variable, coders, draw, level).iloc[0].copy()
    if variable.full.depth > 1:
        row["variable"] += f" ({wording.depth_name(variable).lower()})"
    return spelling.objection(within, within.names(coders)) or verdict(row)


def basis(
    study: Study,
    variable: Variable,
    coders: Coders = "all",
    draw: str | None = None,
    level: str | None = None,
) -> str:
    """What would make the verdict firm, what the figures describe, and what they lack."""
    within = scope(study, variable, draw)
    if within.rows.empty:
        return ""
    row = reliability.alpha(study, variable, coders, draw, level).iloc[0]
    more = advice(row, items.count(study) - row["items"])
    more = "" if spelling.mismatches(within, within.names(coders)) else more
    left_out = diagnosis.left_out(study, variable, coders, draw, level)
    return " ".join(
        filter(None, [_at_each_depth(study, variable, coders, draw, level), more, within.note, left_out])
    )


def _at_each_depth(
    study: Study, variable: Variable, coders: Coders, draw: str | None, level: str | None
) -> str:
    """For a tree, alpha at its other depths."""
    others = [
        f"{row.value:.3f} ({wording.depth_name(view).lower()})"
        for view in variable.depths
        if view.depth != variable.depth
        for row in reliability.alpha(study, view, coders, draw, level).itertuples()
        if not row.reason
    ]
    return f"At the tree's other depths, alpha is {' and '.join(others)}." if others else ""


def verdict(row: pd.Series) -> str:
    """For a row of alpha: the figure, and how it stands against 0.667 and 0.80."""
    if row["reason"]:
        return f"Alpha is undefined for {row['variable']}. {row['reason']}"
    value, low, high = row["value"], row["low"], row["high"]
    who = GROUPS.get(row["coders"], "these coders").lower()
    figure = (
        f"Alpha is {value:.3f} for {row['variable']} among {who} "
        f"(95% interval {low:.3f} to {high:.3f}, {row['items']:,} items)."
    )
    if low >= RELIABLE:
        return f"{figure} That is above 0.80, so the codings can be relied on."
    if high < TENTATIVE:
        return f"{figure} That is below 0.667, too low even for tentative conclusions."
    if low >= TENTATIVE and high < RELIABLE:
        return f"{figure} That is between 0.667 and 0.80, enough for tentative conclusions only."
    if low >= TENTATIVE:
        return f"{figure} That is enough for tentative conclusions. Its interval still includes values below 0.80."
    if high < RELIABLE:
        return f"{figure} That is below 0.80, and its interval includes values too low even for tentative conclusions."
    return f"{figure} There are too few items to tell whether that is good (0.80) or too low (below 0.667)."


def of_all_variables(rows: pd.DataFrame) -> str:
    """For `reliability.overview`: how many variables reach the thresholds, and which does worst."""
    rows = rows.drop_duplicates("variable")
    known = rows.dropna(subset="value")
    if known.empty:
        return "Alpha is undefined for every variable so far. It needs two people to code the same items."
    lowest, undefined = known.loc[known["value"].idxmin()], len(rows) - len(known)
    return (
        f"Alpha is at least 0.667 for {(known['value'] >= TENTATIVE).sum()} of {len(rows)} variables, and at least "
        f"0.80 for {(known['value'] >= RELIABLE).sum()}. It is lowest for {lowest['variable']} ({lowest['value']:.3f})"
        + (f", and undefined for {undefined}." if undefined else ".")
    )


def rating(row: pd.Series) -> str:
    """The verdict in a few words, for a table."""
    if row["reason"]:
        return str(row["reason"])
    if row["low"] >= TENTATIVE:
        return "Reliable" if row["low"] >= RELIABLE else "Enough for tentative conclusions"
    return "Too low" if row["high"] < TENTATIVE else "Too few items to tell"


def items_to_settle(value: float, low: float, high: float, items: int, threshold: float) -> int | None:
    """How many more items would move the interval off a threshold, if alpha stays and the width falls as 1/√n.

    None where alpha is so near the threshold that it would take more than `MOST_ITEMS`.
    """
    reach, gap = (value - low if value >= threshold else high - value), abs(value - threshold)
    if items * reach**2 > (items + MOST_ITEMS) * gap**2 or not gap:
        return None
    return max(10 * ceil(items * ((reach / gap) ** 2 - 1) / 10), 10)


def advice(row: pd.Series, left: int = MOST_ITEMS) -> str:
    """How many more items would show on which side of a threshold alpha lies; empty if that is clear.

    `left` is how many more the corpus has.
    """
    for threshold, name in ((TENTATIVE, "0.667"), (RELIABLE, "0.80")):
        if row["low"] < threshold <= row["high"]:
            more = items_to_settle(row["value"], row["low"], row["high"], row["items"], threshold)
            if more is None or more > left:
                return f"Alpha is so close to {name} that your items cannot show on which side it lies."
            if row["value"] >= threshold:
                return f"Have two people code about {more:,} more items to show that alpha is above {name}."
            return (
                f"It would take about {more:,} more items to show that alpha is below {name}. To raise it, read the "
                "disagreements and improve the codebook."
            )
    return ""
