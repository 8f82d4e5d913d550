import numpy as np
import pytest

from learner.topics import lda
from learner.topics.describe import top_words, typical_rows
from learner.topics.perplexity import hold_out
from learner.topics.terms import count_terms

THEMES = [
    ["harbour", "vessel", "quota", "trawler", "salmon", "mackerel", "anchor", "sailor"],
    ["bank", "credit", "loan", "deposit", "mortgage", "lender", "capital", "bond"],
    ["wheat", "barley", "tractor", "harvest", "cattle", "orchard", "meadow", "dairy"],
]


@pytest.fixture(scope="module")
def terms():
    rng = np.random.default_rng(0)
    return count_terms([" of the ".join(rng.choice(THEMES[row % 3], 12)) for row in range(300)])


def test_planted_topics_are_found(terms):
    topics = lda.fit_topics(terms.counts, 3, seed=0)
    found = top_words(terms, topics, 8)
    assert sorted(map(sorted, found)) == sorted(map(sorted, THEMES))
    weights = lda.topic_weights(terms.counts, topics)
    assert weights.sum(axis=1) == pytest.approx(1, abs=1e-5)
    for words, rows in zip(found, typical_rows(terms, topics, weights), strict=True):
        assert len(rows) == 5 and all(words[0] in THEMES[row % 3] for row in rows)


def test_the_seed_fixes_the_topics(terms):
    assert np.array_equal(lda.fit_topics(terms.counts, 4, seed=1), lda.fit_topics(terms.counts, 4, seed=1))


def test_a_corpus_too_large_for_one_table_is_fitted_in_part_and_weighted_in_full(terms, monkeypatch):
    topics = lda.fit_topics(terms.counts, 3, seed=0)
    whole = lda.topic_weights(terms.counts, topics)
    monkeypatch.setattr(lda, "MAX_CELLS", 3000)
    assert np.array_equal(lda.topic_weights(terms.counts, topics), whole)
    assert sorted(map(sorted, top_words(terms, lda.fit_topics(terms.counts, 3, 0), 8))) == sorted(
        map(sorted, THEMES)
    )


def test_perplexity_falls_until_the_true_number_of_topics(terms):
    completion = hold_out(terms.counts, 3, seed=0)
    one, two, three = (completion.perplexity(lda.fit_topics(completion.training, k, 0)) for k in (1, 2, 3))
    assert one == pytest.approx(24, rel=0.03) and one > two > three
    assert three == pytest.approx(8, rel=0.06)
    assert completion.training.sum() + completion.seen.sum() + completion.hidden.sum() == terms.counts.sum()


def test_all_numbers_of_topics_are_compared_on_the_same_texts(terms, monkeypatch):
    monkeypatch.setattr(lda, "MAX_CELLS", 3000)
    training, rng = hold_out(terms.counts, 6, seed=0).training, np.random.default_rng(0)
    assert 490 < training.nnz == lda.part_that_fits(training, 6, rng).nnz


def test_a_stem_is_shown_as_its_commonest_word():
    texts = ["the authorities of the state", "the authority and the authorities", "it is a state", "42"]
    terms = count_terms(texts)
    assert terms.words == ["authorities", "state"]
    assert terms.counts.toarray().tolist() == [[1, 1], [2, 0], [0, 1], [0, 0]]


@pytest.mark.parametrize("texts", [["1", "2"], ["lonely"], []])
def test_texts_without_shared_words_give_no_terms(texts):
    assert count_terms(texts).words == []
