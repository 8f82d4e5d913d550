import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import pearsonr

from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups
from learner.estimates.ratios import correlation, ratios


def table(p, laws=None, truth=None, coded=None):
    p = np.array(p)
    coded = np.zeros(len(p), bool) if coded is None else coded
    labels = coded & (False if truth is None else truth)
    evidence = Evidence(labels[:, None], coded, coded, np.full(len(p), coded.mean()), p[:, None])
    return ratios(evidence, 0, p > 0.5, laws or Groups.whole(len(p)))


@pytest.mark.parametrize(("probability", "pdr"), [(0.6, 0.18), (0.95, 0.285)])
def test_the_papers_examples(probability, pdr):
    law = table([probability] * 3 + [0.2] * 7).iloc[0]
    assert (law.predicted_ratio, law.pdr) == pytest.approx((0.3, pdr))
    assert np.isnan(law.coded_ratio)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=40))
def test_pdr_and_its_limits_never_exceed_the_predicted_ratio(p):
    law = table(p).iloc[0]
    assert 0 <= law.pdr_low <= law.pdr <= law.pdr_high <= law.predicted_ratio
    assert 0 <= law.expected_low <= law.expected_ratio <= law.expected_high <= 1


def test_a_fully_coded_law_has_its_coded_ratio_for_certain():
    law = table([0.9] * 8, truth=np.arange(8) < 2, coded=np.ones(8, bool)).iloc[0]
    assert law.expected_low == law.expected_high == law.coded_ratio == 0.25


def test_intervals_allow_for_laws_that_the_model_misjudges_as_a_whole():
    rng = np.random.default_rng(0)
    laws = Groups(np.repeat(np.arange(800), 150), 800)
    score = rng.normal(-1, 2, 120_000)
    truth = rng.random(120_000) < expit(score + rng.normal(0, 0.8, 800)[laws.codes])
    found = table(expit(score), laws, truth, rng.random(120_000) < 0.1)
    held = found.expected_low.le(laws.means(truth)[:, 0]) & found.expected_high.ge(laws.means(truth)[:, 0])
    rightly = laws.means(truth & (score > 0))[:, 0]
    assert 0.91 < held.mean() < 0.995
    assert 0.91 < (found.pdr_low.le(rightly) & found.pdr_high.ge(rightly)).mean() < 1


def test_correlation_agrees_with_scipy_and_may_be_undefined():
    x, y = np.random.default_rng(0).random((2, 25))
    expected = pearsonr(x, x + y)
    assert correlation(x, x + y) == pytest.approx((expected.statistic, *expected.confidence_interval()))
    assert np.isnan(correlation(x, np.zeros(25))).all()
