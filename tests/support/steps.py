"""What people do in the browser, for tests that walk through the app. Each step leaves the page at rest."""

import re
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from annotator.core import codebook
from annotator.model.training import predictions
from tests.support.harness import open_page, press, settle, wait_until


def button(page, name):
    """The first button of this name, with or without icons around it."""
    named = re.compile(rf"^(\w+ icon )?{re.escape(name)}( expand_more)?$")
    return page.get_by_role("button", name=named).first


def click(page, name):
    press(button(page, name))


def tab(page, name):
    press(page.get_by_role("tab", name=name))


def tick(page, words):
    """A check box, a radio button or an expander."""
    press(page.get_by_text(words, exact=True).first)


def fill(page, values):
    """Fields by the start of their labels."""
    for label, value in values.items():
        settle(page)
        named = re.compile(f"^{re.escape(label)}")
        field = page.get_by_role("textbox", name=named).or_(page.get_by_role("spinbutton", name=named))
        field.fill(str(value))
        field.blur()
    settle(page)


def choose(page, label, option):
    """Scrolling and redrawing both close an open list, so it is opened until the option is there."""

    def chosen():
        settle(page)
        page.get_by_role("combobox", name=label).click()
        with suppress(PlaywrightTimeout):
            page.get_by_role("option", name=option).first.click(timeout=3000)
            return True

    wait_until(chosen)
    settle(page)


def upload(page, files, then):
    settle(page)
    payloads = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()
    ]
    page.locator("input[type=file]").first.set_input_files(payloads)
    click(page, then)


def downloaded(page, name):
    expect(button(page, name)).to_be_visible()
    with page.expect_download() as download:
        click(page, name)
    return Path(download.value.path())


def chart_file(page, name, kind):
    """What `widgets.chart` saves as CSV, PNG or SVG."""
    press(page.locator(f".st-key-save-as-{name}").get_by_role("button").first)
    with page.expect_download() as download:
        page.locator(f".st-key-download-{name}-{kind.lower()}").get_by_role("button").first.click()
    page.keyboard.press("Escape")
    return Path(download.value.path())


def invite(page, name, role):
    """The link that the Team page shows for a new coder."""
    open_page(page, "Team")
    fill(page, {"Name": name})
    choose(page, "Role", role)
    click(page, "Invite")
    expect(page.get_by_text(f"Send this link to {name}")).to_be_visible()
    return page.locator("code").filter(has_text="/join/").inner_text()


def saved(page):
    expect(page.get_by_test_id("save-state")).to_have_text("Saved")


def code_by(page, count, keys_for):
    """Codes so many items with the keys that `keys_for` gives for each text. Returns the keys by text."""
    pressed, text = {}, page.get_by_test_id("item-text")
    for _ in range(count):
        expect(text).to_be_visible()
        shown = text.text_content()
        assert shown not in pressed
        pressed[shown] = keys_for(shown)
        for key in pressed[shown]:
            page.keyboard.press(key)
    saved(page)
    return pressed


def caught_up(study):
    """Waits until the model has learnt from every label, after which no page redraws by itself."""
    asked = codebook.current(study).asked
    wait_until(lambda: all(predictions.is_current(study, variable) for variable in asked))
