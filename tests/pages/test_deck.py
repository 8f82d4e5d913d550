"""The deck in Chromium, against a real server."""

import random
import time

import pandas as pd
import pytest
from playwright.sync_api import expect

from annotator.core import codebook, codebook_edits, coders, codings, items
from annotator.core.codebook import file
from tests.support.harness import settle
from tests.support.steps import saved

TONES = {"1": "good", "2": "bad", "3": "mixed"}

# Notes which text was on screen as each key went down, before the deck hears of the key.
WITNESS = """window.addEventListener("keydown", (event) => {
  const text = document.querySelector('[data-testid="item-text"]')?.textContent;
  (window.pressed ??= []).push([text, event.key]);
}, true)"""


@pytest.fixture
def server(module_server):
    return module_server


@pytest.fixture
def make(new_study, server, request):
    return lambda count=60: new_study(count, f"{request.node.name}.db", server.folder)


def text(page):
    return page.get_by_test_id("item-text")


def ready(page):
    expect(text(page)).to_be_visible()
    page.evaluate(WITNESS)
    return page


def press(page, count, chance, pause=0.03):
    """Presses keys at a steady pace, and returns the label that each text should get."""
    for _ in range(count):
        page.wait_for_function(
            """document.querySelector('[data-testid="item-text"]').textContent""", polling=5
        )
        page.keyboard.press(chance.choice("123"))
        time.sleep(pause)
    return [(shown, TONES[key]) for shown, key in page.evaluate("window.pressed.splice(0)")]


def stored(study, variable=None):
    rows = (
        codings.history(study)
        if variable is None
        else codings.codings(study, codebook.variable(study, variable))
    )
    return list(zip(items.texts(study, rows["item"]), rows["label"], strict=True))


def test_200_quick_presses_land_each_on_its_item(make, server, visitor):
    study = make(300)
    page = ready(visitor(server.invite(study, "Ann", "expert")))
    pressed = press(page, 200, random.Random(1))
    saved(page)
    assert stored(study) == pressed
    assert len(dict(pressed)) == 200
    expect(page.get_by_test_id("progress")).to_have_text("200 done")


def test_200_presses_across_a_reload_two_tabs_and_a_kill(make, server, visitor):
    study, chance = make(400), random.Random(2)
    page = ready(visitor(server.invite(study, "Ann", "expert")))
    pressed = press(page, 40, chance)
    saved(page)  # The hand is full again.
    page.context.set_offline(True)
    pressed += press(page, 3, chance)
    expect(page.get_by_test_id("save-state")).to_contain_text("kept in this browser")
    address = page.url
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(address)
    pressed += press(ready(page), 37, chance)
    page.reload()
    other = page.context.new_page()
    other.goto(address)
    ready(page), ready(other)
    for tab in [page, other] * 8:
        pressed += press(tab, 5, chance)
    saved(page), saved(other)
    server.kill()
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    pressed += press(page, 3, chance) + press(other, 2, chance)
    expect(page.get_by_test_id("save-state")).to_contain_text("Offline")
    server.start()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    settle(page)
    pressed += press(page, 35, chance)
    saved(page), saved(other)
    assert sorted(stored(study)) == sorted(pressed)
    assert len(dict(pressed)) == 200


def test_a_coder_goes_on_after_streamlit_has_given_up_the_connection(make, server, visitor):
    study = make()
    page = ready(visitor(server.invite(study, "Ann", "expert")))
    page.evaluate(
        """new MutationObserver((changes) => {
          const added = changes.flatMap((change) => [...change.addedNodes]);
          window.warned ||= added.some((node) => node.textContent.includes("Connection error"));
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    server.kill()
    try:
        page.wait_for_function("window.warned")
        page.get_by_role("button", name="good").click()
        page.keyboard.press("2")
        expect(page.get_by_test_id("save-state")).to_contain_text("2 kept in this browser")
    finally:
        server.start()
    saved(page)
    assert [label for _, label in stored(study)] == ["good", "bad"]


def test_undo_back_unsure_skip_note_and_a_held_key(make, server, visitor):
    study = make()
    page = ready(visitor(server.invite(study, "Ann", "expert")))
    seen = []

    def keys(*names):
        seen.append(text(page).text_content())
        for name in names:
            page.keyboard.press(name)

    keys()
    for _ in range(5):
        page.keyboard.down("1")
    page.keyboard.up("1")
    keys("2", "Backspace")
    expect(text(page)).to_have_text(seen[1])
    page.keyboard.press("3")
    keys("?")
    keys("-")
    keys("+", "1", " ", "x", "Enter", "2")
    upcoming = text(page).text_content()
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("good")
    keys("2", *["ArrowRight"] * 6)
    expect(text(page)).to_have_text(upcoming)
    saved(page)
    rows = codings.history(study)
    assert list(
        zip(items.texts(study, rows["item"]), rows["state"], rows["note"], rows["latest"], strict=True)
    ) == [
        (seen[0], "coded", "", False),
        (seen[1], "coded", "", False),
        (seen[1], "undone", "", False),
        (seen[1], "coded", "", True),
        (seen[2], "unsure", "", True),
        (seen[3], "skipped", "", True),
        (seen[4], "coded", "1 x", True),
        (seen[0], "coded", "", True),
    ]
    assert dict(stored(study, "tone")) == {seen[0]: "bad", seen[1]: "mixed", seen[4]: "bad"}


def test_several_variables_by_tap_on_a_phone_with_text_that_stays_text(make, server, visitor):
    study = make(0)
    awkward = ["<img src=x onerror=\"document.title='x'\"> **b** $5 $6", "يجوز للدول الأعضاء " * 300]
    items.add_items(
        study, pd.DataFrame({"id": ["a", "b"], "text": awkward, "law": "<i>L1</i>", "key": "secret"}), "t"
    )
    items.show_columns(study, ["law"])
    file.load_template(study, "delegation")
    phone = {
        "viewport": {"width": 375, "height": 740},
        "has_touch": True,
        "is_mobile": True,
        "color_scheme": "dark",
    }
    page = ready(visitor(server.invite(study, "Ann", "crowd"), **phone))
    order = []
    for taps in (
        ["delegates", "Commission", "agency", "Done", "constrains"],
        ["does not delegate", "constrains"],
    ):
        order.append(text(page).text_content())
        assert text(page).evaluate("e => getComputedStyle(e).direction") == (
            "ltr" if order[-1][0] == "<" else "rtl"
        )
        assert page.locator(".deck").evaluate("e => e.scrollWidth <= innerWidth")
        expect(page.locator(".deck-fields")).to_have_text("law<i>L1</i>")
        for name in taps:
            time.sleep(0.5)  # Sooner, in the same place, would be a double tap.
            page.locator(".deck button:visible").filter(has_text=name).first.tap()
    saved(page)
    assert sorted(order) == sorted(awkward)
    assert stored(study, "delegate") == [(order[0], ("Commission", "agency"))]
    assert stored(study, "delegation") == [(order[0], "delegates"), (order[1], "does not delegate")]
    expect(page.get_by_test_id("deck-message")).to_contain_text("nothing to code")


def test_a_coder_sees_what_changed_and_a_revoked_one_is_stopped(make, server, visitor):
    study = make()
    link = server.invite(study, "Ann", "expert")
    page = ready(visitor(link))
    variable = codebook.variable(study)
    codebook_edits.merge(study, variable, variable.categories[2], variable.categories[1])
    page.keyboard.press("3")
    expect(page.get_by_test_id("notice")).to_contain_text("“mixed” was merged into “bad”")
    for key in ("1", "Enter", "1"):
        page.keyboard.press(key)
    saved(page)
    assert [label for _, label in stored(study)] == ["bad", "good"]
    coders.revoke(study, coders.named(study, "Ann"))
    page.keyboard.press("1")
    expect(page.get_by_role("alert").first).to_contain_text("does not work any more")
    expect(text(page)).to_be_hidden()
    expect(page.get_by_test_id("save-state")).to_have_text("Answers not saved: 1")
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()
    assert len(stored(study)) == 2
    assert page.goto(link).status == 403
