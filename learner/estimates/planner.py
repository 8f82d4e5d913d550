"""Forecasts of how wide the intervals of shares will be, and the draws that reach a wanted margin."""

from dataclasses import dataclass

import numpy as np

from learner.estimates.allocation import Allocation, aims, allocate
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups, divide
from learner.estimates.residuals import Residuals
from learner.estimates.shares import corrected_limits
from learner.intervals import Floats

GUESS_LABELS = 10  # A guess counts for this many labels beside the ones actually sampled.
LEAST_DOUBT = 0.01  # No prediction is as sure as it may claim.
MOST_CATEGORIES = 12  # Only the hardest few can decide a plan.


@dataclass(frozen=True, eq=False)
class Forecast:
    """`shares` is groups x categories, and `variances` those of the errors: items x categories."""

    groups: Groups
    shares: Floats
    variances: Floats

    def margins(self, chances: Floats) -> Floats:
        """Groups x categories: half the width of the interval, once a sample of these chances is coded."""
        sizes, weights = self.groups.sizes(), 1 / np.maximum(chances, 1e-12)
        kish = sizes**2 / self.groups.sums(weights)
        variance = self.groups.sums(self.variances * weights[:, None]) / sizes**2
        residuals = Residuals(
            np.zeros(variance.shape), variance, self.groups.sums(chances), kish, kish / sizes
        )
        low, high = corrected_limits(self.shares, residuals)
        return np.where(kish < 1 - 1e-9, 0.5, (high - low) / 2)


def for_shares(
    evidence: Evidence, groups: Groups, margin: float, category: int | None, aimed: bool
) -> Allocation:
    """The draw after which each group's share is known to ± `margin`, for one category or all."""
    expected = forecast(evidence, groups, category)
    aim = item_aims(evidence, groups, category) if aimed else None
    return allocate(evidence, groups, lambda chances: expected.margins(chances).max(axis=1) <= margin, aim)


def for_difference(
    evidence: Evidence,
    groups: Groups,
    pair: tuple[int, int],
    margin: float,
    category: int | None,
    aimed: bool,
) -> Allocation:
    """The draw, from these two groups alone, after which their difference is known to ± `margin`."""
    expected, both = forecast(evidence, groups, category), list(pair)
    rates = np.zeros(groups.count)
    rates[both] = (np.sqrt(groups.means(expected.variances).max(axis=1)) / groups.sizes()[:, 0])[both]
    aim = item_aims(evidence, groups, category) if aimed else None
    return allocate(
        evidence,
        groups,
        lambda chances: np.hypot(*expected.margins(chances)[both]).max() <= margin,
        aim,
        rates,
    )


def item_aims(evidence: Evidence, groups: Groups, category: int | None) -> Floats:
    p = evidence.probabilities if category is None else evidence.probabilities[:, [category]]
    return aims((p * (1 - p)).sum(axis=1), groups)


def forecast(evidence: Evidence, groups: Groups, category: int | None) -> Forecast:
    """Each group's likely share, and how far each item's prediction is likely to be off.

    A group leans on the corpus until it has labels of its own, and the corpus on the worst case,
    an even split that the model cannot predict.
    """
    rows, p = evidence.answered, evidence.probabilities
    errors = evidence.labels[rows] - p[rows]
    hardest = np.argsort(-(errors**2).sum(axis=0), kind="stable")[:MOST_CATEGORIES]
    columns = hardest if category is None else [category]
    errors, p, own = errors[:, columns], p[:, columns], groups[rows]
    # Weights of mean 1 within each group, since an aimed sample holds more than its share of errors.
    weights = evidence.weights(groups)[:, None]
    weights = divide(weights, own.means(weights)[own.codes])
    count, mean_p = len(errors), groups.means(p)
    corpus_error = _blend((weights * errors).sum(axis=0), count, 0.5 - mean_p if count == 0 else 0.0)
    group_error = _blend(own.sums(weights * errors), own.sizes(), corpus_error)
    squares = weights * (errors - group_error[own.codes]) ** 2
    # Errors are expected where the model is unsure, so a harder group gets more than its share of them.
    doubt = p * (1 - p) + LEAST_DOUBT
    mean_doubt = groups.means(doubt)
    hardness = mean_doubt / (weights * doubt[rows]).mean(axis=0) if count else 1
    guess = np.minimum(_blend(squares.sum(axis=0), count, 0.25) * hardness, 0.25)
    spread = _blend(own.sums(squares), own.sizes(), guess)
    return Forecast(groups, np.clip(mean_p + group_error, 0, 1), doubt * (spread / mean_doubt)[groups.codes])


def _blend(total: Floats, count: Floats | int, guess: Floats | float) -> Floats:
    return (total + GUESS_LABELS * guess) / (count + GUESS_LABELS)
