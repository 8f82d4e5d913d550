"""Every agreement statistic by name, with its 95% interval or the reason why it has no value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from learner.agreement import bootstrap, kappa
from learner.agreement.alpha import alpha, package_alpha
from learner.agreement.distances import Level
from learner.agreement.patterns import Patterns, PatternSamples, distinct_patterns
from learner.agreement.ratings import YES_OR_NO, Ratings, count

LEVELS: dict[str, Level] = {
    "alpha_nominal": "nominal",
    "alpha_ordinal": "ordinal",
    "alpha_interval": "interval",
    "alpha_ratio": "ratio",
    "alpha_masi": "masi",
    "alpha_jaccard": "jaccard",
}
OF_COUNTS: dict[str, Callable[[PatternSamples], np.ndarray]] = {
    "percent_agreement": kappa.percent_agreement,
    "specific_agreement": kappa.specific_agreement,
    "fleiss_kappa": kappa.fleiss_kappa,
    "gwet_ac1": kappa.gwet_ac1,
}
COHEN_POWERS = {"cohen_kappa": 0, "cohen_kappa_linear": 1, "cohen_kappa_quadratic": 2}


@dataclass(frozen=True)
class Coefficient:
    """`items` have two or more codings. Where `reason` is not empty, the numbers are NaN."""

    statistic: str
    items: int
    value: float = nan
    low: float = nan
    high: float = nan
    reason: str = ""


def estimate(ratings: Ratings, statistics: Sequence[str], seed: int = 0) -> list[Coefficient]:
    """The named statistics, in order. A statistic's interval does not depend on which others are asked."""
    patterns = distinct_patterns(ratings.counts(), ratings.weight)
    resampled: dict[bool, PatternSamples] = {}
    results = []
    for name in statistics:
        if reason := why_undefined(name, ratings, patterns):
            results.append(Coefficient(name, patterns.pairable, reason=reason))
            continue
        paired = name in COHEN_POWERS
        if paired not in resampled:
            resampled[paired] = (
                bootstrap.resample(_seated(ratings), seed, seats=2)
                if paired
                else bootstrap.resample(patterns, seed)
            )
        with np.errstate(divide="ignore", invalid="ignore"):
            values = _values(name, resampled[paired], ratings)
        packaged = package_alpha(patterns, ratings, LEVELS[name]) if name in LEVELS else None
        value = float(values[0]) if packaged is None else packaged
        results.append(Coefficient(name, patterns.pairable, value, *bootstrap.limits(value, values[1:])))
    return results


def why_undefined(name: str, ratings: Ratings, patterns: Patterns) -> str:
    """The reason why a statistic has no value on these codings, or an empty string."""
    coders = len(ratings.present())
    if coders == 0:
        return "There are no codings."
    if coders == 1:
        return "There is only one coder, and agreement needs two."
    if patterns.pairable == 0:
        return "No item has two coders."
    used = np.flatnonzero(patterns.counts[patterns.sizes > 1].sum(axis=0))
    constant = len(used) == 1 and name != "percent_agreement"
    if constant and ratings.categories is YES_OR_NO:
        return f"{'Everybody' if used[0] else 'Nobody'} chose this category on the items with two coders."
    if constant and not ratings.categories:
        return "Everybody gave one and the same answer, so there is no variation to agree on."
    if constant:
        return (
            "Only one category was used on the items with two coders, so there is no variation to agree on."
        )
    if patterns.pairable == 1:
        return "Only one item has two coders."
    if name in COHEN_POWERS and coders > 2:
        return f"Cohen's kappa compares exactly two coders, and there are {coders}: choose two."
    return ""


def _values(name: str, samples: PatternSamples, ratings: Ratings) -> np.ndarray:
    if name in LEVELS:
        return alpha(samples, ratings, LEVELS[name])
    if name in OF_COUNTS:
        return OF_COUNTS[name](samples)
    scale = ratings.scale
    gaps = np.abs(np.subtract.outer(scale, scale))
    return kappa.cohen_kappa(samples, (gaps > 0) * gaps ** COHEN_POWERS[name])


def _seated(ratings: Ratings) -> Patterns:
    """Patterns that remember which of two coders gave which answer."""
    values = len(ratings.member)
    shared = ratings.per_item() == 2
    second = ratings.coder == ratings.coder.max()
    counts = count(ratings.item, ratings.value + values * second, (len(shared), 2 * values))
    return distinct_patterns(counts[shared], ratings.weight[shared])
