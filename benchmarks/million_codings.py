"""Import and export a million codings by 5,000 coders, and import them again while a coder is at work.

python -m benchmarks.million_codings [--codings 1000000] [--steps import csv wide sav live]
"""

import argparse
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import intercoder
from annotator.core import coders
from annotator.core.study import Study
from benchmarks.files import INTERCODER, coding_rows, measure
from tests.support.clients import Deck, audit, client
from tests.support.datasets import read
from tests.support.harness import Server

STEPS = {
    "import": ["import-codings", "study.db", "codings.csv"],
    "csv": ["export", "study.db", "codings", "-o", "out.csv"],
    "parquet": ["export", "study.db", "codings", "-o", "out.parquet"],
    "labels": ["export", "study.db", "labels", "-o", "out.csv"],
    "wide": ["export", "study.db", "codings", "--wide", "-o", "out.csv"],
    "dta": ["export", "study.db", "codings", "-o", "out.dta"],
    "replication": ["export", "study.db", "replication", "-o", "out.zip"],
}
UNCODED = 2_000


def prepare(folder: Path, count: int) -> None:
    """A study of real tweets, with ten codings to come for all but the last few."""
    codings = coding_rows(count)
    codings.to_csv(folder / "codings.csv", index=False)
    tweets, size = read("governor-tweets"), count // 10 + UNCODED
    rows = tweets.iloc[np.arange(size) % len(tweets)].assign(id=[f"u{number}" for number in range(size)])
    with intercoder.create(folder / "items.db") as study:
        study.add_items(rows)
        study.add_codings(codings.head(30).assign(coder="first " + codings["coder"].head(30)))


def while_coding(folder: Path) -> dict[str, float]:
    """The import as a command, beside a server to which a coder sends an answer five times a second."""
    path = Path(shutil.copy(folder / "items.db", folder / "live.db"))
    with Server(path) as server, Study.open(path) as study:
        http = client(server.invite(study, "Ada", "expert"))
        deck, url = (
            Deck(coders.named(study, "Ada").id, random.Random(1)),
            f"{server.url}/api/{study.name}/code",
        )
        deck.post(http, url)
        start, waits, failed = time.perf_counter(), [], 0
        command = [*INTERCODER, "import-codings", "live.db", "codings.csv"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as importing:
            while importing.poll() is None:
                deck.answer()
                sent = time.perf_counter()
                failed += deck.post(http, url) != 200
                waits.append(time.perf_counter() - sent)
                time.sleep(0.2)
        seconds = time.perf_counter() - start
        if importing.returncode or not deck.acknowledged:
            raise RuntimeError("The import failed, or the coder could not code.")
        return {
            "seconds": seconds,
            "answers": len(deck.acknowledged),
            "refused": failed + len(deck.refused),
            "lost": len(audit(study, deck.acknowledged)),
            "longest_wait": max(waits),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--codings", type=int, default=1_000_000)
    parser.add_argument("--steps", nargs="*", default=["import", "csv", "labels", "wide", "live"])
    parser.add_argument(
        "--folder", type=Path, help="Keeps the files, so that a later run can use them again."
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        if not (folder / "items.db").exists():
            prepare(folder, options.codings)
        if "import" in options.steps:
            shutil.copy(folder / "items.db", folder / "study.db")
        for step in options.steps:
            found = while_coding(folder) if step == "live" else measure([*INTERCODER, *STEPS[step]], folder)
            print(step, pd.Series(found).round(1).to_dict(), flush=True)


if __name__ == "__main__":
    main()
