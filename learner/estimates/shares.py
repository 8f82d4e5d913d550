"""Each category's share of each group, by three methods."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups, divide
from learner.estimates.residuals import (
    Residuals,
    design_effect,
    effective_labels,
    summarise,
    without_replacement,
)
from learner.intervals import Floats, agresti_coull, wilson

FEW_LABELS = 10
RAKINGS = 20
Limits = Callable[[Floats, Residuals], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Shares:
    """Tables of groups x categories; `share` is NaN where nothing supports an estimate.

    low, high: the 95% interval, whatever the labels of open and unreached items turn out to be.
    inner_low, inner_high: the interval if those items are like the labelled sample.
    """

    share: Floats
    low: Floats
    high: Floats
    inner_low: Floats
    inner_high: Floats


def corrected(evidence: Evidence, groups: Groups) -> Shares:
    """The model's mean probability, corrected by its errors on the random sample."""
    return _estimate(evidence, groups, corrected_limits)


def labels_only(evidence: Evidence, groups: Groups) -> Shares:
    """The weighted share among the random sample's labels, with Wilson's interval."""
    return _estimate(evidence.without_model(), groups, _wilson_limits)


def classify_and_count(predicted: NDArray[np.bool_], groups: Groups) -> Shares:
    """The share of predictions, with the binomial interval that takes them for true labels."""
    low, high = wilson(groups.sums(predicted), groups.sizes())
    return Shares(groups.means(predicted), low, high, low, high)


def extra_codings(evidence: Evidence, groups: Groups) -> Floats:
    """How many more labels a simple random sample without the model would need to be as precise.

    Negative where the model or the design does harm, and NaN with under two labels or a census.
    """
    share, residuals = _point(evidence, groups)
    _, plain = _point(evidence.without_model(), groups)
    # Both variances get the guard of `effective_labels`, so that a constant model is worth nothing.
    share = np.clip(share, 0, 1)
    simple = effective_labels(share, plain)
    simple = np.where(np.isclose(plain.kish, plain.count), simple, plain.count)
    gain = effective_labels(share, residuals) / simple
    matched = residuals.count * gain / (1 + residuals.fraction * (gain - 1))
    return np.where(
        (residuals.count > 1) & (residuals.fraction < 1 - 1e-9), matched - residuals.count, np.nan
    )


def corrected_limits(share: Floats, residuals: Residuals) -> tuple[Floats, Floats]:
    """Agresti and Coull's interval on the effective number of labels."""
    size = np.nan_to_num(without_replacement(effective_labels(share, residuals), residuals.fraction))
    return agresti_coull(np.nan_to_num(share) * size, size)


def _wilson_limits(share: Floats, residuals: Residuals) -> tuple[Floats, Floats]:
    size = np.nan_to_num(without_replacement(residuals.kish, residuals.fraction))
    return wilson(np.nan_to_num(share) * size, size)


def _point(evidence: Evidence, groups: Groups) -> tuple[Floats, Residuals]:
    rows = evidence.answered
    errors = evidence.labels[rows] - evidence.probabilities[rows]
    effect = design_effect(evidence.inclusion, groups)
    residuals = summarise(errors, evidence.weights(groups), groups[rows], groups.sizes(), effect)
    return groups.means(evidence.probabilities) + residuals.mean, residuals


def _estimate(evidence: Evidence, groups: Groups, limits: Limits) -> Shares:
    unclipped, residuals = _point(evidence, groups)
    inner_low, inner_high = limits(np.clip(unclipped, 0, 1), residuals)
    low, high = inner_low, inner_high
    if (evidence.sampled & ~evidence.labelled).any() or not evidence.inclusion.all():
        low = np.minimum(low, _extreme(evidence, groups, limits, False))
        high = np.maximum(high, _extreme(evidence, groups, limits, True))
    # Labels from outside the sample cannot steer the estimate, but they do rule values out.
    floor = groups.means(evidence.labels)
    ceiling = groups.means(evidence.labels | ~evidence.labelled[:, None])
    share = _bounded(
        unclipped, floor, ceiling, groups.sizes() * (residuals.kish < FEW_LABELS), evidence.exclusive
    )
    low, inner_low = (np.fmin(np.clip(limit, floor, ceiling), share) for limit in (low, inner_low))
    high, inner_high = (np.fmax(np.clip(limit, floor, ceiling), share) for limit in (high, inner_high))
    return Shares(share, low, high, inner_low, inner_high)


def _bounded(unclipped: Floats, floor: Floats, ceiling: Floats, sizes: Floats, exclusive: bool) -> Floats:
    """The shares within their bounds. `sizes` are those of the groups with few labels, and 0 for the others.

    Clipping only ever raises a rare category. So in the groups with few labels, where it is common, each
    category is raked back to the total that it had there before.
    """
    share = np.where(floor == ceiling, floor, np.clip(unclipped, floor, ceiling))
    few = (sizes[:, 0] > 0) & (floor < ceiling).any(axis=1)
    if few.sum() > 1:
        low, high, part = floor[few], ceiling[few], share[few]
        wanted = np.maximum(sizes[few].T @ (unclipped[few] - low), 0)
        for _ in range(RAKINGS):
            factor = np.nan_to_num(divide(wanted, sizes[few].T @ (part - low)), nan=1)
            part = np.minimum(low + (part - low) * factor, high)
            part = _within_one(part, low) if exclusive else part
        share[few] = part
    return _within_one(share, floor) if exclusive else share


def _within_one(share: Floats, floor: Floats) -> Floats:
    """Raising some shares to their floor takes a group's sum above 1; the others give way in proportion."""
    above, room = (share - floor).sum(axis=1, keepdims=True), 1 - floor.sum(axis=1, keepdims=True)
    return np.where(above > room + 1e-9, floor + (share - floor) * divide(room, above), share)


def _extreme(evidence: Evidence, groups: Groups, limits: Limits, upper: bool) -> Floats:
    """One limit, if every open or unreached item without a label fell on that side."""
    labels = evidence.labels | (upper & ~evidence.labelled[:, None])
    reached, rows = evidence.inclusion > 0, evidence.sampled
    population = groups[reached].sizes()
    errors = labels[rows] - evidence.probabilities[rows]
    effect = design_effect(evidence.inclusion, groups)
    residuals = summarise(errors, 1 / evidence.inclusion[rows], groups[rows], population, effect)
    share = np.clip(groups[reached].means(evidence.probabilities[reached]) + residuals.mean, 0, 1)
    limit = limits(share, residuals)[upper]
    return divide(population * limit + groups[~reached].sums(labels[~reached]), groups.sizes())
