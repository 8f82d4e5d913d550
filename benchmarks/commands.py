"""Every command on a study of a usual size and on one of ten times that, and how long Intercoder takes to start.

A command is its Python method plus starting Python, which the row of `plan` shows. Unix only.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks import large_study
from benchmarks.memory import Peak
from tests.support.harness import CHECKOUT, INTERCODER, Server

COMMANDS = """
plan study.db
import new.db texts.csv
export study.db codings -o codings.csv
import-codings new.db codings.csv
export study.db labels -o labels.xlsx
reliability study.db
train study.db
compare study.db
evaluate study.db
estimate study.db --by group
regress study.db --outcome label=health --predictor date --fixed group
predict study.db texts.csv -o predicted.csv
report study.db -o report.html
packet make study.db "coder 0" --items 200 --out packet.html
pilot start study.db --size 30
backup study.db -o copy.db
restore study.db copy.db
"""
STARTS = 5


def cost(folder: Path, arguments: list[str]) -> str:
    """Seconds of processor time, which other programs disturb less than they do the clock, and peak memory."""
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    with (folder / "log").open("w+") as log:
        child = subprocess.Popen(
            [*INTERCODER, *arguments], cwd=folder, env=environment, stdout=log, stderr=log
        )
        peak = Peak(child)
        _, failed, used = os.wait4(child.pid, 0)
    if failed:
        return f"failed: {(folder / 'log').read_text()[-300:]}"
    return f"{used.ru_utime + used.ru_stime:.1f} s, {peak.megabytes:.0f} MB"


def prepare(folder: Path, texts: int) -> None:
    large_study.corpus(texts).to_csv(folder / "texts.csv", index=False)
    large_study.build(folder / "study.db", texts, coded=texts // 10, each=3, coders=20).close()


def import_seconds() -> float:
    code = "import time; start = time.perf_counter(); import intercoder; print(time.perf_counter() - start)"
    return float(subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, capture_output=True).stdout)


def start_seconds(folder: Path) -> float:
    start = time.perf_counter()
    with Server(folder):
        return time.perf_counter() - start


@click.command()
@click.option("--texts", multiple=True, default=[10_000, 100_000], help="A tenth get three codings each.")
@click.option("--start-up", is_flag=True, help="Time `import intercoder` and the server's start instead.")
def main(texts: tuple[int, ...], start_up: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"INTERCODER_CACHE": str(Path(name, "cache")), "INTERCODER_ENCODER": "none"}
        if start_up:
            print(f"import intercoder: {statistics.median(import_seconds() for _ in range(STARTS)):.3f} s")
            print(
                f"server listens: {statistics.median(start_seconds(Path(name)) for _ in range(STARTS)):.2f} s"
            )
            return
        for count in texts:
            (folder := Path(name, str(count))).mkdir()
            prepare(folder, count)
            for line in COMMANDS.strip().splitlines():
                print(f"{count:,} texts, {line}: {cost(folder, shlex.split(line))}", flush=True)


if __name__ == "__main__":
    main()
