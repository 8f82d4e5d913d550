"""The memory of a server and all its children: with one large study as its labels grow, and with many studies."""

import itertools
import os
import random
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click
import numpy as np
import pandas as pd
import psutil

from annotator.core import codebook, codings, items
from annotator.core.study import Study
from annotator.model.training import predictions
from annotator.model.training.encodings import EncodingCache
from annotator.model.training.status import status
from benchmarks import large_study
from learner.features.encoder import load_encoder
from tests.support.clients import Deck, Tab, client
from tests.support.harness import Server, wait_until
from tests.support.kills import LEARNER, WRITER, children

PAGES = ("overview", "code", "items", "reliability", "model", "shares")


def counted_once(processes: list[psutil.Process]) -> float:
    """Megabytes, with each library counted once and not once for each process. Only Linux can tell."""
    maps = pd.DataFrame([each for process in processes for each in process.memory_maps()])
    return (
        maps["anonymous"].sum() + (maps["rss"] - maps["anonymous"]).groupby(maps["path"]).max().sum()
    ) / 1e6


def resident(processes: list[psutil.Process]) -> float:
    return sum(each.memory_info().rss for each in processes) / 1e6


class Peak:
    """The most memory that a process and its children have held together, looked at five times a second."""

    def __init__(self, process: subprocess.Popen) -> None:
        self.megabytes = 0.0
        threading.Thread(target=self._watch, args=[psutil.Process(process.pid)], daemon=True).start()

    def _watch(self, process: psutil.Process) -> None:
        while process.is_running():
            with suppress(psutil.Error):
                self.megabytes = max(self.megabytes, resident([process, *process.children(recursive=True)]))
            time.sleep(0.2)


def report(server: Server, peak: Peak, moment: str) -> None:
    every = [psutil.Process(server.process.pid), *children(server)]
    parts = {"server": every[:1], "writer": children(server, WRITER), "learners": children(server, LEARNER)}
    listed = ", ".join(f"{name} {resident(group):.0f}" for name, group in parts.items())
    once = f", {counted_once(every):.0f} with libraries counted once" if psutil.LINUX else ""
    print(f"{moment}: {len(every)} processes, {resident(every):.0f} MB ({listed}){once}", end="; ")
    print(f"peak since the last line {peak.megabytes:.0f}", flush=True)
    peak.megabytes = 0.0


def work_in(server: Server, study: Study) -> None:
    """A lead looks at the usual pages, and a coder answers."""
    with Tab(server.url, client(server.owner_link()), study=study.name) as tab:
        for page in PAGES:
            assert "exception" not in tab.open(page).kinds, server.log
    http = client(server.invite(study, "Coder", "expert"))
    deck = Deck(int(http.landed["coder"]), random.Random())
    for _ in range(3):
        deck.answer()
        assert deck.post(http, f"{server.url}/api/{study.name}/code") == 200


def caught_up(server: Server, study: Study) -> None:
    """The learner rests when nobody visits, so on a slow machine the study is visited again."""
    visited = time.monotonic()
    while not predictions.is_current(study, codebook.variable(study)):
        time.sleep(0.5)
        if time.monotonic() - visited > 600:
            work_in(server, study)
            visited = time.monotonic()
    time.sleep(3)


class Copying:
    """Stands in for the encoder in the cache: of each batch it reads one text, and gives the others that row
    with noise. The learner's memory depends on the rows' number and width, not on what they hold."""

    def __init__(self) -> None:
        self._real, self._chance = load_encoder(), np.random.default_rng(0)
        self.name = self._real.name

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        first = self._real.encode(texts[:1])
        noise = self._chance.standard_normal((len(texts) - 1, first.shape[1]), np.float32) * first.std()
        return np.vstack([first, first + noise]).astype(np.float16)


def one_large(folder: Path, texts: int, labels: int, encoded: int | None) -> None:
    study = large_study.build(folder / "large.db", texts, coded=500)
    if encoded is not None:
        EncodingCache(Copying()).encode(items.table(study)["text"].to_numpy()[encoded:])
    table = items.table(study).sample(labels, random_state=0)
    table = table.assign(item_id=table["id"], label=large_study.labels_by_rule(table["text"]), role="expert")
    with Server(folder) as server:
        peak = Peak(server.process)
        for done, until in itertools.pairwise([0, 0, labels // 5, labels // 2, labels]):
            if until:
                more = table[done:until].assign(coder="Imported")[["item_id", "coder", "role", "label"]]
                codings.add_codings(study, codebook.variable(study), more)
            work_in(server, study)
            caught_up(server, study)
            report(server, peak, f"{texts:,} texts, {until + 500:,} labels")


def many_small(folder: Path, count: int) -> None:
    studies = [large_study.build(folder / f"small-{n}.db", 2000, coded=200) for n in range(count)]
    with Server(folder) as server:
        peak = Peak(server.process)
        for study in studies:
            work_in(server, study)
        wait_until(lambda: time.sleep(0.5) or status(studies[-1]).read, 600)  # Its encoder is loaded by then.
        report(server, peak, f"{count} studies of 2,000 texts")


@click.command()
@click.option("--texts", default=100_000, help="0 leaves out the large study.")
@click.option("--labels", default=50_000)
@click.option("--studies", default=20, help="0 leaves out the many studies.")
@click.option(
    "--encoded", type=int, help="Let the encoder read only so many texts, and make up the rest's rows."
)
def main(texts: int, labels: int, studies: int, encoded: int | None) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["INTERCODER_CACHE"] = str(Path(name, "cache"))
        for folder in ("many", "large"):
            Path(name, folder).mkdir()
        if studies:
            many_small(Path(name, "many"), studies)
        if texts:
            one_large(Path(name, "large"), texts, labels, encoded)


if __name__ == "__main__":
    main()
