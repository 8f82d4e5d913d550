import numpy as np
import pytest

from learner.crossfit import cross_fit
from learner.evaluation.contest import run_contest
from learner.evaluation.standings import Criterion, standings
from learner.features.corpus import featurize
from learner.task import Recipe, Target


def test_entries_equal_the_probabilities_that_each_recipe_would_give_the_study():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(["may", "tax", "fish", "coal", "rail"], 4)) for _ in range(90)]
    rows = np.arange(20, 80)
    target = Target(rows, [["may" in texts[row], "may" not in texts[row]] for row in rows])
    corpus, groups = featurize(texts), np.arange(90) // 3
    recipes = [Recipe("svm"), Recipe("default")]
    for entry, recipe in zip(run_contest(corpus, target, recipes, 1, groups), recipes, strict=True):
        assert entry.probabilities == pytest.approx(cross_fit(corpus, target, recipe, 1, groups)[rows])


@pytest.fixture
def contest():
    positive = np.arange(200) < 40

    def finding(hits, false_alarms):
        said = (np.arange(200) < hits) | (np.arange(200) >= 200 - false_alarms)
        return np.c_[~said, said]

    entries = {"never": finding(0, 0), "cautious": finding(20, 0), "eager": finding(40, 48)}
    return np.c_[~positive, positive], entries


def test_the_papers_score_is_the_mean_of_three_measures(contest):
    table = standings(*contest, Criterion(category=1)).set_index("classifier")
    assert table.index.tolist() == ["eager", "cautious", "never"]
    assert table["score"].tolist() == pytest.approx([(0.76 + 1 + 0.7) / 3, (0.9 + 0.5 + 1) / 3, 0.6])
    assert table["behind"].tolist() == [False, False, True]
    assert ((table["low"] < table["score"]) & (table["score"] < table["high"])).all()


def test_other_weights_choose_another_winner(contest):
    assert standings(*contest, Criterion(1, 0, 1, 0, category=1))["classifier"][0] == "cautious"
    by_f1 = standings(*contest, Criterion(0, 0, 0, 1, category=1))
    assert by_f1["score"].tolist() == pytest.approx([2 / 3, 80 / 128, 0])


def test_sampling_weights_count(contest):
    truth, entries = contest
    table = standings(truth, entries, Criterion(1, 0, 0), weights=np.where(truth[:, 1], 4.0, 1.0))
    assert table.set_index("classifier")["score"]["never"] == pytest.approx(0.5)


def test_a_perfect_score_on_a_few_items_is_uncertain():
    truth = np.tile(np.eye(2, dtype=bool), (5, 1))
    best = standings(truth, {"perfect": truth}, Criterion()).iloc[0]
    assert best["low"] < 0.9 and best["score"] == best["high"] == pytest.approx(1)
