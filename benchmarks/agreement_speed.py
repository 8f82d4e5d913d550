"""Time and memory of alpha at 100,000 items, and the two agreement pages and commands, small and large."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from itertools import product
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page

from annotator.analysis.agreement import reliability
from annotator.core import codebook
from annotator.core.study import Study
from benchmarks.coder_studies import public_study, study_of
from learner.agreement.coefficients import estimate
from learner.agreement.ratings import encode
from tests.support.harness import INTERCODER, Server, chromium, settle, turn_to

ITEMS, CODERS, EXPERTS = 100_000, 500, 20
VISITS = ("first visit", "after a change", "unchanged")
# From a click until the page's run has ended and each of its charts and tables is on screen.
STOPWATCH = """const app = document.querySelector("[data-testid=stApp]");
const missing = `[data-stale=true], [data-testid=stSkeleton],
  [data-testid=stVegaLiteChart]:not(:has(.marks)), [data-testid=stDataFrame]:not(:has(canvas))`;
addEventListener("click", (click) => {
  let started = false;
  window.drawn = 0;
  const look = () => {
    const running = app.dataset.testScriptState !== "notRunning";
    started ||= running;
    if (started && !running && !app.querySelector(missing)) window.drawn = performance.now() - click.timeStamp;
    else setTimeout(look, 10);
  };
  look();
}, true)"""


def made_up(per_item: int, categories: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    item = np.arange(ITEMS).repeat(per_item)
    coder = (rng.integers(CODERS, size=(ITEMS, 1)) + np.arange(per_item) * 7).ravel() % CODERS
    label = np.where(rng.random(len(item)) < 0.7, item % categories, rng.integers(categories, size=len(item)))
    table = pd.DataFrame({"item": item, "coder": coder, "label": label}).astype({"coder": str, "label": str})
    return table.assign(role=np.where(coder < EXPERTS, "expert", "crowd"))


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def megabytes(run: Callable[[], object]) -> float:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def alpha_alone(per_item: int, categories: int) -> None:
    table = made_up(per_item, categories)
    counts = encode(table).counts().toarray()
    runs = {
        "with interval, from the long table": lambda: estimate(encode(table), ["alpha_nominal"]),
        "package, no interval, from counts": lambda: krippendorff.alpha(
            value_counts=counts, level_of_measurement="nominal"
        ),
    }
    times = [min(seconds(run) for _ in range(2)) for run in runs.values()]
    for (name, run), took in zip(runs.items(), times, strict=True):
        print(
            f"{per_item} codings an item, {categories} categories, {name}: "
            f"{took:.2f} s ({took / times[1]:.1f}x), {megabytes(run):.0f} MB"
        )


def alpha_of_sets(items: int) -> None:
    rng = np.random.default_rng(0)
    chosen = (rng.random((items, 1, 20)) < 0.2) ^ (rng.random((items, 2, 20)) < 0.05)
    labels = [tuple(np.flatnonzero(row).tolist()) for row in chosen.reshape(-1, 20)]
    table = pd.DataFrame(
        {"item": np.arange(items).repeat(2), "coder": np.tile([0, 1], items), "label": labels}
    )
    ratings = encode(table, multi=True)
    masi, nominal = (
        seconds(lambda name=name: estimate(ratings, [name])) for name in ("alpha_masi", "alpha_nominal")
    )
    print(
        f"{len(ratings.member):,} distinct sets: MASI {masi:.2f} s ({masi / nominal:.1f}x), nominal {nominal:.2f} s"
    )


def alpha_from_file(path: Path) -> None:
    def run() -> None:
        with Study.open(path) as study:
            reliability.alpha(study, codebook.variable(study))

    print(f"{path.name}, alpha with interval, from the file: {seconds(run):.2f} s, {megabytes(run):.0f} MB")


def drawn(page: Page, title: str) -> float:
    """Seconds by the browser's clock, since the driver looks at the page at ever longer intervals."""
    time.sleep(1)
    turn_to(page, title)
    page.wait_for_function("window.drawn")
    return page.evaluate("window.drawn") / 1000


def pages(folder: Path, studies: list[Study]) -> None:
    """From the click to the drawn page, and the server's share of that. The codebook page is the baseline."""
    with Server(folder) as server, chromium() as browser:
        process = psutil.Process(server.process.pid)
        for study in studies:
            page = browser.new_page(viewport={"width": 1280, "height": 1000})
            page.set_default_timeout(120_000)
            page.goto(server.owner_link(study))
            settle(page)
            page.evaluate(STOPWATCH)
            for title, visit in product(("Reliability", "Compare coders"), VISITS):
                baseline = drawn(page, "Codebook")
                if visit == "after a change":
                    with study.write():
                        pass
                before = sum(process.cpu_times()[:2])
                took, cpu = drawn(page, title), sum(process.cpu_times()[:2]) - before
                print(
                    f"{study.name}, {title}, {visit}: {took:.2f} s ({took / baseline:.1f}x), server CPU {cpu:.2f} s"
                )
            page.close()


def commands(study: Study) -> None:
    times = {
        name: seconds(
            lambda name=name: subprocess.run([*INTERCODER, name, study.path], check=True, capture_output=True)
        )
        for name in ("reliability", "compare", "codebook")
    }
    print(
        f"{study.name}:",
        ", ".join(f"{name} {took:.2f} s ({took / times['codebook']:.1f}x)" for name, took in times.items()),
    )


def main() -> None:
    alpha_alone(3, 5)
    alpha_alone(10, 10)
    alpha_of_sets(1100)
    alpha_of_sets(15_000)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        table = made_up(3, 5).astype({"item": str}).rename(columns={"item": "item_id"})
        texts = pd.DataFrame({"id": table["item_id"].unique()}).assign(text="Text")
        studies = [public_study("coders-media-bias", folder), study_of(folder / "large.db", texts, table)]
        for study in studies:
            alpha_from_file(study.path)
            commands(study)
        if "--no-browser" not in sys.argv:
            pages(folder, studies)


if __name__ == "__main__":
    main()
