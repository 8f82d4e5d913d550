"""The memory of a server and all its children: with one large study as its labels grow, and with many studies."""

import os
import random
import tempfile
import time
from pathlib import Path

import click
import psutil

from annotator.core import codebook, codings, items
from annotator.core.study import Study
from annotator.model.training import predictions
from benchmarks import large_study
from tests.support.clients import Deck, Tab, client
from tests.support.harness import Server, wait_until
from tests.support.kills import LEARNER, WRITER, children

PAGES = ("overview", "code", "items", "reliability", "model", "shares")


def report(server: Server, moment: str) -> None:
    """RSS counts a shared library once for each process. PSS, which only Linux has, counts it once in all."""
    groups = {
        "server": [psutil.Process(server.process.pid)],
        "writer": children(server, WRITER),
        "learners": children(server, LEARNER),
    }
    sizes = {name: [each.memory_full_info() for each in group] for name, group in groups.items()}
    for kind in ("rss", "pss") if psutil.LINUX else ("rss",):
        parts = {name: sum(getattr(each, kind) for each in group) / 1e6 for name, group in sizes.items()}
        listed = ", ".join(f"{name} {size:.0f}" for name, size in parts.items())
        print(f"{moment}: {kind.upper()} {sum(parts.values()):.0f} MB ({listed})", flush=True)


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


def caught_up(study: Study, seconds: float) -> None:
    wait_until(lambda: time.sleep(0.5) or predictions.is_current(study, codebook.variable(study)), seconds)
    time.sleep(3)


def one_large(folder: Path, texts: int, labels: int) -> None:
    study = large_study.build(folder / "large.db", texts, coded=500)
    table = items.table(study).sample(labels, random_state=0)
    table = table.assign(item_id=table["id"], label=large_study.labels_by_rule(table["text"]), role="expert")
    with Server(folder) as server:
        for done, until in ((0, 0), (0, labels // 5), (labels // 5, labels)):
            if until:
                more = table[done:until].assign(coder="Imported")[["item_id", "coder", "role", "label"]]
                codings.add_codings(study, codebook.variable(study), more)
            work_in(server, study)
            caught_up(study, 3600)
            report(server, f"{texts:,} texts, {until + 500:,} labels")


def many_small(folder: Path, count: int) -> None:
    studies = [large_study.build(folder / f"small-{n}.db", 2000, coded=200) for n in range(count)]
    with Server(folder) as server:
        for study in studies:
            work_in(server, study)
        caught_up(studies[-1], 600)
        report(server, f"{count} studies of 2,000 texts, {1 + len(children(server))} processes")


@click.command()
@click.option("--texts", default=100_000, help="0 leaves out the large study.")
@click.option("--labels", default=50_000)
@click.option("--studies", default=20, help="0 leaves out the many studies.")
def main(texts: int, labels: int, studies: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ.setdefault("INTERCODER_CACHE", str(Path(name, "cache")))
        for folder in ("many", "large"):
            Path(name, folder).mkdir()
        if studies:
            many_small(Path(name, "many"), studies)
        if texts:
            one_large(Path(name, "large"), texts, labels)


if __name__ == "__main__":
    main()
