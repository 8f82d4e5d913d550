import re
from html import escape, unescape

import pandas as pd
import pytest

from annotator.analysis.overview import next_step
from annotator.coding.browsing import marking, views
from annotator.coding.browsing.filters import Filters, matches
from annotator.coding.performance import performance
from annotator.core import codebook, coders, items
from annotator.core.codebook import file
from annotator.core.study import Study
from annotator.model.training import predictions, training
from annotator.rollcall.sample_study import sample_votes
from annotator.rollcall.store import stored_votes
from db.search import folded
from tests.support.acting import imported

TEXTS = {
    "a": "RT @office: Flood warning",
    "b": "ÜBERSCHWEMMUNG im Tal, 100% sicher",
    "c": "Τα ΚΡΆΤΗ μέλη; flood_plain",
    "d": "warning: no flood. It's \\ fine, start @office",
    "e": "洪水警報が出ています",
}


def ids(study, **filters):
    found = matches(study, codebook.variable(study), Filters(**filters))
    return items.table(study, found).loc[found, "id"].tolist()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("FLOOD warning", "ad"),
        ('"flood warning"', "a"),
        ("flood -warning", "c"),
        ('^"rt @"', "a"),
        ("überschwemmung", "b"),
        ("äberschwemmung", ""),
        ("κράτη", "c"),
        ("-κράτη -flood", "be"),
        ("警報", "e"),
        ("%", "b"),
        ("d_p", "c"),
        ("_", "c"),
        ("it's \\", "d"),
        ("'; DROP TABLE items; --", ""),
    ],
)
def test_search_takes_words_as_they_are(query, expected, new_study):
    study = new_study(0)
    items.add_items(study, pd.DataFrame({"id": list(TEXTS), "text": list(TEXTS.values())}), "test")
    assert ids(study, query=query) == list(expected)


def test_filters_combine(study):
    rows = [(f"i{n}", "Ann", "expert", ["good", "bad", "mixed"][n % 3]) for n in range(12)]
    imported(
        study,
        [*rows, ("i0", "Bo", "expert", "bad"), ("i1", "w", "crowd", "good"), ("i2", "w", "crowd", "mixed")],
    )
    items.exclude(study, [4], "retweet")
    assert ids(study, query="i7") == ["i7"]
    assert ids(study, label="good") == ["i6", "i9"]
    assert ids(study, label="bad", column="group", values=("b", "c")) == ["i1", "i10"]
    assert ids(study, coder="w") == ["i1", "i2"]
    assert ids(study, status="disagreement") == ["i0", "i1"]
    assert ids(study, status="tie") == ["i0"]
    assert ids(study, status="excluded") == ["i3"]
    assert ids(study, prediction="mixed") == []
    variable = codebook.variable(study)
    predictions.predictions(study, variable)
    assert sorted(ids(study, prediction="mixed", status="uncoded")) == sorted(
        f"i{n}" for n in range(14, 60, 3)
    )
    shown = views.listed(study, variable, pd.Index([60, 1, 2]))
    assert shown[["id", "label", "codings"]].values.tolist() == [
        ["i59", "", 0],
        ["i0", "(tie)", 2],
        ["i1", "bad", 2],
    ]
    assert views.history(study, 1)[["coder", "answer"]].values.tolist() == [["Ann", "good"], ["Bo", "bad"]]


def test_coders_are_compared_with_the_others(study):
    tones = ["good", "bad", "mixed"]
    careful = [(f"i{n}", name, "expert", tones[n % 3]) for n in range(30) for name in ("Ann", "Bo")]
    imported(study, careful + [(f"i{n}", "w", "crowd", "good") for n in range(30)])
    table = performance(study, codebook.variable(study)).set_index("coder")
    assert table["agreement"].to_dict() == pytest.approx({"Ann": 2 / 3, "Bo": 2 / 3, "w": 1 / 3})
    assert table["flags"].to_dict() == {"Ann": "", "Bo": "", "w": "one answer"}
    assert table["good"].to_dict() == pytest.approx({"Ann": 1 / 3, "Bo": 1 / 3, "w": 1})
    coders.set_aside(study, coders.named(study, "w"))
    assert performance(study, codebook.variable(study))["agreement"].tolist() == pytest.approx([1, 1, 1 / 3])


def test_one_answer_is_no_flag_where_the_other_category_is_rare(study):
    imported(study, [(f"i{n}", name, "crowd", "good") for n in range(30) for name in ("v", "w")])
    coders.add(study, "new", "crowd")
    table = performance(study, codebook.variable(study))
    assert table[["items", "flags"]].values.tolist() == [[30, ""], [30, ""], [0, ""]]


def test_the_sample_study_has_its_speeder_and_a_next_step(sample):
    table = performance(sample, codebook.variable(sample)).set_index("coder")
    assert table.index[table["flags"] == "speeding"].tolist() == ["Simulated worker 6"]
    assert next_step(sample).page == "adjudication"


def test_the_sample_votes_have_both_outcomes(tmp_path):
    study = Study.open(sample_votes(tmp_path))
    assert set(stored_votes(study)["outcome"]) == {"pass", "fail"}


def test_a_dependent_variable_is_predicted_only_where_it_would_be_asked(study):
    book = "variables:\n- {name: tone, categories: [good, bad, mixed]}\n"
    book += "- {name: why, only_if: {tone: bad}, categories: [a, b]}"
    file.load(study, book)
    imported(study, [(f"i{n}", "Ann", "expert", ["good", "bad", "mixed"][n % 3]) for n in range(30)])
    imported(study, [(f"i{n}", "Ann", "expert", "a") for n in range(1, 30, 3)], "why")
    training.train(study)
    why = codebook.variable(study, "why")
    assert sorted(matches(study, why, Filters(prediction="a"))) == list(range(2, 61, 3))
    assert views.listed(study, why, pd.Index([58, 59]))["prediction"].fillna("").tolist() == ["", "a"]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("So we\u2019re here", "we're"),
        ("So we're here", "WE\u2019RE"),
        ("1990\u20131995", "1990-1995"),
        ("state\u00a0of\n emergency", '"state of emergency"'),
        ("Cafe\u0301 society", "caf\u00e9"),
        ("\u2018Tis so", "^'tis"),
    ],
)
def test_a_search_finds_words_however_their_signs_are_typed(study, written, typed):
    items.add_items(
        study, pd.DataFrame({"id": ["a", "b"], "text": [written, "we are, cafes, 1990 1995"]}), "x"
    )
    assert matches(study, None, Filters(typed)).tolist() == [61]
    assert 61 not in matches(study, None, Filters(f"-{typed}"))
    assert re.sub("</?mark>", "", html := marking.with_matches(written, typed)) == escape(written)
    (shown,) = re.findall("<mark>(.*?)</mark>", html, re.S)
    assert folded(unescape(shown)) == folded(typed.strip('"^'))


def test_matches_are_marked_in_a_text_that_stays_text():
    text = "<b>Stra\u00dfe</b> \U0001f600 flood, FLOODS & mud"
    assert marking.with_matches(text, "flood floods stra\u00dfe -mud") == (
        "&lt;b&gt;<mark>Stra\u00dfe</mark>&lt;/b&gt; \U0001f600 "
        "<mark>flood</mark>, <mark>FLOOD</mark><mark>S</mark> &amp; mud"
    )
    far = marking.with_matches("word " * 1000 + "flood", "flood")
    assert far.index("<mark>flood</mark>") < 200 and far.count("word") > 1000
