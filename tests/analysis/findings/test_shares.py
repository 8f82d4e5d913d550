from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from learner.estimates.difference import difference
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups
from learner.estimates.planner import sample_sizes
from learner.estimates.shares import classify_and_count, corrected, extra_codings, labels_only


def population(items, seed=0, centre=-1.5):
    """True labels, and probabilities from a model that underrates them."""
    rng = np.random.default_rng(seed)
    score = rng.normal(centre, 2.5, items)
    return (rng.random(items) < expit(score))[:, None], expit(score - 0.7)[:, None]


def evidence(truth, p, sampled, inclusion=None, labelled=None):
    labelled = sampled if labelled is None else labelled
    inclusion = np.full(len(truth), sampled.mean()) if inclusion is None else inclusion
    return Evidence(truth & labelled[:, None], labelled, sampled, inclusion, p)


def stratified(rng, groups, sizes):
    sampled, inclusion = np.zeros(len(groups.codes), bool), np.zeros(len(groups.codes))
    for group, size in enumerate(sizes):
        rows = np.flatnonzero(groups.codes == group)
        sampled[rng.choice(rows, size, replace=False)] = True
        inclusion[rows] = size / len(rows)
    return sampled, inclusion


def test_the_plain_case_agrees_with_ppi_python():
    ppi = pytest.importorskip("ppi_py")
    truth, p = population(400_000)
    sampled = np.arange(len(truth)) < 1500
    ours = corrected(evidence(truth, p, sampled), Groups.whole(len(truth)))
    theirs = (truth[sampled, 0].astype(float), p[sampled, 0], p[:, 0])
    assert ours.share[0] == pytest.approx(ppi.ppi_mean_pointestimate(*theirs, lam=1), abs=1e-12)
    low, high = ppi.ppi_mean_ci(*theirs, alpha=0.05, lam=1)
    assert (ours.high - ours.low)[0] == pytest.approx(high - low, rel=0.01)
    assert ours.low[0] == pytest.approx(low, abs=5e-4)


def test_a_worked_example():
    truth = np.array([1, 0, 1, 0] + [0] * 96, bool)[:, None]
    p = np.array([0.6, 0.2, 0.9, 0.1] + [0.25] * 96)[:, None]
    shares = corrected(evidence(truth, p, np.arange(100) < 4), Groups.whole(100))
    t, v = 0.258 + 0.05, np.var([0.4, -0.2, 0.1, -0.1], ddof=1) / 4
    m = 4 * (4 * t * (1 - t) + 1) / (16 * v + 1) / 0.96
    c = (m * t + 1.96**2 / 2) / (m + 1.96**2)
    half = 1.96 * np.sqrt(c * (1 - c) / (m + 1.96**2))
    assert (shares.share.item(), shares.low.item(), shares.high.item()) == pytest.approx(
        (t, c - half, c + half), abs=1e-4
    )


@pytest.mark.parametrize("method", [corrected, labels_only])
def test_unequal_draws_stay_unbiased_and_covered(method):
    rng = np.random.default_rng(1)
    (rare, rare_p), (common, common_p) = population(2700, centre=-4), population(300, centre=1)
    truth, p = np.vstack([rare, common]), np.vstack([rare_p, common_p])
    groups, whole = Groups(np.repeat([0, 1], [2700, 300]), 2), Groups.whole(3000)
    runs = [method(evidence(truth, p, *stratified(rng, groups, [80, 150])), whole) for _ in range(300)]
    assert np.mean([run.share for run in runs]) == pytest.approx(truth.mean(), abs=0.005)
    assert np.mean([run.low <= truth.mean() <= run.high for run in runs]) >= 0.93
    assert classify_and_count(p > 0.5, whole).high < truth.mean()


def test_chosen_labels_do_not_move_the_estimate():
    truth, p = population(3000)
    sampled, whole = np.arange(3000) < 200, Groups.whole(3000)
    with_chosen = evidence(truth, p, sampled, labelled=sampled | (abs(p[:, 0] - 0.5) < 0.2))
    assert corrected(with_chosen, whole).share == corrected(evidence(truth, p, sampled), whole).share


def test_a_census_is_exact():
    truth, p = population(50)
    shares = corrected(evidence(truth, p, np.ones(50, bool)), Groups.whole(50))
    assert shares.low == shares.share == shares.high == truth.mean()


def test_a_group_without_a_sampled_item_has_bounds_but_no_share():
    truth, p = population(200)
    shares = corrected(evidence(truth, p, np.arange(200) < 40), Groups(np.arange(200) // 100, 2))
    assert np.isnan(shares.share[1, 0]) and (shares.low[1, 0], shares.high[1, 0]) == (0, 1)
    assert 0 < shares.low[0, 0] < shares.share[0, 0] < shares.high[0, 0] < 1


@pytest.mark.parametrize("method", [corrected, labels_only])
def test_open_items_are_bounded_even_if_every_one_is_positive(method):
    truth, p = population(5000)
    sampled = np.arange(5000) < 600
    skipped = truth[:, 0] & (np.arange(5000) % 2 == 0)
    shares = method(evidence(truth, p, sampled, labelled=sampled & ~skipped), Groups.whole(5000))
    assert shares.inner_high < truth.mean() < shares.high


def test_items_that_no_draw_reached_are_bounded():
    truth, p = population(4000)
    truth[3000:] = True
    inclusion = np.where(np.arange(4000) < 3000, 0.1, 0)
    shares = corrected(evidence(truth, p, np.arange(4000) < 300, inclusion), Groups.whole(4000))
    assert shares.inner_high < truth.mean() < shares.high
    assert shares.high - shares.low > 0.25


def test_a_draw_still_being_coded_leaves_the_estimate_where_it_was():
    truth, p = population(2000)
    rows, whole = np.arange(2000), Groups.whole(2000)
    first = rows % 1000 < 50
    before = corrected(evidence(truth, p, first), whole)
    after = corrected(
        evidence(truth, p, first | (rows < 400), np.where(rows < 1000, 0.4, 0.05), first), whole
    )
    assert after.share == pytest.approx(before.share) and after.high > before.high


def test_a_good_model_is_worth_codings_and_a_constant_one_none():
    truth, p = population(20_000)
    good, whole = evidence(truth, p, np.arange(20_000) < 300), Groups.whole(20_000)
    assert extra_codings(good, whole) > 100
    assert extra_codings(replace(good, probabilities=np.full_like(p, 0.3)), whole) == pytest.approx(
        0, abs=1e-6
    )


def test_the_interval_of_a_difference_covers():
    rng = np.random.default_rng(2)
    truth, p = population(2000)
    groups = Groups((p[:, 0] + rng.normal(0, 0.5, 2000) > 0.4).astype(np.intp), 2)
    gap = np.subtract(*groups.means(truth)[:, 0])
    runs = [
        difference(corrected(evidence(truth, p, *stratified(rng, groups, [40, 25])), groups), 0, 1)
        for _ in range(300)
    ]
    assert 0.93 <= np.mean([low <= gap <= high for _, low, high in runs]) < 1
    assert np.mean([run[0] for run in runs]) == pytest.approx(gap, abs=0.015)


def test_a_planned_sample_reaches_its_margin():
    rng = np.random.default_rng(3)
    truth, p = population(9030)
    groups = Groups(np.repeat([0, 1, 2], [8000, 1000, 30]), 3)
    sizes = sample_sizes(evidence(truth, p, rng.random(9030) < 0.03), groups, 0.05)[:, 0]
    assert sizes[0] > sizes[1] > 30 >= sizes[2]
    runs = [corrected(evidence(truth, p, *stratified(rng, groups, sizes)), groups) for _ in range(30)]
    margins = np.mean([(run.high - run.low)[:, 0] / 2 for run in runs], axis=0)
    assert margins[:2] == pytest.approx(0.05, abs=0.006)


def test_with_nothing_known_the_planner_assumes_the_worst():
    nothing = evidence(np.zeros((10**5, 1), bool), np.zeros((10**5, 1)), np.zeros(10**5, bool))
    assert sample_sizes(nothing, Groups.whole(10**5), 0.05).item() == pytest.approx(384, abs=8)
