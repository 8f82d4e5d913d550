"""The coding loop in Chromium on 26,000 real texts, from an empty cache: upload, key presses, new rankings."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import Page, expect

from annotator.core import codebook, labels
from annotator.core.study import Study
from annotator.model.training.status import status
from benchmarks import large_study
from tests.support.harness import Server, chromium, settle

TEXTS, LABELS, PRESSES = 26_000, 1_000, 200

# From the key event to the end of the frame that paints the next text.
STOPWATCH = """window.waits = [];
window.addEventListener("keydown", (event) => {
  const text = () => document.querySelector('[data-testid="item-text"]').dataset.item, before = text();
  const look = () => {
    if (!text() || text() === before) return requestAnimationFrame(look);
    const channel = new MessageChannel();
    channel.port1.onmessage = () => waits.push(performance.now() - event.timeStamp);
    channel.port2.postMessage(null);
  };
  requestAnimationFrame(look);
}, true)"""


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.01)


def press(page: Page, count: int) -> np.ndarray:
    """Milliseconds from key to next text, at ten presses a second."""
    for number in range(count):
        page.keyboard.press("123"[number % 3])
        time.sleep(0.1)
    return np.array(page.evaluate("waits.splice(0)"))


def upload(page: Page, file: Path) -> float:
    """Seconds from choosing the file to the first item, through the preview and a new codebook."""
    settle(page)
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Create the study").click()
    page.get_by_label("Categories, one a line").fill("\n".join(large_study.CATEGORIES))
    page.get_by_role("button", name="Save and start coding").click()
    page.wait_for_function("""document.querySelector('[data-testid="item-text"]')?.textContent""")
    return time.perf_counter() - start


def ranking_delay(page: Page, study: Study) -> float:
    """Seconds from a key press until a ranking that rests on its label is ready."""
    before, start = status(study).labels, time.perf_counter()
    page.keyboard.press("1")
    expect(page.get_by_test_id("save-state")).to_have_text("Saved")
    wait_until(lambda: status(study).labels == len(labels.settled(study, codebook.variable(study))))
    return time.perf_counter() - start if status(study).labels != before else np.nan


def report(when: str, waits: np.ndarray) -> None:
    middle, high = np.percentile(waits, [50, 95])
    print(f"key to next text {when}: p50 {middle:.1f} ms, p95 {high:.1f} ms ({high * 0.06:.2f} frames)")


@click.command()
@click.option(
    "--keys-only", is_flag=True, help="Stop after the first presses, and do not wait for the encoder."
)
def main(keys_only: bool) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        os.environ["INTERCODER_CACHE"] = str(folder / "cache")
        large_study.corpus(TEXTS).to_csv(file := folder / "texts.csv", index=False)
        with Server(folder) as server:
            page = browser.new_page()
            page.goto(server.owner_link())
            print(f"upload to first item: {upload(page, file):.1f} s")
            study, start = Study.open(folder / "texts.db"), time.perf_counter()
            page.evaluate(STOPWATCH)
            report("while the encoder reads", press(page, PRESSES))
            if keys_only:
                return
            wait_until(lambda: status(study).read == 1)
            print(f"encoder done after: {time.perf_counter() - start:.0f} s", status(study).no_encoder)
            large_study.code(study, LABELS - PRESSES)
            time.sleep(10)
            delays = []
            for pause in [0.3, 2.0] * 15:  # The longer pause lets cross-fitting start, and compete.
                delays.append(ranking_delay(page, study))
                time.sleep(pause)
            print(f"key to new ranking: median {np.nanmedian(delays):.2f} s, worst {np.nanmax(delays):.2f} s")
            page.evaluate("waits.splice(0)")
            report("while the model trains", press(page, PRESSES))


if __name__ == "__main__":
    main()
