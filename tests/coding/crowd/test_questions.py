"""Which items become test questions, and what a changing codebook does to them."""

from dataclasses import replace

import pytest

from annotator.coding.crowd import jobs, question_candidates, questions
from annotator.common.errors import UserError
from annotator.core import codebook, codebook_edits, items, plan
from annotator.core.codebook import Category, Variable
from tests.support.acting import answer, imported
from tests.support.crowd import QUESTIONS, Hired


def keys(study):
    return {question.item: list(question.answers.values()) for question in questions.usable(study)}


def test_only_agreement_between_experts_makes_a_question(new_study):
    study = new_study()
    assert (questions.table(study).empty, jobs.suggested(study).questions_needed) == (True, 0)
    with pytest.raises(UserError, match="No item is left"):
        question_candidates.make_questions(study, 10)
    said = {"i0": ["good", "good"], "i1": ["good", "bad"], "i2": ["bad"], "i3": ["bad", "bad", "mixed"]}
    imported(
        study,
        [(id, f"E{n}", "expert", label) for id, labels in said.items() for n, label in enumerate(labels)],
    )
    imported(study, [(id, name, "crowd", "mixed") for id in ("i0", "i4") for name in "ab"])
    assert (question_candidates.make_questions(study, 10), keys(study)) == (1, {1: ["good"]})
    assert (question_candidates.make_questions(study, 10, least=1), keys(study)) == (
        1,
        {1: ["good"], 3: ["bad"]},
    )


def test_questions_are_spread_over_the_answers(new_study):
    study = new_study()
    imported(study, [(f"i{n}", "E", "expert", "bad" if n < 5 else "good") for n in range(60)])
    question_candidates.make_questions(study, 10, least=1)
    assert sorted(keys(study).values()) == [["bad"]] * 5 + [["good"]] * 5


def test_keys_follow_a_merge_and_rest_once_they_are_in_doubt(study, job):
    tone = codebook.variable(study)
    good, bad, mixed = tone.categories
    codebook_edits.merge(study, tone, mixed, bad)
    assert keys(study)[3] == ["bad"]
    items.exclude(study, [1])
    plan.recode(study, "Again", [2])
    imported(study, [("i3", "Expert A", "expert", "bad"), ("i4", "Expert C", "expert", "bad")])
    assert set(range(1, QUESTIONS + 1)) - set(keys(study)) == {1, 2, 4}
    tone = codebook.variable(study)
    retired = replace(tone, categories=(replace(good, retired=True), *tone.categories[1:]))
    codebook.save(study, codebook_edits.with_variable(codebook.current(study), retired))
    assert ["good"] not in keys(study).values()
    assert "needs 14 test questions" not in " ".join(jobs.problems(study, job))
    items.exclude(study, [5, 6])
    with pytest.raises(UserError, match="paused"):
        Hired(study, job, "ADA")


def test_an_answer_must_meet_the_key_on_every_variable(new_study):
    study = new_study()
    book = codebook.current(study)
    target = Variable(
        "target", "multi-label", tuple(map(Category, "xyz")), only_if=(book.asked[0].categories[1].id,)
    )
    book = codebook.save(study, replace(book, variables=(*book.variables, target)))
    imported(study, [("i0", "E", "expert", "bad"), ("i1", "E", "expert", "good")])
    imported(study, [("i0", "E", "expert", ("x", "y"))], "target")
    question_candidates.make_questions(study, 5, least=1)
    assert keys(study) == {1: ["bad", "x|y"], 2: ["good"]}

    def right(item, **labels):
        return questions.is_right(
            questions.on(study, item), book, answer(study, {"round": 1, "item": item}, **labels)
        )

    assert right(1, tone="bad", target=("y", "x"))
    assert right(2, tone="good")
    assert not right(1, tone="bad", target=("x",))
    assert not right(1, tone="good")
