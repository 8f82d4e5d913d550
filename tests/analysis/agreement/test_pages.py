from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from annotator.core import codebook
from annotator.core.codebook import Variable
from tests.support.harness import open_page, settle, wait_until
from tests.support.steps import chart_file, choose, click, tab


def click_row(page, heading, row, until):
    """A table is a canvas, which gives no sign of being ready for a click."""
    table = page.get_by_test_id("stDataFrame").filter(has=page.locator("th", has_text=heading))

    def opens():
        settle(page)
        if page.get_by_text(until).count():
            return True
        page.keyboard.press("Escape")  # A second click on a cell opens it over the table.
        with suppress(BrowserTimeout):
            table.hover(position={"x": 50, "y": 53 + 35 * row}, timeout=5000)
            table.click(position={"x": 60, "y": 53 + 35 * row}, delay=100, timeout=5000)
            page.get_by_text(until).wait_for(timeout=5000)
        return False

    wait_until(opens)


def test_a_lead_reads_reliability_and_compares_the_coders(study, code, server, visitor):
    page = visitor(server.owner_link(study))
    open_page(page, "Reliability")
    expect(page.get_by_text("needs two people")).to_be_visible()
    open_page(page, "Compare coders")
    expect(page.get_by_text("No expert has coded")).to_be_visible()

    for name in ("Ann", "Bo"):
        code(study, name, "expert", "gbm" * 20)
    code(study, "Cy", "crowd", "bgm" * 10 + "gbm" * 9 + "gmm")
    code(study, "**LLM**", "model", "gbm" * 20)
    book = codebook.current(study)
    codebook.save(
        study, replace(book, variables=(*book.variables, *(Variable(name, "number") for name in "xyz")))
    )
    open_page(page, "Reliability")
    expect(page.get_by_text("0.667 for 0 of 4 variables")).to_contain_text("lowest for tone (0.652)")
    click_row(page, "verdict", 0, "Alpha is 0.652 for tone among all coders")
    assert np.round(pd.read_csv(chart_file(page, "alpha", "csv"))["value"][:2], 3).tolist() == [0.652, 1]

    tab(page, "Confused categories")
    expect(page.get_by_text("good or bad: 20 of 20 items")).to_be_visible()
    click_row(page, "another chose", 1, "bad or mixed: 1 of 1 items")
    choose(page, "Coders", "Experts")
    expect(page.get_by_text("the codings can be relied on")).to_be_visible()
    choose(page, "Coders", "Non-experts")
    wait_until(lambda: "coders=crowd" in page.url)
    expect(page.get_by_text("Alpha is undefined for tone. There is only one coder")).to_be_visible()

    open_page(page, "Compare coders")
    expect(page.get_by_text("Non-experts fall short")).to_be_visible()
    expect(page.get_by_text("**LLM** can replace an expert")).to_be_visible()
    tab(page, "By group")
    expect(page.get_by_text("**LLM** shows no clear lean with group")).to_be_visible()
    tab(page, "Classifiers")
    click(page, "Train the classifiers")
    expect(page.get_by_text("F1 for good against the experts is 1.00")).to_be_visible()
    choose(page, "Category", "bad")
    expect(page.get_by_role("button", name="Train the classifiers")).to_be_visible()
    expect(page.get_by_text("F1 for good")).to_have_count(0)
