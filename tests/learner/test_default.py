"""What each part of the default learner is for."""

import numpy as np
import pytest

from learner import cycle
from learner.calibration import calibrate
from learner.classifiers import keywords, ridge
from learner.classifiers.default import DefaultScorer
from learner.classifiers.estimator import DefaultClassifier
from learner.crossfit import Fits, cross_fit
from learner.cycle import Recipe, Target, fit, rank
from learner.evaluation.metrics import decide
from learner.features.corpus import featurize
from learner.simulation import replay
from learner.stopping import forecast, learning_curve


@pytest.mark.parametrize("exact_up_to", [1500, 100])
def test_ridge_agrees_with_a_direct_solution(made_up, monkeypatch, exact_up_to):
    monkeypatch.setattr(ridge, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(ridge, "LANDMARKS", 50)
    texts, y = made_up(300, clear=0.7)
    vectors = featurize(texts, np.random.default_rng(0).normal(size=(300, 8))).vectors()
    noise = np.linspace(0.3, 0.9, 300)
    kernel = vectors.kernel() + 1
    direct = kernel @ np.linalg.solve(kernel + np.diag(noise), y)
    assert np.abs(ridge.ridge(vectors, 1.0 * y, noise)(vectors) - direct).mean() < 0.01


def test_the_codebook_classifies_before_any_label(made_up):
    texts, y = made_up(100)
    encodings = 4 * y + np.random.default_rng(0).normal(size=y.shape)
    target = Target([], y[:0], descriptions=list("abc"), description_encodings=4 * np.eye(3))
    probabilities = fit(featurize(texts, encodings), target, Recipe(), 0).probabilities(
        featurize(texts, encodings)
    )
    assert (probabilities.argmax(axis=1) == y.argmax(axis=1)).mean() > 0.9


def test_an_encoder_is_trusted_only_where_it_helps(made_up):
    texts, y = made_up(150)
    noise = np.random.default_rng(0).normal(size=(150, 24))
    useless, useful = (
        DefaultClassifier().fit(featurize(texts, encodings), y.argmax(axis=1)).views_[2]
        for encodings in (noise, noise + 3 * np.tile(y, 8))
    )
    assert useless < 0.5 and useless < useful / 2


def test_near_duplicates_do_not_fill_a_batch(made_up):
    texts, y = made_up(150)
    spam = [f"tax river school tax river school buy now {number}" for number in range(40)]
    corpus, target = featurize(texts + spam), Target(np.arange(40), y[:40])
    plain, default = (
        (rank(corpus, [target], np.arange(40, 190), Recipe(strategy=strategy), 0)[:20] >= 150).sum()
        for strategy in ("margin", "default")
    )
    assert default <= 5 < plain


def test_shares_hold_in_the_corpus_though_rare_categories_were_sought_out(made_up):
    texts, y = made_up(2000, [0.85, 0.1, 0.05], clear=0.6)
    corpus = featurize(texts)
    *_, target = replay(corpus, Target(np.arange(2000), y), Recipe(), 0, 200, 0.25)
    shares = cross_fit(corpus, target, Recipe(), 0).mean(axis=0)
    assert target.y[:, 0].mean() < 0.75
    assert np.abs(shares - y.mean(axis=0)).max() < 0.06


@pytest.mark.parametrize("multi", [False, True])
def test_scores_that_tell_nothing_become_the_shares(multi):
    rng = np.random.default_rng(0)
    y = np.eye(3, dtype=bool)[rng.choice(3, 2000, p=[0.96, 0.04, 0])]
    probabilities = calibrate(rng.normal(size=y.shape), y, multi, np.ones(2000, bool))(
        rng.normal(size=y.shape)
    )
    assert np.abs(probabilities - y.mean(axis=0)).mean(axis=0).max() < 0.015


def test_a_multi_label_category_that_nobody_chose_is_never_predicted():
    scores, y = np.random.default_rng(0).normal(0, 3, (6, 2)), np.tile([True, False], (6, 1))
    probabilities = calibrate(scores, y, True, np.zeros(6))(np.array([[-9.0, 9.0], [0, 0]]))
    assert decide(probabilities, True, probabilities.mean(axis=0)).tolist() == [[True, False]] * 2


def test_boilerplate_does_not_chain_groups_and_is_not_leaked(made_up):
    texts, y = made_up(100)
    texts[::10] = ["This Directive is addressed to the Member States."] * 10
    corpus, laws, rows = featurize(texts), np.arange(100) // 10, np.arange(100)
    assert len(set(Fits(corpus, Target(rows, y), Recipe(), 0, laws).fold)) == 5
    flipped = y.copy()
    flipped[::10] = np.roll(y[::10], 1, axis=1)
    before, after = (cross_fit(corpus, Target(rows, given), Recipe(), 0, laws) for given in (y, flipped))
    assert np.array_equal(before, after)


def test_the_advice_follows_what_is_left_to_learn(made_up):
    def verdict(labels, **kind):
        texts, y = made_up(900, **kind)
        return forecast(featurize(texts), Target(np.arange(labels), y[:labels]), Recipe(), 0).verdict

    assert verdict(30) == verdict(200, shares=[1, 0, 0]) == "too early"
    assert verdict(80, clear=0.6) == "keep coding"
    assert verdict(400) == "stop"


def test_the_learning_curve_rests_on_the_random_rows(made_up):
    texts, y = made_up(200)
    corpus, rows = featurize(texts), np.arange(60)
    curve = learning_curve(corpus, Target(rows, y[:60], random=rows % 2 == 0), Recipe(), 0)
    assert curve["labels"].tolist() == [20, 40, 60] and (curve["items"] == 30).all()
    assert curve["macro_f1"].iloc[-1] > max(0.85, curve["macro_f1"].iloc[0])
    unsampled = learning_curve(corpus, Target(rows, y[:60], random=rows < 0), Recipe(), 0)
    assert unsampled["macro_f1"].isna().all() and unsampled["stability"].notna().all()


def test_a_ranking_past_its_limits_draws_candidates_anew_and_still_finds_doubtful_texts(made_up, monkeypatch):
    monkeypatch.setattr(cycle, "CONSIDERED", 100)
    monkeypatch.setattr(cycle, "RANKED_FROM", 150)
    texts, y = made_up(900)
    corpus = featurize([*texts, *(f"nothing known {number}" for number in range(100))])
    first, second = (
        rank(corpus, [Target(np.arange(n), y[:n])], np.arange(n, 1000), Recipe(strategy="margin"), 0)
        for n in (300, 301)
    )
    assert len(first) == 100 and first.min() >= 300 and len(np.intersect1d(first, second)) < 50
    assert (first[:10] >= 900).sum() >= 6


def test_a_codebook_is_trusted_as_far_as_the_labels_bear_it_out(made_up):
    texts, y = made_up(300, clear=0.5)
    corpus = featurize(texts, 2 * np.tile(y, 4) + np.random.default_rng(0).normal(size=(300, 12)))
    right, swapped = (
        DefaultClassifier().fit_target(
            corpus, Target(np.arange(60), y[:60], False, "abc", None, 2 * np.tile(meant, 4))
        )
        for meant in (np.eye(3), np.eye(3)[[1, 2, 0]])
    )
    assert right.codebook_ > 0.5 > 5 * swapped.codebook_
    assert (swapped.scores(corpus[60:]).argmax(axis=1) == y[60:].argmax(axis=1)).mean() > 0.9


def test_an_uncoded_text_gets_the_mean_of_the_models_that_score_the_coded_ones(made_up):
    texts, y = made_up(120, clear=0.7)
    corpus, target = featurize(texts), Target(np.arange(60), y[:60])
    fits = Fits(corpus, target, Recipe(), 0)
    by_fold = np.array([fits.model(fold).probabilities(corpus) for fold in range(5)])
    found = cross_fit(corpus, target, Recipe(), 0)
    assert np.allclose(found[:60], by_fold[fits.fold, np.arange(60)])
    assert np.allclose(found[60:], by_fold[:, 60:].mean(axis=0))


def test_chance_makes_no_more_keywords_with_many_categories_than_with_two(made_up):
    ngrams, rng = featurize(made_up(300)[0]).vectors().ngrams, np.random.default_rng(0)
    few, many = (
        keywords.evidence(ngrams, np.eye(k, dtype=bool)[rng.integers(k, size=300)]).sum() for k in (2, 20)
    )
    assert 0 < many < 2 * few


def test_the_steps_of_a_scale_learn_from_their_neighbours():
    rng = np.random.default_rng(0)
    steps = rng.integers(5, size=600)
    words = [np.where(rng.random(8) < (step + 0.5) / 5, "good", "bad") for step in steps]
    corpus = featurize([" ".join(f"{word}{rng.integers(12)}" for word in text) for text in words])
    y = np.eye(5, dtype=bool)[steps[:100]]
    nominal, ordinal = (
        np.abs(
            cross_fit(corpus, Target(np.arange(100), y, ordered=ordered), Recipe(), 0).argmax(axis=1) - steps
        )[100:].mean()
        for ordered in (False, True)
    )
    assert ordinal < 0.95 * nominal


@pytest.mark.parametrize(("labels", "words"), [(30, 30), (1500, 1), (2000, 1)])
def test_one_decisive_word_is_learnt_from_few_labels_and_upsets_no_solver_with_many(labels, words):
    rng = np.random.default_rng(0)
    may = rng.random(labels + 500) < 0.3
    texts = [" ".join(f"w{k}" for k in rng.integers(300, size=words)) + " may" * int(has) for has in may]
    corpus = featurize(texts, rng.normal(size=(len(may), 16)))
    fitted = DefaultScorer().fit_target(corpus, Target(np.arange(labels), np.c_[~may, may][:labels]))
    assert (fitted.scores(corpus[labels:]).argmax(axis=1) == may[labels:]).mean() > 0.98
