import numpy as np
import pytest

from learner.features.counts import Counts, Preprocessing, guess_language, tokenize, words


def terms(text, **options):
    return next(tokenize([text], Preprocessing(**{"language": "english", **options})))


def test_modals_and_negations_survive_while_numbers_links_and_stop_words_go():
    text = "The States MAY not, and shan’t, adopt 12 measures: https://x.eu/a"
    assert terms(text) == ["state", "may", "not", "shall", "not", "adopt", "measur"]
    assert terms("Der Staat darf keine Gebühren erheben", language="german")[:3] == ["staat", "darf", "kein"]


def test_each_step_can_be_turned_off():
    assert terms("the measures", stop_words=False) == ["the", "measur"]
    assert terms("the measures", stem=False) == ["measures"]
    assert terms("may not act", ngrams=3) == ["may", "not", "act", "may not", "not act", "may not act"]


def test_other_scripts_keep_their_words():
    assert words("हिन्दी भाषा") == ["हिन्दी", "भाषा"]
    assert words("成员国可以") == ["成员", "员国", "国可", "可以"]
    assert words("Gebu\u0308hr") == words("Gebühr")


def test_the_language_is_that_of_the_training_texts():
    german = ["Die Gebühren werden von der Behörde erhoben", "Die Gebühren sind zu hoch"]
    assert guess_language(german) == "german"
    assert guess_language(["Jäsenvaltiot voivat toteuttaa toimenpiteitä"]) == "none"
    assert Counts().fit(german).transform(["the of and Gebühren"]).sum() == 1


def test_rare_terms_are_cut_and_tfidf_rows_have_unit_length():
    texts = ["tax tax duty", "tax duty fish", "tax coal"]
    counts = Counts(Preprocessing("english"))
    assert counts.fit_transform(texts).toarray().tolist() == [[1, 2], [1, 1], [0, 1]]
    assert counts.terms_.tolist() == ["duti", "tax"]
    assert Counts(Preprocessing(max_terms=1)).fit(texts).terms_.tolist() == ["tax"]
    weighted = Counts(Preprocessing(tfidf=True)).fit(texts).transform(texts).toarray()
    assert np.linalg.norm(weighted, axis=1) == pytest.approx(1)
    assert weighted[1, 0] > weighted[1, 1]


def test_texts_without_words_give_no_columns():
    assert Counts(Preprocessing(tfidf=True)).fit(["12", "?"]).transform(["tax"]).shape == (1, 0)
