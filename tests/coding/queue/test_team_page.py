"""The Team page in Chromium."""

import re

from playwright.sync_api import expect

from annotator.core import coders, rounds
from annotator.core.plan import CodingPlan
from tests.support.harness import open_page, press, settle, wait_until
from tests.support.steps import choose, click, fill, invite, tab, tick


def test_a_lead_renews_and_revokes_a_link_pauses_and_chooses_a_design(study, server, visitor):
    page = visitor(server.owner_link(study))
    settle(page)

    def use(words, then):
        tick(page, words)
        expect(page.get_by_text(then).first).to_be_visible()

    def holder(link):
        return coders.with_token(study, link.strip().rsplit("/", 1)[1])

    first = invite(page, "*Ann*", "Crowd")
    assert holder(first).role == "crowd"
    choose(page, "Coder to change", "*Ann*")
    click(page, "Hide the link")
    expect(page.get_by_text("Send this link")).to_be_hidden()
    use("New link", "Send this link to *Ann*")
    second = page.locator("code").filter(has_text="/join/").inner_text()
    assert (holder(first), holder(second).name) == (None, "*Ann*")
    use("Revoke link", "can no longer sign in")
    assert holder(second) is None

    click(page, "Change your name")
    fill(page, {"Your name": "Dr Lee"})
    use("Rename", "You code as Dr Lee")
    page.keyboard.press("Escape")

    use("Paused", "Coding is paused")
    assert study.load(CodingPlan).state == "paused"
    tab(page, "Who codes what")
    tick(page, "Several coders on the same random sample")
    fill(page, {"Items in the random sample": 20, "Coders on each": 3})
    use("Save", "The random sample has 20 items. Each goes to 3 coders.")
    assert study.load(CodingPlan).state == "paused"

    open_page(page, "Pilots")
    tick(page, "All rounds")
    press(page.get_by_text("Part of the final data", exact=True))
    wait_until(lambda: not rounds.current(study).counts)
    settle(page)


def test_a_double_click_keeps_the_link_and_a_batch_goes_only_to_those_named(study, server, visitor):
    page = visitor(server.owner_link(study))
    open_page(page, "Team")
    for name, delay in (("Ann", 0), ("Bo", 120)):
        fill(page, {"Name": name})
        page.get_by_role("button", name="Invite", exact=True).dblclick(delay=delay)
        expect(page.get_by_text(f"Send this link to {name}")).to_be_visible()
        settle(page)
        link = page.locator("code").filter(has_text="/join/").inner_text()
        assert coders.with_token(study, link.strip().rsplit("/", 1)[1]).name == name
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)

    open_page(page, "Items")
    for name, search, count in (("Ann", "splendid", 20), ("Bo", '"Text 1:"', 1)):
        fill(page, {"Search the texts": search})
        expect(page.locator(".item-text mark")).to_have_text([search.strip('"')] * count)
        click(page, f"Send all {count} to coders")
        choose(page, "To", name)
        page.get_by_role("combobox", name="To").press("Tab")
        click(page, "Send")
        expect(page.get_by_text(re.compile(rf"Sent {count} items? to {name}\."))).to_be_visible()
    assert coders.roster(study)["waiting"].tolist() == [20, 1]
