"""Time and memory of the import and export commands, beside those of release 0.1.0 if its checkout is named.

python -m benchmarks.files [--rows 100000] [--runs 3] [--release FOLDER]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from annotator.files.writing import write_table
from tests.support.datasets import read

INTERCODER = [sys.executable, "-m", "intercoder.cli"]
RELEASE = [sys.executable, "-c", "from annotator.cli import main; main()"]
CHECKOUT = Path(__file__).parents[1]
STEPS = {
    "import": "import study.db items.csv",
    "import-codings": "import-codings study.db codings.csv",
    "items to CSV": "export study.db items -o out.csv",
    "items to Excel": "export study.db items -o out.xlsx",
    "codings to CSV": "export study.db codings -o out.csv",
    "labels to Stata": "export study.db labels -o out.dta",
}


def make_items(path: Path, rows: int) -> None:
    """Real tweets with their four columns, repeated under new ids that come in no order."""
    tweets, ids = read("governor-tweets"), np.random.default_rng(1).permutation(rows).astype(str)
    parts = np.array_split(np.arange(rows), -(-rows // 50_000))
    pieces = (tweets.iloc[part % len(tweets)].assign(id=np.char.add("u", ids[part])) for part in parts)
    write_table(pieces, path, verbatim=True)


def coding_rows(count: int, coders: int = 5_000) -> pd.DataFrame:
    """Made-up answers in no order, by ten different coders for each item."""
    chance, place = np.random.default_rng(1), np.arange(count)
    who = (chance.integers(coders, size=count // 10 + 1)[place // 10] + place % 10 * 7) % coders
    rows = {
        "item_id": np.char.add("u", (place // 10).astype(str)),
        "coder": np.char.add("worker ", who.astype(str)),
        "label": chance.choice(["negative", "neutral", "positive"], count),
    }
    return pd.DataFrame(rows).sample(frac=1, random_state=1)


def measure(command: list[str], folder: Path | str, checkout: Path = CHECKOUT) -> dict[str, float]:
    """A whole process, its start included."""
    start, peak, cpu = time.perf_counter(), 0, 0.0
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    process = psutil.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{command} failed.")
    return {"seconds": time.perf_counter() - start, "cpu_seconds": cpu, "peak_mb": peak / 1e6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="As many items, and as many codings.")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--steps", nargs="+", default=list(STEPS))
    parser.add_argument("--release", type=Path)
    options = parser.parse_args()
    versions = {"now": (INTERCODER, CHECKOUT)} | (
        {"0.1.0": (RELEASE, options.release)} if options.release else {}
    )
    results = []
    with tempfile.TemporaryDirectory() as folder:
        make_items(Path(folder, "items.csv"), options.rows)
        coding_rows(options.rows, coders=100).to_csv(Path(folder, "codings.csv"), index=False)
        for _ in range(options.runs):
            for version, (program, checkout) in versions.items():
                for step in options.steps:
                    found = measure([*program, *STEPS[step].split()], folder, checkout)
                    results.append({"step": step, "version": version, **found})
                Path(folder, "study.db").unlink()
    print(
        pd.DataFrame(results).groupby(["step", "version"], sort=False).median().unstack().round(2).to_string()
    )


if __name__ == "__main__":
    main()
