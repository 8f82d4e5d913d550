"""A million items with the default encoder: import, time to the first item, every page, and memory."""

import os
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import click
import psutil

from annotator.core import codebook, codebook_edits
from annotator.core.study import Study
from annotator.model.training import predictions
from annotator.model.training.status import status
from benchmarks import large_study, pages
from tests.support.harness import INTERCODER, Server, chromium


def watch_memory(server: Server, peaks: list[float]) -> None:
    """Gigabytes resident in the server and its children, each second."""
    while server.process.poll() is None:
        try:
            process = psutil.Process(server.process.pid)
            peaks.append(sum(each.memory_info().rss for each in (process, *process.children(True))) / 1e9)
        except psutil.Error:
            continue
        time.sleep(1)


@click.command()
@click.option("--items", default=1_000_000)
def main(items: int) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, memory = Path(name), []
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
            threading.Thread(target=watch_memory, args=(server, memory), daemon=True).start()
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
            print(pages.measure(page, study).round(2).to_string(na_rep=""))
        print(
            f"server and worker peak at {max(memory):.2f} GB, {max(memory) / memory[5]:.1f} times the start"
        )


if __name__ == "__main__":
    main()
