"""The lists of Adjudicate, for machines' disputes and for variables without categories."""

from annotator.coding.adjudication import cases
from annotator.coding.adjudication.deck import worklist
from annotator.core import codebook, coders
from annotator.core.codebook import file
from tests.support.acting import imported


def test_a_trusted_machines_dispute_is_listed_with_its_answer(study):
    imported(study, [(f"i{n}", "Ann", "expert", "bad" if n == 3 else "good") for n in range(20)])
    tone = codebook.variable(study)
    assert "disputed" not in cases.cases(study, tone)
    imported(study, [(f"i{n}", "gpt", "model", "good") for n in range(20)])
    found = worklist(study, coders.owner(study), tone, "disputed", [])
    assert [card["item"] for card in found.cards] == [4]
    assert [row[:3] for row in found.codings[4].rows[1:]] == [
        ["Ann", "expert", "bad"],
        ["gpt", "LLM", "good"],
        ["Label now", "", "bad"],
    ]


def test_numbers_that_differ_are_a_disagreement(study):
    file.load(study, "variables: [{name: amount, kind: number}]")
    imported(study, [("i0", "Ann", "expert", 1.0), ("i0", "Bo", "expert", 2.0), ("i1", "Ann", "expert", 3.0)])
    found = worklist(study, coders.owner(study), codebook.variable(study), "disagreements", [])
    assert {item: [row[2] for row in table.rows[1:]] for item, table in found.codings.items()} == {
        1: ["1", "2", "1.5"]
    }


def test_a_label_that_calls_for_a_follow_up_says_so(study):
    file.load(study, "variables: [{name: a, categories: [x, z]}, {name: b, kind: text, only_if: {a: [x]}}]")
    imported(study, [("i0", "Ann", "expert", "x"), ("i1", "Ann", "expert", "z")], "a")
    assert cases.follow_ups(study, codebook.variable(study, "a")) == {"b": 1}
