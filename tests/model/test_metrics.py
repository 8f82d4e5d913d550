import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics as sk

from learner.evaluation import metrics


def predictions(count, seed, shares=(0.6, 0.3, 0.1)):
    rng = np.random.default_rng(seed)
    probabilities = rng.dirichlet(shares, count)
    labels = (rng.random((count, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)
    return labels[:, None] == np.arange(len(shares)), probabilities


def table(truth, probabilities, **options):
    return metrics.scores(truth, probabilities, "abc", **options).set_index(["category", "statistic"])


@pytest.mark.parametrize("weighted", [False, True])
def test_values_equal_scikit_learns(weighted):
    truth, p = predictions(200, 0)
    p = p.round(1)  # Ties matter to the AUC.
    w = np.random.default_rng(0).uniform(1, 9, 200) if weighted else None
    y, guess, found = truth.argmax(axis=1), p.argmax(axis=1), table(truth, p, weights=w)["value"]
    assert found["", "accuracy"] == pytest.approx(sk.accuracy_score(y, guess, sample_weight=w))
    assert found["", "macro_f1"] == pytest.approx(sk.f1_score(y, guess, average="macro", sample_weight=w))
    balanced = sk.balanced_accuracy_score(y, guess, sample_weight=w)
    assert metrics.balanced_accuracy(y, guess, w) == pytest.approx(balanced)
    yes, said = y == 1, guess == 1
    assert found["b"].to_dict() == pytest.approx(
        {
            "precision": sk.precision_score(yes, said, sample_weight=w),
            "recall": sk.recall_score(yes, said, sample_weight=w),
            "specificity": sk.recall_score(~yes, ~said, sample_weight=w),
            "f1": sk.f1_score(yes, said, sample_weight=w),
            "auc": sk.roc_auc_score(yes, p[:, 1], sample_weight=w),
        }
    )
    cells = metrics.confusion(truth, p, "abc", weights=w)
    assert cells["items"].tolist() == sk.confusion_matrix(y, guess).ravel().tolist()
    shares = sk.confusion_matrix(y, guess, sample_weight=w, normalize="true")
    assert cells["share"].to_numpy() == pytest.approx(shares.ravel())


def test_accuracy_is_tested_against_the_commonest_category():
    truth, p = predictions(40, 1)
    found, right = table(truth, p)["value"][""], int(truth[np.arange(40), p.argmax(axis=1)].sum())
    assert found["no_information_rate"] == pytest.approx(truth.mean(axis=0).max())
    expected = binomtest(right, 40, found["no_information_rate"], alternative="greater").pvalue
    assert found["p_value"] == pytest.approx(expected)


def test_undefined_scores_say_why():
    truth = np.array([[1, 0, 0], [0, 1, 0]], dtype=bool)
    found = table(truth, np.array([[0.8, 0.1, 0.1]] * 2))
    assert "never predicts" in found.loc[("b", "precision"), "reason"]
    assert found.loc[("b", "recall"), "value"] == 0
    assert found.loc["c"]["value"].isna().tolist() == [True, True, False, True, True]
    assert (found["value"].isna() == (found["reason"] != "")).all()
    assert table(truth[:0], np.zeros((0, 3)))["value"].isna().all()


def test_a_few_perfect_predictions_leave_wide_intervals():
    truth = np.tile(np.eye(3, dtype=bool), (3, 1))
    found = table(truth, truth * 0.7 + 0.1).dropna(subset="low").drop(("", "no_information_rate"))
    assert (found["value"] == 1).all() and (found["low"] < 0.9).all()


def test_multi_label_accuracy_needs_every_category_right():
    truth = np.array([[1, 1, 0], [0, 0, 0], [0, 0, 0], [1, 0, 0]], dtype=bool)
    p = np.array([[0.9, 0.8, 0.1], [0.1, 0.2, 0.1], [0.1, 0.6, 0.1], [0.7, 0.1, 0.1]])
    found = table(truth, p, multi=True)["value"]
    assert (found["", "accuracy"], found["", "no_information_rate"]) == (0.75, 0.5)
    assert metrics.confusion(truth, p, "abc", True).query("category == 'b'")["items"].tolist() == [1, 0, 1, 2]


def test_calibration_error_tells_honest_probabilities_from_bold_ones():
    truth, p = predictions(5000, 2)
    bold = p**4 / (p**4).sum(axis=1, keepdims=True)
    assert metrics.calibration_error(truth, p) < 0.02 < 0.1 < metrics.calibration_error(truth, bold)


def test_intervals_cover_under_unequal_inclusion_probabilities():
    truth, p = predictions(40_000, 3)
    population = table(truth, p)["value"]
    weights = np.where(p.max(axis=1) < 0.7, 1.0, 4.0)  # Hard items are sampled four times as often.
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(120):
        rows = np.flatnonzero(rng.random(len(p)) < 0.008 / weights)
        found = table(truth[rows], p[rows], weights=weights[rows]).dropna(subset="low")
        covered.append(population[found.index].between(found["low"], found["high"]))
    assert np.mean(covered, axis=0).min() > 0.88


@pytest.mark.parametrize("multi", [False, True])
def test_close_calls_go_to_the_rarer_category_and_clear_ones_stay(multi):
    p, shares = np.array([[0.95, 0.05], [0.8, 0.2], [0.6, 0.4], [0.1, 0.9]]), np.array([0.9, 0.1])
    assert metrics.decide(p, multi, shares)[:, 1].tolist() == [False, False, True, True]
    assert (metrics.decide(p, multi, shares).sum(axis=1) == 1).all()
    assert np.array_equal(metrics.decide(p, multi, np.full(2, 0.5)), metrics.decide(p, multi))
