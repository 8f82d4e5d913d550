"""The interval of macro-F1, by the Bayesian bootstrap over items."""

import numpy as np
from scipy import sparse

from learner.evaluation.bootstrap import resample


def macro_interval(
    truth: np.ndarray, guess: np.ndarray, weights: np.ndarray, value: float
) -> tuple[float, float]:
    """95% limits around `value`, the macro-F1 of these n x K predictions.

    A category seen a few times and always right would have F1 = 1 in every resample. So the lower limit
    gives each category a fraction of an extra error, and the upper limit a fraction of an extra hit.
    """
    if np.isnan(value):
        return np.nan, np.nan
    present = (truth | guess).any(axis=0)
    hit, miss = (truth & guess)[:, present], (truth ^ guess)[:, present]
    first, drawn = resample(np.hstack([hit, miss]), weights)
    hits, misses = (drawn[1:] @ sparse.csr_array(outcome[first]) for outcome in (hit, miss))
    extra = np.random.default_rng(1).gamma(1 / np.sqrt(present.sum()), 1, hits.shape)
    low = (2 * hits / (2 * hits + misses + extra)).mean(axis=1)
    high = (2 * (hits + extra) / (2 * (hits + extra) + misses)).mean(axis=1)
    return min(float(np.quantile(low, 0.025)), value), max(float(np.quantile(high, 0.975)), value)
