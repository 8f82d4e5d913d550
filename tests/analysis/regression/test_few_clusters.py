import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import ttest_ind

from learner.regression.data import RegressionData
from learner.regression.fit import corrected


def fitted(outcome, predicted, weights, clusters, logit=False):
    """The effect of being in one of the first three clusters."""
    table, none = np.c_[predicted, clusters < 3].astype(float), np.zeros((len(outcome), 0), int)
    chances = np.full(len(outcome), 1 / weights.max())
    data = RegressionData(table, [(), (1,)], logit, [0], outcome[:, None], weights, chances, none, clusters)
    return corrected(data).coefficients()


def test_equal_clusters_give_welchs_error_on_their_means():
    clusters = np.arange(240) % 6
    outcome = np.random.default_rng(0).normal(size=240) + clusters % 2
    found, means = fitted(outcome, outcome, np.ones(240), clusters), outcome.reshape(-1, 6).mean(axis=0)
    theirs = ttest_ind(
        means[:3], means[3:]
    )  # With equal groups, its 4 degrees of freedom are Satterthwaite's too.
    assert (found.estimate[1] / found.se[1], found.p[1]) == pytest.approx((theirs.statistic, theirs.pvalue))


@pytest.mark.parametrize("logit", [False, True])
def test_eight_unequal_clusters_of_a_partly_coded_outcome_are_covered(logit):
    rng, clusters = np.random.default_rng(0), np.repeat(np.arange(8), [200, 90, 40, 160, 120, 80, 60, 50])

    def covered():
        signal = rng.normal(size=800)
        outcome = (rng.random(800) < expit(0.6 * rng.normal(size=8)[clusters] + 2 * signal)).astype(float)
        found = fitted(outcome, expit(2 * signal), 4.0 * (rng.permutation(800) < 200), clusters, logit)
        return found.low[1] < 0 < found.high[1]

    rate = np.mean([covered() for _ in range(300)])
    assert 0.92 <= rate < 0.995
