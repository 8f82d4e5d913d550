from contextlib import suppress

import numpy as np
import pandas as pd
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from tests.support.harness import open_page, press, settle, wait_until
from tests.support.steps import click, downloaded, tick


def test_a_lead_reads_reliability_and_compares_the_crowd(study, code, server, visitor):
    page = visitor(server.owner_link(study))
    open_page(page, "Reliability")
    expect(page.get_by_text("needs two people")).to_be_visible()
    open_page(page, "Experts and crowd")
    expect(page.get_by_text("No expert has coded")).to_be_visible()

    for name in ("Ann", "Bo"):
        code(study, name, "expert", "gbm" * 20)
    code(study, "Cy", "crowd", "bgm" * 10 + "gbm" * 9 + "gmm")
    code(study, "**LLM**", "model", "gbm" * 20)
    open_page(page, "Reliability")
    expect(page.get_by_text("Alpha is 0.652")).to_be_visible()
    settle(page)
    assert np.round(pd.read_csv(downloaded(page, "CSV"))["value"][:2], 3).tolist() == [0.652, 1]
    assert downloaded(page, "PNG").read_bytes().startswith(b"\x89PNG")

    expect(page.get_by_text("good or bad: 20 of 20 items")).to_be_visible()
    confusions = page.get_by_test_id("stDataFrame").filter(has=page.locator("th", has_text="second"))

    def second_row_opens():
        """The table is a canvas, which gives no sign of being ready for a click."""
        confusions.hover(position={"x": 50, "y": 88})
        confusions.click(position={"x": 60, "y": 88}, delay=100)
        with suppress(BrowserTimeout):
            page.get_by_text("bad or mixed: 1 of 1 items").wait_for(timeout=5000)
            return True

    wait_until(second_row_opens)

    tick(page, "Experts")
    expect(page.get_by_text("the codings can be relied on")).to_be_visible()
    press(page.get_by_text("Crowd", exact=True).and_(page.get_by_test_id("stMain").locator("p")))
    expect(page.get_by_text("Alpha is undefined. There is only one coder")).to_be_visible()

    open_page(page, "Experts and crowd")
    expect(page.get_by_text("the crowd falls short")).to_contain_text("The model **LLM** agrees")
    click(page, "Train the classifiers")
    expect(page.get_by_text("F1 for good against the experts is 1.00")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="Category", exact=True).click()
    page.get_by_role("option", name="bad").click()
    expect(page.get_by_role("button", name="Train the classifiers")).to_be_visible()
    expect(page.get_by_text("F1 for good")).to_have_count(0)
