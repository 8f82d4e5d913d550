"""Every page of a lead, and a search, in Chromium: on a study of a usual size and on one of ten times that."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import pandas as pd
from playwright.sync_api import Page

from annotator.core import codebook
from annotator.core.study import About, Study
from annotator.model.training import predictions
from app import MENU
from benchmarks import large_study
from tests.support.harness import Server, chromium, drawn, turn_to

# From the click or key to the moment that Streamlit has finished the page's run.
STOPWATCH = """const app = document.querySelector("[data-testid=stApp]");
for (const type of ["click", "keydown"])
  addEventListener(type, (e) => { window.began = e.timeStamp; window.took = 0; }, true);
new MutationObserver(() => {
  if (app.dataset.testScriptState === "notRunning") window.took ||= performance.now() - window.began;
}).observe(app, { attributeFilter: ["data-test-script-state"] })"""


def timed(page: Page, act: Callable[[], None]) -> float:
    act()
    drawn(page)
    page.wait_for_function("window.took")
    seconds = page.evaluate("window.took") / 1000
    time.sleep(0.2)
    return seconds


def search(page: Page, query: str) -> None:
    page.get_by_role("textbox", name="Search the texts").fill(query)
    page.keyboard.press("Enter")
    time.sleep(0.1)


def measure(page: Page, study: Study) -> pd.Series:
    """Seconds on the first visit, right after a change to the study, so that nothing computed can be reused."""
    drawn(page)
    page.evaluate(STOPWATCH)
    titles = [s.title for area in MENU for s in area.screens if s.shown_if is None or s.shown_if(study)]
    titles = [*titles[1:], titles[0]]
    times = {}
    for title in titles:
        study.save(study.load(About))
        times[title] = timed(page, lambda title=title: turn_to(page, title))
    turn_to(page, "Items")
    for query in ("vaccine testing", '"state of" -union', "gemäß"):
        times[f"search: {query}"] = timed(page, lambda query=query: search(page, query))
    return pd.Series(times)


@click.command()
@click.option("--texts", multiple=True, default=[10_000, 100_000], help="A tenth get three codings each.")
def main(texts: tuple[int, ...]) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        os.environ |= {"INTERCODER_CACHE": str(folder / "cache"), "INTERCODER_ENCODER": "none"}
        for count in texts:
            study = large_study.build(folder / f"{count}.db", count, coded=count // 10, each=3, coders=20)
            with Server(folder) as server:
                page = browser.new_page(viewport={"width": 1280, "height": 1200})
                page.set_default_timeout(120_000)
                page.goto(server.owner_link(study))
                while not predictions.is_current(study, codebook.variable(study)):
                    time.sleep(1)
                print(f"{count:,} texts:", measure(page, study).round(2).to_dict(), flush=True)
                page.close()


if __name__ == "__main__":
    main()
