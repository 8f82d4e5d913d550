from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import cohen_kappa_score

from learner.agreement import alpha, bootstrap, coefficients
from learner.agreement.coefficients import estimate
from learner.agreement.confusion import confused
from learner.agreement.distances import between_values
from learner.agreement.influence import alpha_if_answered, alpha_without_each
from learner.agreement.pairs import between, coder_pairs
from learner.agreement.ratings import encode
from tests.support.alpha_coverage import coverage

CASES = yaml.safe_load(Path(__file__).with_name("published.yaml").read_text("utf-8"))
LEVELS = ["nominal", "ordinal", "interval"]
EVERY = [*coefficients.LEVELS, "percent_agreement", "fleiss_kappa", "gwet_ac1", *coefficients.COHEN_POWERS]


def table(*lines):
    rows = [
        (i, coder, label) for coder, line in enumerate(lines) for i, label in enumerate(line) if label != "."
    ]
    return pd.DataFrame(rows, columns=["item", "coder", "label"])


def ragged(seed, items=40, coders=5, labels=(1, 2, 4, 9)):
    rng = np.random.default_rng(seed)
    grid = np.where(
        rng.random((coders, items)) < 0.6, rng.choice(labels, items), rng.choice(labels, (coders, items))
    )
    return np.where(rng.random(grid.shape) < 0.3, np.nan, grid)


def value(ratings, statistic):
    return estimate(ratings, [statistic])[0].value


@pytest.fixture
def own_formula(monkeypatch):
    monkeypatch.setattr(alpha, "PACKAGE_CELLS", 0)


@pytest.mark.parametrize("cells", [0, alpha.PACKAGE_CELLS], ids=["own formula", "package"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_published_examples(case, cells, monkeypatch):
    monkeypatch.setattr(alpha, "PACKAGE_CELLS", cells)
    names = [name.replace("scott_pi", "fleiss_kappa") for name in case["expected"]]
    found = estimate(encode(table(*case["codings"])), names)
    expected = [number for number, _ in case["expected"].values()]
    assert [result.value for result in found] == pytest.approx(expected, abs=case["tolerance"])
    assert all(result.low <= result.value <= result.high <= 1 for result in found)


@pytest.mark.parametrize("level", LEVELS)
def test_the_formula_equals_the_package_with_missing_codings(level, own_formula):
    for grid in [*map(ragged, range(5)), ragged(0, items=200, labels=range(40))]:
        expected = krippendorff.alpha(grid, level_of_measurement=level)
        assert value(encode(table(*grid)), f"alpha_{level}") == pytest.approx(expected)


@pytest.mark.parametrize("level", LEVELS)
def test_alpha_without_each_coder_equals_recomputing(level):
    grid = ragged(1)
    for row in alpha_without_each(encode(table(*grid)), level).itertuples():
        rest = np.delete(grid, row.coder, axis=0)
        assert row.alpha == pytest.approx(krippendorff.alpha(rest, level_of_measurement=level))
        assert row.items == ((~np.isnan(rest)).sum(axis=0) > 1).sum()


def test_alpha_without_a_coder_is_undefined_when_one_category_is_left():
    found = alpha_without_each(encode(table("aaaa", "aaaa", "abab")), "nominal").set_index("coder")
    assert found["alpha"].isna().to_dict() == {0: False, 1: False, 2: True}


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ((), "no codings"),
        (("abab",), "one coder"),
        (("ab..", "..ab"), "No item has two coders"),
        (("aaab", "aaa."), "one category"),
        (("ab.", "b.a"), "Only one item"),
    ],
)
def test_undefined_is_a_reason_and_no_number(lines, reason):
    for result in estimate(encode(table(*lines), "ab"), EVERY):
        if (reason, result.statistic) == ("one category", "percent_agreement"):
            continue
        assert reason in result.reason
        assert np.isnan([result.value, result.low, result.high]).all()


def test_perfect_agreement_on_few_items_is_not_certain():
    for result in estimate(encode(table("ababababab", "ababababab")), EVERY):
        assert result.value == pytest.approx(1) and result.low < 0.8


def test_the_interval_is_near_the_item_bootstrap_of_hayes_and_krippendorffs_example():
    [result] = estimate(encode(table(*CASES[-1]["codings"])), ["alpha_ordinal"])
    assert (result.low, result.high) == pytest.approx((0.623, 0.840), abs=0.05)


@pytest.mark.parametrize(
    ("name", "statistic", "error"),
    [  # Large-sample standard errors; the first from statsmodels 0.15.0, the others from irrCAC.
        ("cohen_1968_weighted_3x3", "cohen_kappa", 0.051002),
        ("gwet_abstractors_3x3", "cohen_kappa", 0.05891072),
        ("gwet_abstractors_3x3", "fleiss_kappa", 0.05905473),
        ("gwet_abstractors_3x3", "gwet_ac1", 0.04321747),
    ],
)
def test_intervals_are_a_little_wider_than_those_from_standard_errors(name, statistic, error):
    [case] = [case for case in CASES if case["name"] == name]
    [result] = estimate(encode(table(*case["codings"])), [statistic])
    assert 0.95 < (result.high - result.low) / (2 * 1.96 * error) < 1.15


def test_the_interval_covers_a_rare_class_where_the_percentile_bootstrap_fails():
    found = coverage("2 classes", noise=0.15, items=50, coders=2, runs=150, seed=3, baseline=True)
    assert found["coverage"] >= 0.93 and found["percentile"] < 0.8


def test_blocks_give_the_interval_of_single_patterns(monkeypatch):
    ratings = encode(table(*ragged(0, items=3000, coders=8, labels=range(8))))
    monkeypatch.setattr(bootstrap, "BLOCKS", 3000)
    [single] = estimate(ratings, ["alpha_nominal"])
    monkeypatch.setattr(bootstrap, "BLOCKS", 1000)
    [blocked] = estimate(ratings, ["alpha_nominal"])
    assert blocked != single
    assert blocked.high - blocked.low == pytest.approx(single.high - single.low, rel=0.1)


def test_the_order_of_rows_and_items_changes_nothing():
    codings = table(*ragged(2))
    shuffled = codings.sample(frac=1, random_state=0).assign(item=lambda rows: -rows["item"])
    for one, other in zip(*(estimate(encode(each), EVERY[:9]) for each in (codings, shuffled)), strict=True):
        assert (one.value, one.low, one.high) == pytest.approx((other.value, other.low, other.high))


def test_a_weight_counts_like_copies_of_the_item():
    weighted = table("aabbab", "aabbba").assign(weight=lambda rows: np.where(rows["item"] < 4, 3, 1))
    copied = table("aabb" * 3 + "ab", "aabb" * 3 + "ba")
    for name in ("percent_agreement", "fleiss_kappa", "gwet_ac1", "cohen_kappa"):
        assert value(encode(weighted), name) == pytest.approx(value(encode(copied), name))
    # Alpha's small-sample factor (n - 1) / n goes by the 12 real codings.
    assert 1 - value(encode(weighted), "alpha_nominal") == pytest.approx(
        (1 - value(encode(copied), "fleiss_kappa")) * 11 / 12
    )


def test_set_distances_by_hand():
    a, ab, bc = ("a",), ("a", "b"), ("b", "c")
    ratings = encode(table([a, ab, ()], [ab, bc, ()]), multi=True)
    # Two of each of ab and (), one of a and bc; the empty set is at distance 1 from the others.
    for name, a_ab, ab_bc in (
        ("alpha_masi", 1 - 1 / 2 * 2 / 3, 1 - 1 / 3 * 1 / 3),
        ("alpha_jaccard", 1 / 2, 2 / 3),
    ):
        assert value(ratings, name) == pytest.approx(1 - 5 * (a_ab + ab_bc) / (2 * a_ab + 2 * ab_bc + 1 + 8))
    assert value(ratings.binary(1), "alpha_nominal") == pytest.approx(
        value(encode(table("010", "110")), "alpha_nominal")
    )


def test_pairs_equal_scikit_learn():
    grid = ragged(3)
    pairs = coder_pairs(encode(table(*grid)))
    assert len(pairs) == 10
    for pair in pairs.itertuples():
        both = grid[[pair.first, pair.second]]
        one, other = both[:, ~np.isnan(both).any(axis=0)]
        expected = len(one), (one == other).mean(), cohen_kappa_score(one, other)
        assert (pair.items, pair.agreement, pair.kappa) == pytest.approx(expected)


def test_agreement_between_and_within_groups():
    ratings = encode(table("aabb", "abb.", "aaab"))
    assert between(ratings.by([0]), ratings.by([1])).value[0] == pytest.approx([2 / 3, 2 / 3, 2 / 3])
    assert between(ratings.by([0]), ratings.by([1, 2])).value[0, 0] == pytest.approx(3 / 4)
    expected = [value(ratings, "percent_agreement"), value(ratings.binary(0), "specific_agreement")]
    assert between(ratings).value[0, :2] == pytest.approx(expected)


def test_confusions_of_single_and_multi_label_answers():
    single = confused(encode(table("aab", "abc", "abb")))
    assert single.to_numpy() == pytest.approx(np.array([[1, 0, 1, 2 / 3], [2, 1, 2, 2 / 3]]))
    multi = confused(encode(table([("a", "b"), ("a",)], [("a", "c"), ("a", "b")]), multi=True))
    assert multi.to_numpy().tolist() == [[0, 1, 2, 1]]


def test_withheld_answers_are_filled_both_ways():
    found = alpha_if_answered(encode(table("aabba", "aab..")), "nominal", np.array([3, 4]))
    assert found == pytest.approx((value(encode(table("aabba", "aabab")), "alpha_nominal"), 1))


def many_answers(level, items):
    """Two coders' sets of twelve categories, or their numbers."""
    rng = np.random.default_rng(0)
    if level in ("interval", "ratio"):
        return encode(table(*(rng.gamma(2, 5, items) + rng.gamma(2, 2, (2, items)))), ())
    chosen = (rng.random((items, 12)) < 0.4) ^ (rng.random((2, items, 12)) < 0.1)
    return encode(table(*([tuple(np.flatnonzero(row)) for row in coder] for coder in chosen)), multi=True)


@pytest.mark.parametrize("level", ["nominal", "masi", "jaccard", "interval", "ratio"])
def test_the_short_cut_for_many_values_gives_the_exact_alpha_and_nearly_its_interval(level, monkeypatch):
    ratings = many_answers(level, 300)
    [quick] = estimate(ratings, [f"alpha_{level}"])
    monkeypatch.setattr(alpha, "MOST_MARGINS", 10**9)
    [exact] = estimate(ratings, [f"alpha_{level}"])
    assert quick.low != exact.low and (quick.low, quick.high) == pytest.approx(
        (exact.low, exact.high), abs=0.003
    )
    first, second = np.indices((600, 600)).reshape(2, -1)
    apart = between_values(ratings, level, ratings.value[first], ratings.value[second])
    observed = apart[ratings.item[first] == ratings.item[second]].sum()
    assert quick.value == pytest.approx(1 - 599 * observed / apart.sum())


def test_thousands_of_distinct_sets_have_an_alpha():
    ratings = many_answers("masi", 3000)
    [found] = estimate(ratings, ["alpha_masi"])
    assert len(ratings.member) > 2000 and 0 < found.low < found.value < found.high < found.low + 0.05


def test_alpha_covers_the_corpus_value_when_hard_items_are_drawn_more_often():
    rng, hard = np.random.default_rng(0), np.arange(20_000) % 4 == 0
    grid = (rng.random(20_000) < 0.4) ^ (rng.random((2, 20_000)) < np.where(hard, 0.3, 0.03))
    chance, truth = np.where(hard, 0.02, 0.005), krippendorff.alpha(grid * 1, level_of_measurement="nominal")
    found = []
    for run in range(100):
        drawn = np.flatnonzero(rng.random(20_000) < chance)
        rows = table(*grid[:, drawn]).assign(weight=np.tile(1 / chance[drawn], 2))
        found += estimate(encode(rows), ["alpha_nominal"], run)
    assert np.mean([each.value for each in found]) == pytest.approx(truth, abs=0.015)
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.93
