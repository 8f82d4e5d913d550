import importlib
import re
import shutil

from playwright.sync_api import expect

from annotator.core.study import Study
from annotator.runtime import jobs
from learner.rollcall.settings import has_torch
from tests.support.harness import open_page, settle, wait_until
from tests.support.steps import click, tab

ENDLESS = """import threading
def run(study, progress):
    progress(0.5, "Half way")
    threading.Event().wait()
"""


def test_a_long_job_tells_its_progress_and_can_be_cancelled(study, tmp_path, monkeypatch):
    (tmp_path / "endless.py").write_text(ENDLESS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    jobs.start(study, "long", importlib.import_module("endless").run)
    try:
        wait_until(lambda: jobs.status(study, "long").message != "Starting")
        assert jobs.status(study, "long").fraction == 0.5
    finally:
        jobs.cancel(study, "long")
    assert jobs.status(study, "long").state == "cancelled"


def test_votes_in_models_compared_and_a_bill_scored(congress_folder, server, visitor, tmp_path):
    page = visitor(server.owner_link(Study.create(tmp_path / "votes.db")))
    open_page(page, "Roll calls")
    page.locator("input[type=file]").first.set_input_files(
        shutil.make_archive(congress_folder, "zip", congress_folder)
    )
    click(page, "Add these votes")
    expect(page.get_by_text("90 votes: 60 passed and 30 failed.")).to_be_visible()
    expect(page.get_by_text(re.compile("a vote without a text.{1,3}1"))).to_be_visible()

    tab(page, "Compare models")
    if has_torch():
        click(page, "Convolutional LSTM")
    click(page, "Compare")
    expect(page.get_by_text("does best, with a balanced accuracy of")).to_be_visible()
    expect(page.get_by_text(re.compile(r"A balanced sample of 60 votes \(30 passed"))).to_be_visible()
    expect(page.get_by_text("Training and validation curves")).to_be_visible()

    tab(page, "Score a bill")
    page.get_by_label("Paste a bill").fill(
        "To improve the river. The Secretary shall review each grant. The plan covers **levies**. It ends."
    )
    page.get_by_label("Paste a bill").blur()
    click(page, "Score this bill")
    expect(page.get_by_test_id("stText").first).to_have_text("The plan covers **levies**.")
    chance = page.get_by_test_id("stMetricValue").first
    before = chance.inner_text()
    page.get_by_label("Base rate: % of such votes that pass", exact=True).fill("99")
    page.keyboard.press("Enter")
    expect(chance).not_to_have_text(before)
    assert float(before.strip("under %")) < min(50, float(chance.inner_text().strip("%")))
    settle(page)
