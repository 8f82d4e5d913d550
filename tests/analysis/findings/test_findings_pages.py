"""Shares, Documents, Regression, Topics and Report in Chromium, as one lead's sitting."""

import re

from playwright.sync_api import expect

from annotator.analysis.findings.topic_tables import TopicNames
from annotator.core import sample
from tests.support.harness import open_page
from tests.support.steps import caught_up, choose, click, downloaded, tab, tick


def test_from_codings_to_the_report(statutes, server, visitor):
    made = statutes(law=lambda n: f"**law** <b>{n % 6}</b>").code(range(1, 61))
    page = visitor(server.owner_link(made.study))

    open_page(page, "Shares")
    expect(page.get_by_text("There is no random sample")).to_be_visible()
    click(page, "Draw 200 items at random")
    click(page, "Take back 200 items")
    assert sample.members(made.study).empty
    click(page, "Draw 200 items at random")
    expect(page.get_by_text("The last draw added 200 items")).to_be_visible()
    made.code()
    caught_up(made.study)

    open_page(page, "Documents")
    tab(page, "Read a law")
    expect(page.get_by_test_id("provision")).to_have_count(60)
    expect(page.get_by_test_id("provision").first).to_contain_text("coders said yes")
    choose(page, "Category of interest", "must")
    expect(page.get_by_test_id("provision").first).to_contain_text("coders said no")
    assert made.variable.category_of_interest.name == "must"
    caught_up(made.study)

    open_page(page, "Shares")
    expect(page.get_by_text("shares rest on the labels of 200 randomly")).to_be_visible()
    expect(page.get_by_text(re.compile(r"About 6[45]\.\d% of the 360 items are “must”"))).to_be_visible()
    tab(page, "By group")
    expect(page.get_by_text(re.compile(r"points higher in \*\*law\*\* <b>0</b> than"))).to_be_visible()
    tick(page, "Every category by law")
    assert len(downloaded(page, "All groups, as numbers (CSV)").read_text("utf-8").splitlines()) == 1 + 2 * 6
    choose(page, "Group by", "date")
    expect(page.get_by_text(re.compile(r"the share falls by \d+\.\d+ points a year"))).to_be_visible()
    tab(page, "How many more items?")
    tick(page, "A trend over time")
    expect(page.get_by_text(re.compile(r"to know the trend to ±"))).to_be_visible()

    open_page(page, "Regression")
    choose(page, "Predictors", "law")
    expect(page.get_by_test_id("regression")).to_contain_text("law=**law** <b>5</b>−0.")
    page.keyboard.press("Escape")
    click(page, "Add to the report")

    open_page(page, "Topics")
    click(page, "Find topics")
    page.get_by_label("Its name").fill("Duties *of* firms")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("Duties *of* firms")
    assert [entry["name"] for entry in made.study.load(TopicNames).named] == ["Duties *of* firms"]

    open_page(page, "Report")
    click(page, "Write the report")
    with page.expect_download() as download:
        click(page, "Report (HTML)")
    html = download.value.path().read_text("utf-8")
    assert "Duties *of* firms" in html and "**law** &lt;b&gt;0&lt;/b&gt;" in html
    assert "Ratios of must by law" in html
    assert "Linear regression of kind=must on law" in html
