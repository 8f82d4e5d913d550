from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from learner.estimates.conditional import where_applicable
from learner.estimates.difference import difference
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups
from learner.estimates.planner import for_difference, for_shares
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


def drawn(rng, known, allocation):
    """The evidence's sample with the planned items added, and each item's chance."""
    sampled, strata = known.sampled.copy(), allocation.strata
    for stratum, more in enumerate(allocation.more):
        sampled[rng.choice(np.flatnonzero((strata.codes == stratum) & ~sampled), more, replace=False)] = True
    return sampled, strata.means(sampled)[strata.codes, 0]


@pytest.mark.parametrize("aimed", [False, True])
def test_a_planned_sample_reaches_its_margin(aimed):
    rng = np.random.default_rng(3)
    truth, p = population(9030)
    groups = Groups(np.repeat([0, 1, 2], [8000, 1000, 30]), 3)
    first = evidence(truth, p, rng.random(9030) < 0.03)
    plan = for_shares(first, groups, 0.03, None, aimed)
    runs = [corrected(evidence(truth, p, *drawn(rng, first, plan)), groups) for _ in range(30)]
    margins = np.mean([(run.high - run.low)[:, 0] / 2 for run in runs], axis=0)
    assert margins[:2] == pytest.approx(0.03, abs=0.004) and plan.aimed == aimed


def test_an_aimed_draw_needs_fewer_items_and_stays_unbiased_even_if_the_model_is_wrongly_sure():
    rng = np.random.default_rng(4)
    truth, p = population(6000, centre=-3)
    whole = Groups.whole(6000)
    first = evidence(truth, p, rng.random(6000) < 0.015)
    even, aimed = (for_shares(first, whole, 0.025, None, each) for each in (False, True))
    assert aimed.total < 0.9 * even.total
    truth = truth | ((p < 0.005) & (np.arange(6000) % 8 == 0)[:, None])
    runs = []
    for _ in range(200):
        first = evidence(truth, p, rng.random(6000) < 0.015)
        runs.append(corrected(evidence(truth, p, *drawn(rng, first, aimed)), whole))
    assert np.mean([run.share for run in runs]) == pytest.approx(truth.mean(), abs=0.004)
    assert np.mean([run.low <= truth.mean() <= run.high for run in runs]) >= 0.92


def test_a_plan_for_a_difference_draws_from_its_two_groups_alone():
    rng = np.random.default_rng(5)
    truth, p = population(6000)
    groups, first = Groups(np.arange(6000) % 3, 3), evidence(truth, p, rng.random(6000) < 0.04)
    plan = for_difference(first, groups, (0, 2), 0.06, 0, aimed=True)
    assert plan.more[plan.group == 1].sum() == 0 < plan.total
    runs = [
        difference(corrected(evidence(truth, p, *drawn(rng, first, plan)), groups), 0, 2) for _ in range(30)
    ]
    assert np.mean([(high - low) / 2 for _, low, high in runs]) == pytest.approx(0.06, abs=0.01)


def test_with_nothing_known_the_planner_assumes_the_worst():
    nothing = evidence(np.zeros((10**5, 1), bool), np.zeros((10**5, 1)), np.zeros(10**5, bool))
    assert for_shares(nothing, Groups.whole(10**5), 0.05, None, False).total == pytest.approx(384, abs=8)


def test_a_rare_category_is_not_inflated_in_groups_with_two_or_three_labels():
    rng = np.random.default_rng(6)
    truth, p = population(4000, centre=-4)
    p, groups = expit(logit(p) + 1.2), Groups(np.arange(4000) % 40, 40)
    runs = [corrected(evidence(truth, p, rng.random(4000) < 0.025), groups).share for _ in range(200)]
    assert np.nanmin(runs) >= 0 and np.nanmean(runs - groups.means(truth)) == pytest.approx(0, abs=0.005)


def test_shares_of_the_items_that_a_variable_applies_to_are_unbiased_and_covered():
    rng = np.random.default_rng(7)
    (applies, chance), (chosen, p) = population(3000, 1, centre=-0.5), population(3000, 2, centre=0)
    truth, whole, runs = applies & chosen, Groups.whole(3000), []
    for _ in range(200):
        sampled = rng.random(3000) < 0.08
        known = evidence(truth, p * chance, sampled)
        runs.append(where_applicable(corrected, known, applies[:, 0] & sampled, chance[:, 0], whole))
    share = truth.sum() / applies.sum()
    assert np.mean([run.share for run in runs]) == pytest.approx(share, abs=0.01)
    assert 0.92 <= np.mean([run.low <= share <= run.high for run in runs]) < 0.995
