import numpy as np
import pytest
from scipy.stats import binomtest

from learner.intervals import agresti_coull, effective_size, weighted_share, wilson


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (0, 20), (3, 10), (81, 263), (29, 29)])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_wilson_agrees_with_scipy(hits, n, level):
    expected = binomtest(hits, n).proportion_ci(level, method="wilson")
    assert wilson(hits, n, level) == pytest.approx((expected.low, expected.high))


def test_agresti_coull_contains_wilson():
    hits = np.arange(41)
    (low, high), (inner_low, inner_high) = agresti_coull(hits, 40), wilson(hits, 40)
    assert (low <= inner_low + 1e-12).all() and (high >= inner_high - 1e-12).all()


def test_no_trials_say_nothing():
    assert wilson(0, 0) == (0, 1)
    assert agresti_coull(0, 0) == pytest.approx((0, 1))
    assert np.isnan(weighted_share([], [])).all()


def test_unequal_weights_shrink_the_sample():
    assert effective_size([2, 2, 2]) == pytest.approx(3)
    assert weighted_share([1, 0], [3, 1]) == pytest.approx((0.75, *wilson(1.2, 1.6)))
