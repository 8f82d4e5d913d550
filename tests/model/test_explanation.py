import re

import numpy as np
import pytest
from scipy.special import expit

from learner.classifiers.presets import make_classifier
from learner.explanation import terms
from learner.explanation.occlusion import MOST_PARTS, drivers
from learner.explanation.trees import tree_nodes
from learner.explanation.words import word_counts
from learner.features.corpus import featurize
from learner.features.counts import Preprocessing

WORDS = ["may", "tax", "fish", "coal", "steel", "grain"]


@pytest.fixture(scope="module")
def coded():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(WORDS, 5)) for _ in range(300)]
    odds = np.array([4 * ("may" in text) - 3 * (text.count("tax") > 1) - 2 for text in texts])
    return featurize(texts), rng.random(300) < expit(odds)


def test_word_counts_are_by_category_and_spelt_as_words():
    texts = ["The authorities tax the authority", "the authorities fish", "the fish"]
    found = word_counts(texts, np.array([[1, 0], [1, 0], [0, 1]], dtype=bool), ["a", "b"], Preprocessing())
    assert found.iloc[0].tolist() == ["a", "authorities", 3, 1.0, 0.0]
    assert found.iloc[-1].tolist() == ["b", "fish", 1, 1.0, 0.5]


def test_following_a_drawn_tree_gives_the_boosters_prediction(coded):
    model = make_classifier("xgboost").fit(*coded)
    nodes = tree_nodes(model.booster_, model.counts_.terms_, counted=True)

    def holds(question, text):
        term, *numbers = re.findall(r"^\w+|\d+|once", question)
        bounds = {0: (1, 999), 2: numbers}.get(len(numbers)) or (
            (1, 1) if "once" in question else (*numbers, 999)
        )
        return int(bounds[0]) <= text.split().count(term) <= int(bounds[1])

    def leaf(tree, text):
        node = tree[0]
        while node.question:
            wanted = (node.depth + 1, node.place, "yes" if holds(node.question, text) else "no")
            node = next(n for n in tree if (n.depth, n.parent_place, n.answer) == wanted)
        return node.value

    trees = [list(tree.itertuples()) for _, tree in nodes.groupby("tree")]
    texts = [*coded[0].texts[:30], "may " * 50]
    by_hand = [expit(sum(leaf(tree, text) for tree in trees)) for text in texts]
    assert by_hand == pytest.approx(model.predict_proba(featurize(texts))[:, 1], abs=1e-4)


def test_a_word_used_far_more_often_than_in_training_still_counts():
    model = make_classifier("xgboost").fit(featurize(["may tax", "tax"] * 20), [True, False] * 20)
    assert model.predict(featurize(["may " * 50, "tax"])).tolist() == [True, False]


def test_xgboost_shows_gain_and_error_by_round(coded):
    found = terms.fitted_terms(*coded, "xgboost", {}, 0)
    assert found.table["term"][0] == "may" and found.table["weight"].sum() == pytest.approx(1)
    chosen = found.rounds[found.rounds["chosen"]].squeeze()
    assert chosen["test_loss"] == found.rounds["test_loss"].min()
    assert chosen["round"] == found.trees["tree"].max()
    assert found.rounds["train_error"].iloc[-1] < found.rounds["test_error"].iloc[-1]


def test_bayesian_terms_have_intervals_and_r_hat(coded, monkeypatch):
    monkeypatch.setattr(terms, "LONG_CHAINS", {"chains": 4, "warmup": 100, "draws": 300})
    found = terms.fitted_terms(*coded, "horseshoe", {}, 0)
    table = found.table.set_index("term")
    assert table.loc["may", "low"] > 0 > table.loc["tax", "high"]
    assert table.loc["coal", "low"] < 0 < table.loc["coal", "high"]
    assert max(found.global_r_hat, table["r_hat"].max()) < 1.1


def log_odds(texts):
    return np.array([2.0 * text.lower().count("may") - ("not" in text) for text in texts])


def test_any_model_can_be_probed_word_by_word():
    found = terms.probed_terms(["may not tax coal", "may not tax coal", "fish"], log_odds).table
    assert found.to_numpy().tolist() == [["may", 2], ["not", -1]]


def test_leaving_out_a_word_shows_its_push():
    text = "May states act? They may, or not."
    found = drivers(text, log_odds)
    assert [text[start:end] for start, end in zip(found["start"], found["end"], strict=True)] == text.split()
    assert found["weight"].tolist() == [4, 0, 0, 0, 4, 0, -1]


def test_a_long_text_is_explained_by_passage():
    found = drivers(" ".join(["may", *(f"w{n}" for n in range(2000))]), log_odds)
    assert found["part"].nunique() == MOST_PARTS
    assert found[found["weight"] > 0]["part"].unique().tolist() == [found["part"][0]]
