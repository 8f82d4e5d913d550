"""Time and memory of the import and export commands, beside plain pandas doing the least it could.

python -m benchmarks.files [--rows 100000 1000000] [--formats csv xlsx]
"""

import argparse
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
PANDAS = [sys.executable, "-c"]
PLAIN_IMPORT = """import pandas, sqlite3
pandas.read_csv('in.csv', dtype=str, keep_default_na=False).to_sql('items', sqlite3.connect('plain.db'), index=False)"""
PLAIN_EXPORT = """import pandas, sqlite3
pandas.read_sql('SELECT * FROM items', sqlite3.connect('plain.db')).to_csv('plain.csv', index=False)"""


def make_file(path: Path, rows: int) -> None:
    """Real tweets with their four columns, repeated under new ids that come in no order."""
    tweets = read("governor-tweets")
    ids = np.random.default_rng(1).permutation(rows) + 1_300_000_000_000_000_000
    parts = np.array_split(np.arange(rows), -(-rows // 50_000))
    write_table(
        (tweets.iloc[part % len(tweets)].assign(id=ids[part].astype(str)) for part in parts),
        path,
        verbatim=True,
    )


def measure(command: list[str], folder: str) -> dict[str, float]:
    """A whole process, its start included."""
    start, peak, cpu = time.perf_counter(), 0, 0.0
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{command} failed.")
    return {"seconds": time.perf_counter() - start, "cpu_seconds": cpu, "peak_mb": peak / 1e6}


def run(rows: int, formats: list[str], baseline: bool) -> pd.DataFrame:
    steps = {"import": [*INTERCODER, "import", "study.db", "in.csv"]}
    steps |= {
        f"export {name}": [*INTERCODER, "export", "study.db", "items", "-o", f"out.{name}"]
        for name in formats
    }
    if baseline:
        steps |= {"pandas import": [*PANDAS, PLAIN_IMPORT], "pandas export csv": [*PANDAS, PLAIN_EXPORT]}
    with tempfile.TemporaryDirectory() as folder:
        make_file(Path(folder, "in.csv"), rows)
        table = pd.DataFrame({step: measure(command, folder) for step, command in steps.items()}).T
    plain = table["seconds"].reindex("pandas " + table.index).to_numpy()
    return table.assign(rows=rows, times_pandas=table["seconds"] / plain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", default=["csv", "xlsx"])
    options = parser.parse_args()
    tables = [run(rows, options.formats, rows == options.rows[0]) for rows in options.rows]
    table = pd.concat(each.assign(times_first=each["seconds"] / tables[0]["seconds"]) for each in tables)
    print(table.round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main()
