"""Every page of a lead, and an edit of the codebook, with many variables and with many categories."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import click
import numpy as np
import pandas as pd
from playwright.sync_api import Page

from annotator.core import codebook, codings, items, sample
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import Study
from annotator.model.training import predictions
from app import MENU
from tests.support.harness import INTERCODER, Server, chromium, drawn, link_to

SHAPES = {
    "4 variables": (4, 5),
    "40 variables": (40, 5),
    "50 categories": (1, 50),
    "500 categories": (1, 500),
}
ITEMS, CODED = 3000, 1000
CODERS = {"Ann": "expert", "Bo": "expert", "Cy": "crowd", "LLM": "model"}
COMMANDS = ("codebook", "reliability", "compare", "evaluate", "estimate")
TITLES = [screen.title for area in MENU for screen in area.screens if not screen.shown_if]
# From the last click or key to the end of the last run that it set off.
STOPWATCH = """const app = document.querySelector("[data-testid=stApp]");
for (const type of ["click", "keydown"])
  addEventListener(type, (e) => { window.began = e.timeStamp; window.took = 0; }, true);
new MutationObserver(() => {
  if (app.dataset.testScriptState === "notRunning") window.took ||= performance.now() - window.began;
}).observe(app, { attributeFilter: ["data-test-script-state"] })"""


def build(path: Path, variables: int, categories: int) -> None:
    """Two experts, a non-expert and a machine code a random third of the items. Any two agree four times in five."""
    rng = np.random.default_rng(1)
    truth = rng.integers(categories, size=(ITEMS, variables))
    texts = [
        " ".join([*(f"cue{v}x{c}" for v, c in enumerate(row)), f"word{rng.integers(999)}"]) for row in truth
    ]
    ids = [f"i{n}" for n in range(ITEMS)]
    own = tuple(Category(f"{c} Code", f"Texts about subject {c}. " * 5) for c in range(categories))
    with Study.create(path) as study:
        items.add_items(
            study,
            pd.DataFrame({"id": ids, "text": texts, "party": rng.choice(list("ABC"), ITEMS)}),
            "made up",
        )
        book = codebook.save(
            study, Codebook("", tuple(Variable(f"v{v}", categories=own) for v in range(variables)))
        )
        for column, variable in enumerate(book.asked):
            for coder, role in CODERS.items():
                given = np.where(
                    rng.random(CODED) < 0.9, truth[:CODED, column], rng.integers(categories, size=CODED)
                )
                rows = pd.DataFrame({"item_id": ids[:CODED], "label": [own[c].name for c in given]})
                codings.add_codings(study, variable, rows.assign(coder=coder, role=role))
        sample.declare(study, items.every(study)[:CODED].tolist())


def prepare(path: Path, shape: str) -> None:
    """The classifier has caught up before any clock starts."""
    if not path.exists():
        build(path, *SHAPES[shape])
    with Study.open(path) as study:
        for variable in codebook.current(study).asked:
            predictions.predictions(study, variable)


def processor_seconds(*arguments: str) -> float:
    before = os.times()
    subprocess.run([*INTERCODER, *arguments], check=True, capture_output=True)
    return (
        os.times().children_user + os.times().children_system - before.children_user - before.children_system
    )


def seconds_taken(page: Page) -> float:
    page.wait_for_function("window.took")
    drawn(page)
    return page.evaluate("window.took") / 1000


def open_screen(page: Page, title: str) -> float:
    link_to(page, title).click()
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    return seconds_taken(page)


def measure(page: Page) -> dict[str, float]:
    """The first visit to each screen, and the median of five edits."""
    drawn(page)
    page.evaluate(STOPWATCH)
    times = {title: open_screen(page, title) for title in (*TITLES[1:], TITLES[0])}
    open_screen(page, "Codebook")
    edits = []
    for _ in range(5):
        page.get_by_role("textbox", name="Category").first.fill(f"Name {time.time()}")
        page.keyboard.press("Enter")
        edits.append(seconds_taken(page))
    return times | {"an edit": float(np.median(edits))}


def page_times(folder: Path, paths: dict[str, Path]) -> dict[str, dict[str, float]]:
    """The first study's times include loading each screen's code, which a server does once."""
    found = {}
    with Server(folder) as server, chromium() as browser:
        for shape, path in paths.items():
            page = browser.new_page(viewport={"width": 1280, "height": 1000})
            page.set_default_timeout(120_000)
            with Study.open(path) as study:
                page.goto(server.owner_link(study))
            found[shape] = measure(page)
            page.close()
    return found


def command_times(paths: dict[str, Path]) -> dict[str, dict[str, float]]:
    return {
        shape: {name: processor_seconds(name, str(path)) for name in COMMANDS}
        for shape, path in paths.items()
    }


@click.command()
@click.option("--folder", type=click.Path(path_type=Path), help="Keep the studies here, and use them again.")
@click.option("--shape", "shapes", multiple=True, type=click.Choice(list(SHAPES)), default=list(SHAPES))
@click.option("--commands", is_flag=True, help="Give the commands' processor time instead.")
def main(folder: Path | None, shapes: tuple[str, ...], commands: bool) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = folder or Path(temporary)
        folder.mkdir(exist_ok=True)
        os.environ |= {"INTERCODER_CACHE": str(folder / "cache"), "INTERCODER_ENCODER": "none"}
        paths = {shape: folder / f"{shape}.db" for shape in shapes}
        for shape, path in paths.items():
            prepare(path, shape)
        found = command_times(paths) if commands else page_times(folder, paths)
        print(pd.DataFrame(found).round(2).to_string())


if __name__ == "__main__":
    main()
