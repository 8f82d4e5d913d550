"""The tidy tables in a researcher's words, for pages and reports."""

import pandas as pd

from annotator.analysis.agreement.scope import DRAWS, GROUPS
from annotator.core.codebook import Variable

STATISTICS = {
    "alpha": ("Krippendorff's alpha", "1 is perfect agreement, 0 is chance."),
    "percent_agreement": ("Percent agreement", "Share of pairs of codings that match, chance included."),
    "specific_agreement": ("Specific agreement", "When one coder chose it, how often another did too."),
    "cohen_kappa": ("Cohen's kappa", "Beyond chance, given each of two coders' own use of the categories."),
    "cohen_kappa_linear": ("Cohen's kappa, linear weights", "A miss counts by its distance on the scale."),
    "cohen_kappa_quadratic": ("Cohen's kappa, quadratic weights", "A miss counts by its squared distance."),
    "fleiss_kappa": ("Fleiss' kappa", "Beyond chance, which is taken from all codings, single ones too."),
    "gwet_ac1": ("Gwet's AC1", "Like Fleiss' kappa, but stays high when one category dominates."),
    "alpha_nominal": ("Alpha, nominal", "Any two different answers count as a full miss."),
    "alpha_ordinal": ("Alpha, ordinal", "A miss counts by how many codings lie between the two."),
    "alpha_interval": ("Alpha, interval", "A miss counts by its squared distance on the scale."),
    "alpha_ratio": ("Alpha, ratio", "A miss counts by its size relative to the two numbers."),
    "alpha_masi": ("Alpha, MASI distance", "Overlapping sets get part credit, most if one holds the other."),
    "alpha_jaccard": ("Alpha, Jaccard distance", "Sets get credit for the share of categories in common."),
}
LEVELS = {
    "nominal": "Nominal",
    "ordinal": "Ordinal",
    "interval": "Interval",
    "ratio": "Ratio",
    "masi": "MASI",
    "jaccard": "Jaccard",
}
METHODS = {"expert": "One expert", "majority": "Majority", "dawid-skene": "Weighted (Dawid-Skene)"}
OVERALL = "Overall"


def depth_name(view: Variable) -> str:
    if view.depth == view.full.depth:
        return "Full code"
    return "Depth 1, the top codes" if view.depth == 1 else f"Depth {view.depth}"


def statistics(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of `reliability` with the statistic's name, and in `reading` how to read it or why it is missing."""
    reading = rows["statistic"].map(lambda name: STATISTICS[name][1])
    return rows.assign(
        statistic=rows["statistic"].map(lambda name: STATISTICS[name][0]),
        coders=rows["coders"].replace(GROUPS),
        draw=rows["draw"].replace(DRAWS),
        reading=reading.where(rows["reason"] == "", rows["reason"]),
    )


def shown(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """These columns, or all, without a `reason` that no row has."""
    rows = rows[list(columns)] if columns else rows
    return rows.drop(columns="reason") if "reason" in rows and not rows["reason"].astype(bool).any() else rows
