"""The pilot loop: start, review, make examples, and compare alpha from round to round."""

import json

import krippendorff
import pytest
from playwright.sync_api import expect

import intercoder
from annotator.coding import pilots
from annotator.core import codebook, coders, codings, items, rounds
from tests.support.acting import answer, dealt, post
from tests.support.harness import open_page, settle
from tests.support.steps import click, fill, tab

TONES = {"g": "good", "b": "bad", "m": "mixed"}


def code(study, name, letters, note=""):
    """One letter for each item, with ? for unsure. The note goes on the first. Returns the items."""
    coder, cards = dealt(study, name, want=len(letters))
    said = [
        answer(
            study,
            card,
            "unsure" if letter == "?" else "coded",
            note * (card is cards[0]),
            tone=TONES.get(letter, "good"),
        )
        for card, letter in zip(cards, letters, strict=True)
    ]
    post(study, coder, said, want=0)
    return [card["item"] for card in cards]


def alpha(*said):
    data = [["gbm".find(letter) if letter != "?" else float("nan") for letter in letters] for letters in said]
    return krippendorff.alpha(data, level_of_measurement="nominal")


def test_two_pilots_and_a_main_round_from_the_command_line(study, cli):
    for name in ("Ann", "Bo", "Cy"):
        coders.invite(study, name, "expert")
    first, second, main = ("ggbmg", "ggmb?", "gbggg"), ("gbmg", "gbmb"), ("gbmgb", "gbmgb")
    assert "5 fresh items for everyone" in cli("pilot", "start", study.path, "--size", 5).stderr
    order = code(study, "Ann", first[0], note="Is this irony?")
    code(study, "Bo", first[1])
    assert "2 of 3 coders have finished" in cli("pilot", "review", study.path).stderr
    code(study, "Cy", first[2])
    rows = json.loads(cli("pilot", "review", study.path, "--format", "json").stdout)
    assert len(rows) == 15 and {row["id"] for row in rows[:6]} == {f"i{item - 1}" for item in order[2:4]}
    assert [(row["coder"], row["note"]) for row in rows[-3:]] == [
        ("Ann", "Is this irony?"),
        ("Bo", ""),
        ("Cy", ""),
    ]
    assert "(unsure)" in [row["answer"] for row in rows]

    cli("pilot", "start", study.path, "--size", 4, "--coder", "Ann", "--coder", "Bo")
    assert not dealt(study, "Cy")[1]
    for name, letters in zip(("Ann", "Bo"), second, strict=True):
        code(study, name, letters)
    assert f"In Pilot 1 it was {alpha(*first):.2f}." in cli("pilot", "review", study.path).stderr
    cli("plan", study.path, "--design", "same-sample", "--sample", 5)
    cli("pilot", "end", study.path)
    for name, letters in zip(("Ann", "Bo"), main, strict=True):
        code(study, name, letters)
    rows = json.loads(cli("pilot", "agreement", study.path, "--format", "json").stdout)
    assert [(row["round"], row["value"]) for row in rows] == [
        ("Pilot 1", pytest.approx(alpha(*first))),
        ("Pilot 2", pytest.approx(alpha(*second))),
        ("Final data", 1),
    ]


def test_a_step_in_the_wrong_order_says_why_and_changes_nothing(study):
    with intercoder.open(study.path) as opened:
        for step, words in (
            (opened.pilot_review, "no pilot yet"),
            (opened.pilot_end, "No pilot is running"),
            (lambda: opened.pilot_start(coder="Nobody"), "Nobody on the team"),
            (lambda: opened.pilot_start(size=0), "at least one"),
            (lambda: opened.pilot_start(size="5"), "whole number"),
        ):
            with pytest.raises(intercoder.UserError, match=words):
                step()
        assert rounds.current(study).id == 1
        assert "60 fresh items" in opened.pilot_start(size=100)
        assert opened.pilot_review().empty and opened.pilot_agreement().empty


def test_an_answer_after_the_review_or_on_an_example_is_not_blind(study):
    pilots.start(study, 3)
    pilot, lead, tone = rounds.current(study), coders.owner(study), codebook.variable(study)
    reviewed, example, untouched = code(study, "Ann", "gbm")
    pilots.note_reviewed(study, pilot, reviewed, lead)
    pilots.make_example(study, tone, tone.category("bad"), example)
    code(study, lead.name, "gbm")
    code(study, "Bo", "gbm")
    rows = codings.latest_answers(study, tone)
    assert rows[rows["blind"]].groupby("coder")["item"].agg(list).to_dict() == {
        "Ann": [reviewed, example, untouched],
        "Bo": [reviewed, untouched],
        lead.name: [untouched],
    }


def test_a_lead_runs_a_pilot_and_makes_an_example_with_one_key(study, server, visitor):
    page = visitor(server.owner_link(study))
    open_page(page, "Pilots")
    fill(page, {"Fresh items": 4})
    page.get_by_role("button", name="Start the pilot").dblclick(delay=40)
    expect(page.get_by_text("Pilot 1 is running")).to_be_visible()
    settle(page)
    assert rounds.current(study).name == "Pilot 1"
    texts = items.texts(study, code(study, "Ann", "gbmg", note="*Hard* <b>one</b>"))
    code(study, "Bo", "gbgg")
    page.reload()
    expect(page.locator(".item-text")).to_have_text(texts[2])
    settle(page)
    page.keyboard.press("3")
    expect(page.get_by_text("now an example of mixed")).to_be_visible()
    assert codebook.variable(study).category("mixed").examples == (texts[2],)
    click(page, "Undo")
    assert codebook.variable(study).category("mixed").examples == ()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Ann noted: “*Hard* <b>one</b>”")).to_be_visible()
    tab(page, "Agreement by round")
    expect(page.get_by_text("only by chance")).to_be_visible()
    click(page, "Go on to the main round")
    click(page, "End the pilot")
    assert (rounds.current(study).kind, rounds.current(study).counts) == ("main", True)
