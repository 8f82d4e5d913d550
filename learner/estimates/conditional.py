"""Shares of the items that a conditional variable applies to.

Which items those are is itself known only in the sample, so each share is a ratio of two estimated shares.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups, divide
from learner.estimates.residuals import design_effect, summarise
from learner.estimates.shares import Shares, corrected_limits
from learner.intervals import Floats


def where_applicable(
    method: Callable[[Evidence, Groups], Shares],
    evidence: Evidence,
    applies: NDArray[np.bool_],
    chance: Floats,
    groups: Groups,
) -> Shares:
    """`applies` is true of the labelled items that the variable applies to, and `chance` predicts that."""
    applies, chance = applies[:, None], chance[:, None]
    own = method(evidence, groups)
    others = replace(
        evidence,
        labels=applies & ~evidence.labels,
        probabilities=chance - evidence.probabilities,
        exclusive=False,
    )
    rest = method(others, groups)
    whole = own.share + rest.share
    share = divide(own.share, whole)

    # The ratio is linearised: its error is that of (category − share × applies), over the part that applies.
    rows, within = evidence.answered, groups[evidence.answered]
    errors = (evidence.labels - evidence.probabilities)[rows] - share[within.codes] * (applies - chance)[rows]
    effect = design_effect(evidence.inclusion, groups)
    found = summarise(errors, evidence.weights(groups), within, groups.sizes(), effect)
    found = replace(found, variance=divide(found.variance, whole**2), kish=found.kish * whole)
    exact = (own.low == own.high) & (rest.low == rest.high)
    inner_low, inner_high = (np.where(exact, share, limit) for limit in corrected_limits(share, found))

    def widened(limit: Floats, own_change: Floats, rest_change: Floats) -> Floats:
        part = np.maximum(limit * whole + own_change, 0)
        return divide(part, part + np.maximum((1 - limit) * whole + rest_change, 0))

    low = widened(inner_low, own.low - own.inner_low, rest.high - rest.inner_high)
    high = widened(inner_high, own.high - own.inner_high, rest.low - rest.inner_low)
    return Shares(share, np.nan_to_num(low, nan=0), np.nan_to_num(high, nan=1), inner_low, inner_high)
