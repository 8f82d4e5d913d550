"""Machines' answers, neighbours and columns."""

import numpy as np
import pandas as pd
import pytest

from learner.classifiers.estimator import DefaultClassifier
from learner.classifiers.ridge import leave_one_out, ridge
from learner.crossfit import Fits, cross_fit
from learner.cycle import Recipe, Target, fit, rank
from learner.features.corpus import featurize
from learner.features.neighbours import link
from learner.machines import Answers, machines_of


def right(probabilities, y):
    return (probabilities.argmax(axis=1) == y.argmax(axis=1)).mean()


def answers(y, accuracy, seed=1):
    rng = np.random.default_rng(seed)
    return np.where(
        rng.random((len(y), 1)) < accuracy, y, np.eye(3, dtype=bool)[rng.integers(3, size=len(y))]
    )


def test_leaving_one_out_equals_fitting_without_it(made_up):
    texts, y = made_up(40, clear=0.7)
    vectors = featurize(texts).vectors()
    without = ridge(vectors[1:], 1.0 * y[1:], np.ones(39))(vectors[:1])
    assert np.allclose(leave_one_out(vectors, 1.0 * y, 1)[1][0], without, atol=1e-4)


def test_a_machine_counts_as_far_as_it_matches_the_labels(made_up):
    texts, y = made_up(500, clear=0.5)
    corpus, rows = featurize(texts), np.arange(500)
    machines = machines_of(
        corpus, [Answers("good", rows, answers(y, 0.85)), Answers("guess", rows, answers(y, 0, 2))]
    )
    target = Target(rows[:60], y[:60], machines=machines)
    good, _, guess, _ = DefaultClassifier().fit_target(corpus, target).machines_
    assert good > 0.4 and abs(guess) < 0.03
    alone = cross_fit(corpus, Target(rows[:60], y[:60]), Recipe(), 0)
    assert right(cross_fit(corpus, target, Recipe(), 0), y) > 0.85 > 0.7 > right(alone, y)


def test_new_texts_gain_from_answers_on_others(made_up):
    texts, y = made_up(900, clear=0.8)
    corpus, new = featurize(texts[:600]), featurize(texts[600:])
    machines = machines_of(corpus, [Answers("gpt", np.arange(600), answers(y[:600], 0.8))])
    alone, taught = (
        right(
            fit(corpus, Target(np.arange(15), y[:15], machines=given), Recipe(), 0).probabilities(new),
            y[600:],
        )
        for given in ((), machines)
    )
    assert taught > alone + 0.15


@pytest.mark.parametrize(
    ("answered", "teachers"), [(range(80), ("gpt",)), (range(0, 400, 2), ()), (range(392), ())]
)
def test_a_machine_that_favours_the_sample_only_teaches(made_up, answered, teachers):
    texts, y = made_up(400)
    corpus, rows = featurize(texts), np.array(answered)
    target = Target(np.arange(50), y[:50], machines=machines_of(corpus, [Answers("gpt", rows, y[rows])]))
    assert Fits(corpus, target, Recipe(), 0).teachers == teachers


def test_a_neighbours_label_never_reaches_a_texts_score(made_up):
    texts, y = made_up(60)
    every, links = link(texts, [["", *texts[:-1]], [*texts[1:], "The end."]])
    corpus, rows = featurize(every, None, None, links)[:60], np.arange(60)
    before = cross_fit(corpus, Target(rows, y), Recipe(), 0)
    for row in (6, 7):  # on both sides of the edge between two folds
        flipped = y.copy()
        flipped[row] = np.roll(y[row], 1)
        after = cross_fit(corpus, Target(rows, flipped), Recipe(), 0)
        assert np.array_equal(before[row - 1 : row + 2], after[row - 1 : row + 2]) and not np.allclose(
            before, after
        )


def test_useless_neighbours_get_little_weight(made_up):
    texts, y = made_up(300)
    every, links = link(texts, [made_up(300, seed=1)[0]])
    assert (
        DefaultClassifier().fit(featurize(every, None, None, links)[:300], y.argmax(axis=1)).neighbours_ < 0.1
    )


def test_a_column_changes_what_words_mean_and_dates_fall_into_ranges():
    rng = np.random.default_rng(0)
    ban, guns, days = rng.random(400) < 0.5, rng.random(400) < 0.5, rng.integers(700, size=400)
    texts = [f"{'ban' if each else 'allow'} it w{rng.integers(50)}" for each in ban]
    dates = (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d")
    corpus = featurize(
        texts, None, pd.DataFrame({"target": np.where(guns, "guns", "abortion"), "date": dates})
    )
    for y in (ban == guns, days > 350):
        assert DefaultClassifier().fit(corpus[:200], y[:200]).score(corpus[200:], y[200:]) > 0.93


def test_a_ranking_of_the_texts_read_so_far_encodes_no_others(made_up, monkeypatch):
    monkeypatch.setattr("learner.features.corpus.SAMPLE", 50)
    texts, y = made_up(700)
    table, asked = np.random.default_rng(0).normal(size=(700, 8)), set()

    class Encodings:
        shape = table.shape

        def __getitem__(self, rows):
            asked.update(rows.tolist())
            return table[rows]

    corpus, target = featurize(texts, Encodings()), Target(np.arange(20), y[:20])
    corpus[corpus.sample()].vectors()
    assert len(rank(corpus, [target], np.flatnonzero(corpus.is_read), Recipe(), 0)) > 40 and len(asked) <= 70
    corpus.read(lambda *_: None)
    assert np.array_equal(corpus.vectors().steps, featurize(texts, table).vectors().steps)
