"""The queue's rules, one at a time."""

import math
from dataclasses import replace

import pytest

from annotator.coding import stuck_items
from annotator.coding.queue import leases, plan_setup
from annotator.coding.queue.exchange import DeckRequest, exchange
from annotator.coding.queue.leases import LEASE_SECONDS
from annotator.common.errors import UserError
from annotator.core import codebook, coders, codings, items, plan, rounds, sample
from annotator.core.plan import CodingPlan
from annotator.transfer import erasure
from db import assignments
from tests.support.acting import answer, dealt, imported, post


def ask(study, coder, answers=(), tab="tab", want=5, now=0, ranking=()):
    with study.write():
        return exchange(
            study, coder, DeckRequest(coder.id, tab, tuple(answers), want=want), iter(ranking), now
        )


def numbers(cards):
    return [card["item"] for card in cards]


def code_all(study, name, role="expert", state="coded"):
    """Answers until the queue has nothing more, and returns the items."""
    coder, cards = dealt(study, name, role)
    seen = []
    while cards:
        seen += numbers(cards)
        cards = post(study, coder, [answer(study, card, state, tone="good") for card in cards]).cards
    return seen


def fixed(study, size, experts=0, crowd=0):
    quotas = CodingPlan(1.0, 0.0, random_experts=experts, random_crowd=crowd, sample_cap=size)
    plan_setup.apply(study, quotas)
    return sorted(sample.members(study))


def counted(study):
    return codings.codings(study, codebook.variable(study))


def test_one_expert_and_two_workers_on_the_same_random_items(study):
    drawn = fixed(study, 20, experts=1, crowd=2)
    team = [("a", "crowd"), ("b", "expert"), ("c", "crowd"), ("d", "crowd"), ("e", "expert")]
    assert [sorted(code_all(study, *who)) for who in team] == [drawn, drawn, drawn, [], []]
    assert drawn == sorted(items.random_numbers(study).nsmallest(20).index)
    assert "20 items. Each goes to 1 expert and 2 non-experts." in plan_setup.describe(study)


def test_two_tabs_and_two_coders_never_share_a_single_coded_item(study):
    fixed(study, 15)
    ann, bo = coders.add(study, "Ann", "expert"), coders.add(study, "Bo", "crowd")
    hands = [ask(study, ann), ask(study, ann, tab="second"), ask(study, bo)]
    assert len({item for hand in hands for item in numbers(hand.cards)}) == 15


def test_a_drop_outs_items_return_and_their_late_answer_is_kept(study):
    fixed(study, 5)
    ann, cards = dealt(study, "Ann")
    bo = coders.add(study, "Bo", "expert")
    assert not ask(study, bo, now=LEASE_SECONDS - 1).cards
    assert ask(study, bo, now=LEASE_SECONDS + 1).cards == cards
    assert not ask(study, ann, [answer(study, cards[0], tone="bad")], now=LEASE_SECONDS + 2).refused
    ask(study, bo, [answer(study, cards[0], tone="good")], now=LEASE_SECONDS + 3)
    assert counted(study)[["coder", "label"]].values.tolist() == [["Ann", "bad"], ["Bo", "good"]]


def test_a_bad_answer_holds_up_no_other(study):
    ann, cards = dealt(study, "Ann")
    good = replace(answer(study, cards[0], tone="good"), seconds=math.inf)
    unhanded = answer(study, {"round": 1, "item": 9999}, tone="good")
    unfitting = replace(answer(study, cards[1]), values={1: (999,)})
    assert set(post(study, ann, [unhanded, unfitting, good]).refused) == {unhanded.key, unfitting.key}
    assert counted(study)["item"].tolist() == [cards[0]["item"]]
    assert counted(study)["seconds"].isna().all()


def test_the_random_share_recovers_from_a_missing_ranking(new_study):
    study = new_study(400)
    ann = coders.add(study, "Ann", "expert")
    cards = ask(study, ann, want=20).cards
    assert len(sample.members(study)) == 20
    for _ in range(10):
        said = [answer(study, card, tone="good") for card in cards]
        cards = ask(study, ann, said, want=20, ranking=range(400, 0, -1)).cards
    assert (counted(study)["draw"] == "random").mean() == pytest.approx(0.25, abs=0.02)


def test_skipped_sample_items_go_out_again_and_the_crowds_skips_do_not_shut_out_experts(study):
    drawn = fixed(study, 4, experts=1, crowd=1)
    assert [sorted(code_all(study, name, "crowd", "skipped")) for name in "abcd"] == [drawn, drawn, drawn, []]
    assert sorted(code_all(study, "Ann")) == drawn


def test_an_item_sent_again_gets_one_more_coder_who_has_not_had_it(study):
    drawn = fixed(study, 4)
    code_all(study, "Ann")
    assert plan.send(study, drawn[:2]) == plan.send(study, drawn[:2]) == 2
    plan.set_plan(study, study.load(CodingPlan))
    assert [sorted(code_all(study, name)) for name in ("Ann", "Bo", "Cy")] == [[], drawn[:2], []]
    assert plan.send(study, drawn, [coders.named(study, "Bo")]) == 2


@pytest.mark.parametrize(("leave", "again"), [(coders.revoke, [2, 3]), (coders.set_aside, [1, 2, 3])])
def test_a_named_batch_waits_for_its_coder_until_they_leave(study, leave, again):
    fixed(study, 0)
    ann = coders.add(study, "Ann", "expert")
    assert plan.send(study, [1, 2, 3], [ann]) == 3
    assert code_all(study, "Bo") == []
    post(study, ann, [answer(study, post(study, ann, want=1).cards[0], tone="good")], want=1)
    leave(study, ann)
    assert sorted(code_all(study, "Bo")) == again


def test_a_new_quota_reaches_a_recoding(study):
    drawn = fixed(study, 3, experts=1)
    code_all(study, "Ann")
    recoding = plan.recode(study, "After the split", drawn[:2])
    assert sorted(code_all(study, "Ann")) == drawn[:2]
    fixed(study, 3, experts=2)
    assert sorted(code_all(study, "Bo")) == drawn
    plan.end_recoding(study, recoding)
    assert counted(study).groupby("item").size().tolist() == [2, 2, 2]


def test_each_pilot_and_the_main_round_get_fresh_items(new_study):
    study = new_study(150)
    drawn, seen = fixed(study, 20, experts=2), []
    for _ in range(2):
        plan.start_round(study, "", "pilot", counts=False)
        seen.append(code_all(study, "Ann", state="unsure"))
        assert all(code_all(study, name, state="unsure") == seen[-1] for name in ("Bo", "Cy", "Di"))
    plan.start_round(study, "Main run")
    assert sorted(code_all(study, "Ann")) == drawn == sorted(items.random_numbers(study).nsmallest(20).index)
    assert len({*seen[0], *seen[1], *drawn}) == 120
    assert sorted(rounds.piloted(study)) == sorted(seen[0] + seen[1])
    plan.set_plan(study, CodingPlan(sample_cap=20))
    assert not ask(study, coders.named(study, "Ann"), ranking=seen[0]).cards, "Nor as active items."


def test_a_pilot_never_repeats_a_text_and_its_items_still_join_the_sample(new_study):
    study = new_study(6)
    items.add_items(study, items.table(study).assign(id=list("abcdef")), "duplicates")
    ann = coders.add(study, "Ann", "expert")
    texts = []
    for _ in range(2):
        plan.start_round(study, "", "pilot", False, size=4, to=[ann])
        assert code_all(study, "Bo") == []
        texts += items.texts(study, code_all(study, "Ann"))
    assert sorted(texts) == sorted(set(items.table(study)["text"]))
    with pytest.raises(UserError, match="No text is left"):
        plan.start_round(study, "", "pilot", False)
    fixed(study, 12)
    assert (code_all(study, "Bo"), counted(study).empty) == ([], True)
    plan.start_round(study, "")
    assert len(code_all(study, "Ann")) == len(rounds.piloted(study)) == 12


def test_a_pilot_that_is_made_to_count_is_topped_up_to_the_plan(study):
    fixed(study, 0)
    plan.set_plan(study, replace(study.load(CodingPlan), active_experts=2))
    pilot = plan.start_round(study, "", "pilot", False, size=6)
    piloted = code_all(study, "Ann")
    plan.start_round(study, "Main run")
    assert (counted(study).empty, code_all(study, "Bo")) == (True, [])
    plan.set_counts(study, pilot, True)
    assert [code_all(study, name) for name in ("Ann", "Bo", "Cy")] == [[], piloted, []]
    assert [(each.name, done) for each, done, _ in rounds.sizes(study)] == [
        ("Main", 0),
        ("Pilot 1", 6),
        ("Main run", 6),
    ]


@pytest.mark.parametrize("ranking", [(), range(60, 0, -1)])
def test_opening_a_link_before_the_plan_is_saved_adds_no_items(study, ranking):
    team, ranked = [coders.add(study, name, "expert") for name in "abc"], iter(ranking)
    for coder in team:
        ask(study, coder, want=20, ranking=ranked)
    drawn = fixed(study, 20, experts=3)
    assert drawn == sorted(items.random_numbers(study).nsmallest(20).index)
    assert [sorted(code_all(study, coder.name)) for coder in team] == [drawn] * 3


def test_a_lower_cap_or_quota_reaches_what_coders_hold(study):
    fixed(study, 20)
    ann, bo = dealt(study, "Ann")[0], dealt(study, "Bo", "crowd")[0]
    plan.set_plan(study, replace(study.load(CodingPlan), random_experts=1))
    assert not post(study, bo).held
    assert len(post(study, ann).held) == 5
    plan.set_plan(study, replace(study.load(CodingPlan), coder_cap=2))
    assert len(post(study, ann).held) == 2


def test_saving_the_same_size_keeps_a_later_draw(study):
    fixed(study, 10)
    sample.draw(study, 5)
    assert len(fixed(study, 10, experts=2)) == 15


def test_an_imported_sample_is_queued_at_once(study):
    plan.set_plan(study, CodingPlan(1.0, random_experts=1, random_crowd=1, sample_cap=20))
    drawn = declared(study, 20)
    assert sorted(code_all(study, "a", "crowd")) == drawn


def test_items_that_nobody_can_take_are_told_from_those_that_wait(study):
    drawn = fixed(study, 4, experts=1, crowd=1)
    coders.invite(study, "Ann", "expert")
    assert not stuck_items.find(study).items
    code_all(study, "Ann", state="skipped")
    assert stuck_items.find(study) == stuck_items.Stuck(frozenset(), frozenset(drawn))
    owner, cards = dealt(study, coders.owner(study).name, "lead")
    post(study, owner, [answer(study, cards[0], tone="good")])
    assert not stuck_items.find(study).for_owner
    code_all(study, owner.name, "lead")
    assert stuck_items.find(study).for_nobody == set(drawn)
    assert "Nobody on the team can take 4 waiting items" in stuck_items.find(study).sentences[0]
    coders.invite(study, "Bo", "crowd")
    assert not stuck_items.find(study).items
    plan.set_plan(study, replace(study.load(CodingPlan), coder_cap=1))
    plan.send(study, [unsampled := min({*range(1, 6)} - {*drawn})], [coders.named(study, "Ann")])
    code_all(study, "Bo")
    assert unsampled in stuck_items.find(study).for_nobody and len(stuck_items.find(study).for_nobody) == 4


def test_the_cap_holds_across_tabs_and_spares_leads_and_imports(study):
    imported(study, [(f"i{n}", "Ann", "expert", "good") for n in range(10)])
    plan.set_plan(study, CodingPlan(coder_cap=7))
    ann = coders.named(study, "Ann")
    cards = ask(study, ann).cards + ask(study, ann, tab="second").cards
    reply = ask(study, ann, [answer(study, card, tone="good") for card in cards])
    assert (len(cards), reply.state, reply.progress) == (7, "done", "7 of 7 done")
    assert len(code_all(study, "Lea", "lead")) > 7


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_pausing_and_closing_take_items_back_and_keep_answers(study, state):
    ann, cards = dealt(study, "Ann")
    plan.set_state(study, state)
    reply = post(study, ann, [answer(study, cards[0], tone="good")])
    assert (reply.state, reply.held, len(counted(study))) == (state, [], 1)
    plan.set_state(study, "open")
    assert post(study, ann).cards[:4] == cards[1:]


@pytest.mark.parametrize(
    "wrong", [{"random_share": 2}, {"active_crowd": -1}, {"coder_cap": -1}, {"state": "off"}]
)
def test_an_impossible_plan_changes_nothing(study, wrong):
    with pytest.raises(UserError):
        plan.set_plan(study, CodingPlan(**wrong))
    assert study.load(CodingPlan) == CodingPlan()


def test_inviting_a_namesake_does_not_end_a_working_link(study):
    token = coders.invite_new(study, "Ann", "expert")
    with pytest.raises(UserError, match="on the team already"):
        coders.invite_new(study, " Ann ", "expert")
    assert coders.with_token(study, token).name == "Ann"


def test_a_hand_and_a_batch_carry_on_into_a_round_that_counts(study):
    drawn = fixed(study, 3, experts=2)
    ann, cards = dealt(study, "Ann")
    others = [item for item in range(1, 9) if item not in drawn]
    plan.send(study, others, [ann])
    plan.start_round(study, "Second")
    assert post(study, ann, want=3).cards == cards
    assert sorted(code_all(study, "Ann")) == sorted(drawn + others)


def declared(study, count):
    imported(study, [(f"i{n}", "Earlier", "expert", "good") for n in range(count)])
    sample.declare(study, range(1, count + 1))
    return list(range(1, count + 1))


def test_quotas_reach_a_sample_that_was_coded_elsewhere(study):
    drawn = declared(study, 20)
    assert fixed(study, 20, experts=1, crowd=2) == drawn
    team = [("a", "expert"), ("b", "crowd"), ("c", "crowd"), ("d", "crowd")]
    assert [sorted(code_all(study, *who)) for who in team] == [[], drawn, drawn, []]


@pytest.mark.parametrize("leave", [coders.set_aside, erasure.erase])
def test_a_sample_coded_elsewhere_goes_out_when_its_coder_leaves(study, leave):
    drawn = declared(study, 20)
    leave(study, coders.named(study, "Earlier"))
    assert sorted(numbers(dealt(study, "Ann", want=20)[1])) == drawn


def test_a_packets_items_stay_reserved_through_time_pauses_and_plans_until_recalled(new_study):
    study = new_study(300)
    ann, bo = coders.add(study, "Ann", "expert"), coders.add(study, "Bo", "expert")
    plan.set_plan(study, CodingPlan(1.0, 0.0, sample_cap=250))
    with study.write():
        packed = [item for _, item in leases.reserve(study, ann, "packet:1", 400, iter(()), 0)]
    assert packed == items.random_numbers(study).nsmallest(250).index.tolist()
    plan.set_plan(study, CodingPlan(1.0, random_experts=1, sample_cap=250, coder_cap=260, state="paused"))
    post(study, ann)
    plan.set_state(study, "open")
    plan.start_round(study, "", "pilot", False)
    plan.start_round(study, "")
    assert not ask(study, bo, now=1e9).cards
    with study.write() as db:
        assignments.release(db, ann.id, "packet:1")
    assert numbers(ask(study, bo, now=1e9).cards) == packed[:5]


def test_a_fixed_task_has_a_size_and_a_pilot_is_counted_by_itself(study):
    def progress():
        return leases.task_progress(study, study.load(CodingPlan), ann)

    ann, cards = dealt(study, "Ann")
    post(study, ann, [answer(study, card, tone="good") for card in cards[:2]])
    assert progress() == (2, None)
    fixed(study, 20)
    assert progress() == (2, 20)
    plan.start_round(study, "", "pilot", False, size=8)
    assert progress() == (0, 8)
    code_all(study, "Ann")
    assert progress() == (8, 8)
    plan.start_round(study, "")
    plan.set_plan(study, replace(study.load(CodingPlan), coder_cap=15))
    assert progress() == (2, 7)
