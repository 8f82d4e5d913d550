"""The tutorial, step by step, with the real encoder. `make pictures` runs it to take the manual's pictures."""

import os
import random
import zlib
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from annotator.core.study import Study
from annotator.demo.posts import posts
from learner.features.encoder import DEFAULT_ENCODER
from tests.support.harness import Server, open_page, settle
from tests.support.llm_endpoint import StandIn
from tests.support.manual import DOCS
from tests.support.steps import (
    caught_up,
    choose,
    click,
    code_by,
    downloaded,
    fill,
    invite,
    tab,
    tick,
    upload,
)

SIDES = ["performative", "moral", "procedural", "technical", "none"]
POSTS = posts(600, random.Random(21))
SIDE, SECOND_SIDE = (dict(zip(POSTS["text"], POSTS[column], strict=True)) for column in ("label", "also"))
WINDOW = {"width": 1180, "height": 720}


def picture(page, name):
    if folder := os.environ.get("INTERCODER_PICTURES"):
        page.mouse.move(0, WINDOW["height"] - 1)
        page.evaluate(
            "document.activeElement.blur(); document.querySelector('[data-testid=stMain]').scroll(0, 0)"
        )
        settle(page)
        expect(page.get_by_test_id("stToast")).to_have_count(0)
        page.screenshot(path=Path(folder, f"{name}.png"), animations="disabled")


def one_in(count, text):
    return zlib.crc32(text.encode()) % count == 0


def own_key(text):
    return str(SIDES.index(SIDE[text]) + 1)


def colleagues_key(confusion):
    """She goes by a post's second side, in one of so many posts."""
    return lambda text: str(SIDES.index(SECOND_SIDE[text]) + 1) if one_in(confusion, text) else own_key(text)


def llm(request):
    """It is mostly right, but sees morals too often."""
    side = "moral" if one_in(6, request.text[::-1]) else SIDE[request.text]
    return {"reputation": side, "reason": f"The post shows the agency's {side} side."}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The pictures show the default, whose zero-shot model would add minutes to every run of the tests."""
    monkeypatch.setenv("INTERCODER_ENCODER", "" if "INTERCODER_PICTURES" in os.environ else DEFAULT_ENCODER)
    with Server(tmp_path) as running:
        yield running


def test_from_a_file_through_a_pilot_the_team_and_an_llm_to_a_regression_table(server, visitor, tmp_path):
    lead = visitor(server.owner_link(), viewport=WINDOW)
    upload(lead, {"posts.csv": (DOCS / "examples" / "posts.csv").read_text("utf-8")}, "Create the study")
    click(lead, "Agency reputation")
    expect(lead.get_by_role("tab", name="Versions")).to_be_visible()
    picture(lead, "codebook")

    ann = invite(lead, "Ann", "Expert")
    open_page(lead, "Pilots")
    fill(lead, {"Fresh items": 20})
    click(lead, "Start the pilot")
    open_page(lead, "Code")
    expect(lead.get_by_test_id("item-text")).to_be_visible()
    picture(lead, "coding")
    piloted = code_by(lead, 20, own_key)
    ann = visitor(ann)
    assert code_by(ann, 20, colleagues_key(1)).keys() == piloted.keys()
    open_page(lead, "Pilots")
    expect(lead.get_by_text("2 of 2 coders have finished")).to_be_visible()
    picture(lead, "pilot")
    click(lead, "Go on to the main round")
    click(lead, "End the pilot")

    open_page(lead, "Team")
    tab(lead, "Who codes what")
    tick(lead, "Several coders on the same random sample")
    fill(lead, {"Items in the random sample": 100})
    click(lead, "Save")
    picture(lead, "team")
    open_page(lead, "Code")
    own = code_by(lead, 100, own_key)
    ann.reload()
    hers = code_by(ann, 100, colleagues_key(3))
    assert own.keys() == hers.keys()
    ties = sum(own[text] != hers[text] for text in own)
    open_page(lead, "Reliability")
    expect(lead.get_by_text("for reputation among all coders")).to_be_visible()
    picture(lead, "reliability")
    open_page(lead, "Adjudicate")
    code_by(lead, ties, own_key)

    with StandIn(llm) as endpoint:
        open_page(lead, "LLMs")
        fill(lead, {"Address of the endpoint": endpoint.url, "Model": "example-model"})
        click(lead, "Add the LLM coder")
        tab(lead, "2. Try it")
        click(lead, "Try the prompt")
        expect(lead.get_by_text("the same label as your coders on")).to_be_visible()
        picture(lead, "llm")
        tab(lead, "3. Run it")
        click(lead, "Start the run")
        expect(lead.get_by_text("has answered 600 of 600 texts.")).to_be_visible()
    caught_up(Study.open(tmp_path / "posts.db"))
    open_page(lead, "Compare coders")
    expect(lead.get_by_text("alternative annotator test").first).to_be_visible()
    picture(lead, "comparison")

    open_page(lead, "Shares")
    expect(lead.get_by_text("the answers of example-model")).to_be_visible()
    picture(lead, "shares")
    open_page(lead, "Regression")
    choose(lead, "Predictors", "agency")
    lead.keyboard.press("Escape")
    table = pd.read_csv(downloaded(lead, "CSV")).query("method == 'corrected'")
    picture(lead, "regression")
    true_shares = (POSTS["label"] == "moral").groupby(POSTS["agency"]).mean()
    for agency, difference in (true_shares[1:] - true_shares.iloc[0]).items():
        (row,) = table[table["term"].str.contains(agency)].itertuples()
        assert abs(row.estimate - difference) < 5 * row.se
    click(lead, "Add to the report")
    open_page(lead, "Report")
    click(lead, "Write the report")
    report = downloaded(lead, "Report (HTML)").read_text("utf-8")
    assert all(word in report for word in ("Krippendorff", "example-model", "pilot", "regression"))
    assert "Traceback" not in server.log


def test_the_tutorials_file_holds_these_posts():
    shipped = pd.read_csv(DOCS / "examples" / "posts.csv", dtype=str)
    assert shipped.equals(POSTS[["id", "text", "agency", "date"]])
