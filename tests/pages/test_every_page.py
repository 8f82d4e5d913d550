"""Every page on a full study and on a bare one, and the coder's pages under axe-core."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.coding.crowd import jobs
from annotator.core import codebook, items
from annotator.core.study import Study
from annotator.model.training import predictions
from app import MENU
from tests.support.crowd import job_of, with_questions
from tests.support.harness import open_page, settle
from tests.support.steps import click

TITLES = [screen.title for area in MENU for screen in area.screens if not screen.shown_if]
UNASKED = {"Topics": "Read and name a topic", "Simulation": "Learning curves"}  # the sample's results


def test_every_page_draws_on_a_full_an_uncoded_and_an_empty_study(sample, study, server, visitor, tmp_path):
    predictions.predictions(sample, codebook.variable(sample))
    page = visitor("about:blank", viewport={"width": 1280, "height": 1300})
    for each in (sample, study, Study.create(tmp_path / "empty.db")):
        page.goto(server.owner_link(each))
        for title in TITLES:
            open_page(page, title)
            assert not page.get_by_test_id("stAlertContentError").count(), (each.name, title)
            if each is sample and title in UNASKED:
                expect(page.get_by_role("heading", name=UNASKED[title])).to_be_visible()
    assert "Traceback" not in server.log


def serious(page):
    if "/work/" not in page.url:
        settle(page)
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_the_coders_pages_have_no_serious_accessibility_finding(scheme, width, study, server, visitor):
    job = job_of(with_questions(study))
    items.show_columns(study, ["group"])
    look = {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}
    page = visitor(server.invite(study, "Ann", "expert"), **look)
    expect(page.get_by_test_id("item-text")).to_be_visible()
    for key in ("1", "ArrowLeft", "+"):
        page.keyboard.press(key)
    assert serious(page) == []

    page = visitor(jobs.link(study, job, server.url) + "?PROLIFIC_PID=abc", **look)
    assert serious(page) == []
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    settle(page)
    assert serious(page) == []
    click(page, "Continue")
    expect(page.get_by_test_id("item-text")).to_be_visible()
    page.set_viewport_size({"width": width, "height": 300})
    page.get_by_role("button", name="mixed").click()
    expect(page.get_by_test_id("notice")).to_contain_text("tone")
    expect(page.get_by_test_id("notice")).to_be_in_viewport()
    page.set_viewport_size(look["viewport"])
    assert serious(page) == []
