"""From sign-up to the payment sheet."""

from dataclasses import replace

import pandas as pd
import pytest

from annotator.coding.crowd import (
    accuracy,
    jobs,
    payment,
    question_candidates,
    questions,
    sign_up,
    worker_exchange,
    workers,
)
from annotator.coding.crowd.jobs import CrowdJob
from annotator.coding.crowd.workers import DROP_OUT_SECONDS
from annotator.coding.queue import plan_setup
from annotator.common.errors import UserError
from annotator.core import codebook, coders, codings, items, plan, sample
from annotator.core.plan import CodingPlan
from tests.support.acting import answer, dealt, post
from tests.support.crowd import QUESTIONS, Hired, job_of, truth, with_questions


def crowd_codings(study):
    rows = codings.codings(study, codebook.variable(study))
    return rows[rows["role"] == "crowd"]


def row_of(study, job, hired, now=0):
    return payment.sheet(study, job, now).loc[hired.id]


def only_new_items(study, count=40):
    """The queue holds no test question, so each one that a worker meets was mixed in."""
    plan.set_plan(study, CodingPlan(random_share=1, sample_cap=0))
    plan.send(study, range(QUESTIONS + 1, QUESTIONS + 1 + count))


def test_a_good_worker_finishes_and_only_real_items_join_the_data(study):
    job = job_of(study, background="Age? | young | old\nLanguage?")
    only_new_items(study)
    ada = Hired(study, job, "ADA").go_on().go_on({"Age?": "old", "Never asked": "x"}).qualify()
    assert row_of(study, job, ada)["code"] == ""
    ada.now = 90
    row = row_of(study, job, ada.work())
    assert row[["id", "status", "items", "minutes", "tests", "accuracy"]].tolist() == [
        "ADA",
        "finished",
        16,
        1.5,
        8,
        1,
    ]
    assert row["code"] == ada.worker.farewell[0] != ""
    assert len({card["item"] for card in ada.seen}) == 2 + 4 + 16
    assert len(crowd_codings(study)) == 12
    assert payment.background(study, job).values.tolist() == [[ada.coder.name, "Age?", "old"]]
    assert accuracy.test_accuracy(study).values.tolist() == [[ada.id, 8, 8]]


def test_practice_gives_the_key_only_after_the_answer_and_the_test_never(study, job):
    questions.explain(study, {1: "Splendid is praise."})
    ada = Hired(study, job, "ADA").go_on()
    first = ada.post()
    assert (first.cards[0]["item"], first.feedback) == (1, {})
    assert not ada.post(answer(study, first.cards[0], "undone")).feedback[first.cards[0]["id"]][1:]
    told = ada.say(first.cards[0], miss=True).feedback
    assert list(told.values()) == [["The experts answered otherwise.", "tone → good", "Splendid is praise."]]
    cards = ada.work().go_on().post().cards
    assert not any("practice" in card for card in cards)
    assert not any(ada.say(card).feedback for card in cards)


@pytest.mark.parametrize("state", ["coded", "skipped", "unsure"])
def test_two_failed_attempts_end_the_path_and_going_back_does_not_help(study, job, state):
    bo = Hired(study, job, "BO").work().work(miss=True, state=state)
    for card in bo.seen[2:]:
        bo.post(answer(study, card, "undone"))
        assert bo.say(card).state == "moved"
    assert bo.worker.stage == "before-retest"
    bo.work(miss=True, state=state)
    assert len({card["item"] for card in bo.seen}) == 2 + 4 + 4
    assert not any(bo.say(card).cards for card in bo.seen)
    assert not bo.go_on().post().cards
    assert row_of(study, job, bo)[["status", "tests", "accuracy"]].tolist() == ["failed the test", 4, 0]


def test_the_second_attempt_stands_alone_and_a_slip_can_be_mended_within_it(study, job):
    cy = Hired(study, job, "CY").work().work(miss=True)
    first, second, *rest = cy.go_on().post().cards
    cy.say(first, miss=True)
    cy.say(second, miss=True)
    cy.say(first)
    assert second in cy.post(answer(study, second, "undone")).cards
    for card in (*rest, second):
        cy.say(card)
    assert (cy.worker.stage, row_of(study, job, cy)["accuracy"]) == ("before-coding", 1)


def test_a_worker_cannot_answer_what_they_were_not_asked(study, job):
    ada = Hired(study, job, "ADA").go_on()
    card = ada.post().cards[0]
    dealt = {each["item"] for each in ada.post().cards}
    others = [card | {"item": item} for item in range(1, QUESTIONS + 1) if item not in dealt]
    reply = ada.post(*(answer(study, other, tone="good") for other in others))
    assert (len(reply.refused), reply.feedback) == (len(others), {})


def test_a_careless_worker_is_stopped_their_items_go_out_again_and_a_lead_can_overrule(study, job):
    only_new_items(study)
    bo = Hired(study, job, "BO").qualify().work(miss=True)
    coded = {card["item"] for card in bo.seen if card["item"] > QUESTIONS}
    row = row_of(study, job, bo)
    assert (row["status"], row["set_aside"], bool(row["code"])) == ("stopped", True, True)
    assert crowd_codings(study).empty
    assert plan.waiting(study) == (40, 40)
    workers.overrule(study, bo.coder)
    assert set(crowd_codings(study)["item"]) == coded != set()
    assert bo.work().worker.ending == "finished"


def test_undoing_a_hidden_question_keeps_its_mark_until_it_is_answered_again(study, job):
    only_new_items(study)
    ada = Hired(study, job, "ADA").qualify().go_on()
    (hidden,) = [card for card in ada.post().cards if card["item"] <= QUESTIONS]
    ada.say(hidden, miss=True)
    ada.post(answer(study, hidden, "undone"), want=0)
    assert row_of(study, job, ada)["accuracy"] == 4 / 5
    ada.say(hidden)
    assert row_of(study, job, ada)["accuracy"] == 1


def test_hidden_questions_look_like_any_item_and_have_no_fixed_place(study):
    job, places = job_of(study, items_each=4, practice=0, test_size=0, most_workers=50), set()
    only_new_items(study, 96)
    for number in range(20):
        hired = Hired(study, job, f"W{number}").go_on()
        cards = hired.post().cards
        (place,) = [place for place, card in enumerate(cards) if card["item"] <= QUESTIONS]
        places.add(place)
        assert len({repr(card | {"id": 0, "item": 0, "text": 0}) for card in cards}) == 1
        hired.post(want=0)
        assert hired.post(tab="after a reload").cards == cards
    assert len(places) > 1


def test_sampled_items_that_became_questions_still_get_their_crowd_coders(new_study):
    study = with_questions(new_study(QUESTIONS))
    plan_setup.apply(study, CodingPlan(1.0, random_experts=1, random_crowd=2, sample_cap=QUESTIONS))
    job = job_of(study, items_each=24, practice=0)
    for name in "ABCDE":
        Hired(study, job, name).go_on().qualify()
    assert (
        crowd_codings(study).groupby("item").size().reindex(sample.members(study)).tolist() == [2] * QUESTIONS
    )


def test_nobody_codes_an_item_whose_key_they_saw_in_practice(study, job):
    plan.set_plan(study, CodingPlan(random_share=1, sample_cap=0, active_crowd=1))
    ada = Hired(study, job, "ADA").qualify()
    items.add_items(study, pd.DataFrame({"id": ["again"], "text": ada.seen[0]["text"]}), "a duplicate")
    practised = [*(card["item"] for card in ada.seen[:2]), items.count(study)]
    assert (plan.send(study, practised), plan.send(study, practised, [ada.coder])) == (3, 0)
    assert not {card["item"] for card in ada.work().seen[2:]} & set(practised)


def test_a_worker_who_finds_no_items_gets_their_code(study, job):
    plan.set_plan(study, CodingPlan(random_experts=1, active_experts=1))
    assert "No items are left for workers" in jobs.problems(study, job)[0]
    assert Hired(study, job, "ADA").qualify().work().worker.ending == "finished"

    plan.set_plan(study, CodingPlan(sample_cap=0))
    bo = Hired(study, job, "BO").qualify().work()
    assert (bo.post().message, bo.worker.ending) == (worker_exchange.LOOKING, None), (
        "The ranking may yet come."
    )
    bo.now += worker_exchange.PATIENCE_SECONDS
    assert (bo.post().state, bo.worker.ending) == ("moved", "finished")


def test_a_pause_holds_workers_and_closing_ends_their_path(study, job):
    ada = Hired(study, job, "ADA").go_on()
    plan.set_state(study, "paused")
    assert (ada.post().state, ada.post().cards) == ("paused", [])
    plan.set_state(study, "closed")
    assert (ada.post().state, ada.worker.ending) == ("moved", "closed")


def test_only_a_qualified_worker_finishes_when_the_study_closes(study):
    job = job_of(study, code="FINISHED", early_code="EARLY")
    bo, cy = Hired(study, job, "BO").work().work(miss=True), Hired(study, job, "CY").qualify().go_on()
    plan.set_state(study, "closed")
    bo.go_on().post()
    cy.post()
    assert payment.sheet(study, job, 0)[["status", "code"]].values.tolist() == [
        ["closed before qualifying", "EARLY"],
        ["finished", "FINISHED"],
    ]


def test_changing_a_job_leaves_the_codes_that_were_given(study):
    job = job_of(study, items_each=4, return_url="https://p.test/?cc=OLD")
    ada = Hired(study, job, "ADA").qualify().work()
    job = jobs.save(study, replace(job, return_url="https://p.test/?cc=NEW"))
    Hired(study, job, "BO").qualify().work()
    assert payment.sheet(study, job, 0)["code"].tolist() == ["OLD", "NEW"]
    assert ada.worker.farewell == ("OLD", "https://p.test/?cc=OLD")


@pytest.fixture
def questions_in_the_sample(new_study):
    """A sample of 70 for one expert and one worker each, of which the first 40 became questions."""
    study = new_study(200)
    plan_setup.apply(study, CodingPlan(1.0, random_experts=1, random_crowd=1, sample_cap=70))
    ann, cards = dealt(study, "Ann", want=40)
    post(study, ann, [answer(study, card, tone=truth(card["text"])) for card in cards], want=0)
    question_candidates.make_questions(study, 40, least=1)
    return study, jobs.save(study, CrowdJob())


def test_a_good_worker_gets_one_question_in_ten_and_no_text_twice(questions_in_the_sample):
    study, job = questions_in_the_sample
    ada = Hired(study, job, "ADA").qualify().work()
    assert row_of(study, job, ada)[["status", "items", "tests"]].tolist() == ["finished", 50, 8 + 5]
    assert len({card["text"] for card in ada.seen}) == 4 + 8 + 50 == 12 + len(crowd_codings(study))


def test_a_worker_who_passes_and_then_misses_all_is_stopped_after_three(questions_in_the_sample):
    study, job = questions_in_the_sample
    bo = Hired(study, job, "BO").qualify().work(miss=True)
    row = row_of(study, job, bo)
    # The verdict comes with the next answer, which is a fourth question once in a hundred times.
    assert row["status"] == "stopped" and 21 < row["items"] <= 31
    assert row["tests"] == 8 + 3 or (row["tests"], row["items"]) == (8 + 4, 31)


def test_a_drop_out_frees_their_place_and_a_lead_can_let_them_back_in(study):
    job = job_of(study, most_workers=1)
    ada = Hired(study, job, "ADA").go_on()
    with pytest.raises(UserError, match="All places"):
        Hired(study, job, "BO", now=DROP_OUT_SECONDS - 1)
    ada.now = DROP_OUT_SECONDS + 1
    assert row_of(study, job, ada, ada.now)["status"] == "dropped out"
    Hired(study, job, "BO", ada.now)
    assert (ada.post().state, ada.worker.ending) == ("moved", "replaced")
    assert coders.with_token(study, workers.let_back_in(study, ada.coder)).id == ada.id
    assert ada.post().cards[0]["practice"]


def test_a_failure_frees_a_place_but_the_same_id_cannot_start_again(study):
    job = job_of(study, most_workers=1)
    Hired(study, job, "Bo").work().work(miss=True).work(miss=True)
    with pytest.raises(UserError, match="started already"):
        Hired(study, job, "bO")
    Hired(study, job, "Cy")


def test_sign_ups_are_limited_by_the_minute(study):
    job = job_of(study, most_workers=1000)
    with study.write():
        for number in range(300):
            Hired(study, job, f"W{number}", now=number / 10)
    with pytest.raises(sign_up.Busy):
        Hired(study, job, "Late", now=31)
    Hired(study, job, "Late", now=61)


@pytest.mark.parametrize(
    ("job", "ending", "farewell"),
    [
        (CrowdJob(), "finished", ("OWN", "")),
        (CrowdJob(return_url="https://p.test/done?cc=C1"), "finished", ("C1", "https://p.test/done?cc=C1")),
        (CrowdJob(return_url="https://p.test/done?cc=C1", code="C1"), "failed", ("OWN", "")),
        (CrowdJob(early_url="https://p.test/?cc={code}"), "stopped", ("OWN", "https://p.test/?cc=OWN")),
        (
            CrowdJob(code="A B", return_url="https://p.test/{code}"),
            "finished",
            ("A B", "https://p.test/A%20B"),
        ),
    ],
)
def test_the_code_and_address_fit_the_ending(job, ending, farewell):
    assert job.farewell(ending, "OWN") == farewell


@pytest.mark.parametrize(
    "wrong",
    [
        {"test_size": 20},
        {"return_url": "javascript:go()"},
        {"early_url": "http://["},
        {"test_every": 1},
        {"consent": " "},
    ],
)
def test_a_job_that_cannot_work_is_refused(study, job, wrong):
    with pytest.raises(UserError):
        jobs.save(study, replace(job, **wrong))
    assert jobs.every(study) == [job]


def test_a_removed_question_leaves_everyones_accuracy(study, job):
    ada = Hired(study, job, "ADA").work().go_on()
    unfair, *rest = ada.post().cards
    ada.post(answer(study, unfair, tone=truth(unfair["text"], miss=True)))
    assert questions.table(study).loc[unfair["item"], ["asked", "accuracy"]].tolist() == [1, 0]
    questions.remove(study, [unfair["item"], rest[0]["item"]])
    for card in rest:
        ada.say(card)
    assert row_of(study, job, ada)[["tests", "accuracy"]].tolist() == [2, 1]
