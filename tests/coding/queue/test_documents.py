"""Whole documents go out in reading order, and leave the random sample random."""

import pandas as pd
import pytest

import intercoder
from annotator.coding.queue import batches, plan_setup
from annotator.coding.queue.cards import cards as cards_for
from annotator.core import coders, items, sample
from annotator.core.plan import CodingPlan
from tests.support.acting import answer, dealt, post


@pytest.fixture
def study(new_study):
    study = new_study(0)
    rows = [(f"s{n}", f"Sentence {n}.", "ABCD"[n // 15]) for n in range(60)]
    items.add_items(study, pd.DataFrame(rows, columns=["id", "text", "document"]), "speeches")
    plan_setup.apply(study, CodingPlan(1.0, 0.0, sample_cap=30))
    return study


def code(study, coder, count):
    """As the deck does: new cards join the end of the hand. It closes afterwards."""
    seen, hand, said = [], {}, []
    for _ in range(count):
        reply = post(study, coder, said)
        hand |= {card["id"]: card for card in reply.cards}
        card = hand.pop(next(iter(hand)))
        said = [answer(study, card, tone="good")]
        seen.append(card["item"])
    post(study, coder, said, want=0)
    return seen


def test_documents_come_in_reading_order_whatever_the_coder_has_held(study, cli):
    ann, _ = dealt(study, "Ann", want=30)
    post(study, ann, want=0)
    said = cli("send", study.path, "--document", "C", "--document", "A", "--to", "Ann").stderr
    assert said.strip() == "Sent 30 items to Ann."
    assert code(study, ann, 30) == [*range(31, 46), *range(1, 16)]


def test_an_open_tab_finishes_what_it_holds_and_then_reads_the_document_whole(study):
    ann, cards = dealt(study, "Ann")
    name = "ABCD"[(cards[1]["item"] - 1) // 15]
    whole = items.table(study).query("document == @name").index.tolist()
    batches.send_documents(study, [name], [ann])
    others = [card["item"] for card in cards if card["item"] not in whole]
    assert code(study, ann, len(others) + 15) == others + whole


def test_a_documents_sampled_sentences_count_only_when_their_turn_comes(study):
    order = items.random_numbers(study).nsmallest(30).index.tolist()
    ann, bo = coders.add(study, "Ann", "expert"), coders.add(study, "Bo", "expert")
    coded = set()
    for name in "AB":
        batches.send_documents(study, [name], [ann])
        coded |= set(code(study, ann, 15))
    assert sorted(sample.members(study)) == sorted(order)
    assert not coded & set(sample.counted_members(study))
    coded |= set(code(study, bo, 5))
    counting = coded & set(sample.counted_members(study))
    assert len(counting) > 5 and counting == set(order[: len(counting)])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"document": "A"}, "name its coders"),
        ({"document": ["A", "Z"], "to": "Ann"}, "No item has Z"),
        ({"document": "A", "to": "Ann", "column": "speech"}, "no column speech"),
        ({"id": ["s1", "s99"]}, "no item s99"),
        ({"to": "Ann"}, "either"),
    ],
)
def test_a_batch_that_cannot_be_sent_sends_nothing(study, options, words):
    coders.invite(study, "Ann", "expert")
    before = study.revision
    with intercoder.open(study.path) as opened, pytest.raises(intercoder.UserError, match=words):
        opened.send(**options)
    assert study.revision == before


def test_a_card_names_a_law_and_its_article_but_not_a_speech(new_study):
    study = new_study(0)
    table = pd.DataFrame({"id": ["a", "b"], "text": ["One.", "Two."], "document": ["gdpr", "Labour"]})
    items.add_items(study, table.assign(place="1", article=["6", ""]), "test")
    shown = [card["fields"] for card in cards_for(study, [(1, 1), (1, 2)])]
    assert shown == [[["document", "gdpr"], ["article", "6"]], []]
