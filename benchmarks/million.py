"""A million items with the default encoder: import, time to the first item, every page, and memory."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import click

from annotator.core import codebook, codebook_edits
from annotator.core.study import Study
from annotator.model.training import predictions
from annotator.model.training.status import status
from benchmarks import large_study, pages
from benchmarks.memory import Peak
from tests.support.harness import INTERCODER, Server, chromium


@click.command()
@click.option("--items", default=1_000_000)
def main(items: int) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        os.environ["INTERCODER_CACHE"] = str(folder / "cache")
        large_study.corpus(items).to_csv(folder / "texts.csv", index=False)
        start = time.perf_counter()

        def reached(what: str) -> None:
            print(f"{time.perf_counter() - start:6.1f} s  {what}", flush=True)

        subprocess.run(
            [*INTERCODER, "import", folder / "study.db", folder / "texts.csv"],
            check=True,
            capture_output=True,
        )
        reached("imported")
        study = Study.open(folder / "study.db")
        codebook_edits.start(study, "label", "\n".join(large_study.CATEGORIES))
        with Server(folder) as server:
            peak = Peak(server.process)
            page = browser.new_page(viewport={"width": 1280, "height": 1200})
            page.set_default_timeout(120_000)
            page.goto(server.invite(study, "Ann", "expert"))
            page.get_by_test_id("item-text").wait_for()
            reached("first item on screen")
            large_study.code(study, 2_000, 3, 30)
            while not status(study).labels:
                time.sleep(0.2)
            reached("first ranking from labels")
            while not predictions.latest(study, codebook.variable(study)):
                time.sleep(1)
            reached("every item predicted")
            page.goto(server.owner_link(study))
            print(pages.measure(page, study).round(2).to_string())
        print(f"all processes peak at {peak.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
