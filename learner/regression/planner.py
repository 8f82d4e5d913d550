"""The draw after which one coefficient is known to a wanted margin."""

import numpy as np
from scipy.special import stdtrit

from learner.estimates.allocation import Allocation, aims, allocate
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups
from learner.intervals import Floats
from learner.regression.fit import Fit


def for_coefficient(
    fit: Fit, evidence: Evidence, term: int, margin: float, aimed: bool
) -> tuple[Allocation, float]:
    """The draw, and the margin that would remain with every item coded.

    An item counts for more where the classifier is unsure of it and where it has leverage on the term.
    """
    direction, whole = fit.directions[:, [term]], Groups.whole(len(evidence.sampled))
    variance, doubts = fit.variances(direction).item(), np.zeros(len(evidence.sampled))
    if fit.trust:
        doubts = fit.doubts(direction)[:, 0]
        expected = float((1 / fit.data.chances - 1) @ doubts)
        found = fit.sampling_variances(fit.influences(direction)).item()
        doubts, variance = doubts * max(found / expected, 1), max(variance - max(found, expected), 0)
    quantile = stdtrit(fit.degrees_of_freedom(direction).item(), 0.975)

    def enough(chances: Floats) -> np.ndarray:
        return quantile * np.sqrt(variance + (1 / np.maximum(chances, 1e-12) - 1) @ doubts) <= margin

    return allocate(evidence, whole, enough, aims(doubts, whole) if aimed else None), quantile * variance**0.5
