import pickle

import numpy as np
import pytest
from sklearn.base import clone

from learner.classifiers.presets import PAPERS, make_classifier
from learner.features.corpus import featurize

CUES = {"duty": "shall", "right": "may", "ban": "never"}
FILLER = ["tax", "fish", "coal", "steel", "grain", "wine", "rail", "bank"]


def examples(count, names, seed):
    rng = np.random.default_rng(seed)
    labels = rng.choice(names, count)
    return featurize([f"The state {CUES[y]} {' '.join(rng.choice(FILLER, 3))}" for y in labels]), labels


def make(name, **options):
    quick = {"horseshoe": {"warmup": 40, "draws": 40}, "random-forest": {"trees": 20}}
    return make_classifier(name, {**quick.get(name.replace("bayesian-lasso", "horseshoe"), {}), **options}, 3)


@pytest.mark.parametrize("name", PAPERS)
@pytest.mark.parametrize(("names", "tfidf"), [(["duty", "right"], False), (list(CUES), True)])
def test_learns_and_is_reproducible(name, names, tfidf):
    corpus, labels = examples(90, names, 0)
    new, expected = examples(40, names, 1)
    model = make(name, tfidf=tfidf).fit(corpus, labels)
    probabilities = model.predict_proba(new)
    assert model.classes_.tolist() == sorted(names)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert (model.predict(new) == expected).mean() >= 0.95
    assert np.array_equal(clone(model).fit(corpus, labels).predict_proba(new), probabilities)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(new[5:6]), probabilities[5:6])
    if len(names) == 2:
        weights = model.term_weights().set_index("term")["weight"]
        assert weights.abs().idxmax() in {"may", "shall"}
        assert weights.min() >= 0 or weights["may"] > 0 > weights["shall"]


@pytest.mark.parametrize("name", [*PAPERS, "majority"])
@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["may tax", "shall tax"], "ab"),
        (["may tax", "may tax", "shall tax", "tax"], "aabc"),
        (["may tax", "may tax", "shall tax"], "aab"),
        (["may tax", "shall tax"], "aa"),
        (["1", "2", "?"], "aab"),
    ],
)
def test_tiny_and_wordless_sets_give_probabilities(name, texts, labels):
    model = make(name).fit(featurize(texts), list(labels))
    probabilities = model.predict_proba(featurize(["may", "", "unseen"]))
    assert probabilities.shape == (3, len(set(labels)))
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_xgboost_weights_a_rare_class_and_stops_before_it_overfits():
    rng = np.random.default_rng(0)
    corpus = featurize([" ".join(rng.choice(FILLER, 4)) for _ in range(300)])
    model = make("xgboost").fit(corpus, rng.random(300) < 0.1)
    assert model.rounds_ <= 3 and len(model.history_) == model.rounds_ + 10
    assert model.predict_proba(corpus)[:, 1].mean() > 0.3


def test_copies_of_a_text_do_not_make_noise_look_learnable():
    rng = np.random.default_rng(0)
    words = [first + second for first in FILLER for second in FILLER]
    texts, labels = [" ".join(rng.choice(words, 8)) for _ in range(100)], np.tile(rng.random(100) < 0.5, 3)
    assert min(error for _, error, _ in make("xgboost").fit(featurize(texts * 3), labels).history_) > 0.3
    assert make("lasso").fit(featurize(texts * 3), labels).c_ <= 1


def test_unknown_names_and_options_are_refused():
    with pytest.raises(ValueError, match="choose one of"):
        make_classifier("forest")
    with pytest.raises(ValueError, match="no option trees"):
        make_classifier("svm", {"trees": 3})
