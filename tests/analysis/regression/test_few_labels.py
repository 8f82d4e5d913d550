"""Bias and coverage where labels are few, over many samples of one made-up corpus."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from learner.regression.data import RegressionData
from learner.regression.fit import corrected

ITEMS, LABELS = 1500, 200


@pytest.mark.parametrize(("levels", "clustered"), [(75, False), (300, True)])
def test_a_coded_predictor_stays_centred_and_covered(levels, clustered):
    rng = np.random.default_rng(0)
    level, signal = np.arange(ITEMS) % levels, rng.normal(size=ITEMS)
    shift = rng.normal(size=levels)[level]
    label = (rng.random(ITEMS) < expit(shift + 1.5 * signal))[:, None].astype(float)
    table = np.c_[label[:, 0] + shift + rng.normal(size=ITEMS), expit(signal)]
    everything, clusters = np.ones(ITEMS), level if clustered else None
    census = RegressionData(
        table, [(1,)], False, [1], label, everything, everything, level[:, None], clusters
    )
    [truth] = corrected(census).coefficients().estimate

    def sampled():
        weights = (rng.permutation(ITEMS) < LABELS) * ITEMS / LABELS
        found = corrected(
            replace(census, weights=weights, chances=everything * LABELS / ITEMS)
        ).coefficients()
        return found.estimate[0] - truth, found.low[0] < truth < found.high[0]

    errors, covered = np.transpose([sampled() for _ in range(100)])
    assert abs(errors.mean()) < 0.07 and covered.mean() >= 0.92


def test_a_logits_small_sample_bias_is_taken_out():
    rng = np.random.default_rng(0)
    level, signal, everything = np.arange(ITEMS) % 20, rng.normal(size=ITEMS), np.ones(ITEMS)
    label = (rng.random(ITEMS) < expit(signal))[:, None].astype(float)
    table = np.c_[rng.random(ITEMS) < expit(2 * label[:, 0] - 1), expit(signal)]
    census = RegressionData(table, [(1,)], True, [1], label, everything, everything, level[:, None])
    [truth] = corrected(census).coefficients().estimate

    def sampled():
        weights = (rng.permutation(ITEMS) < LABELS) * ITEMS / LABELS
        fit = corrected(replace(census, weights=weights, chances=everything * LABELS / ITEMS))
        return fit.solution.coefficients[0] - truth, fit.coefficients().estimate[0] - truth

    root, reported = np.mean([sampled() for _ in range(100)], axis=0)
    assert root > 0.15 and abs(reported) < 0.4 * root
