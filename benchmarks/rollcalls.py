"""Roll-call models on us-bills-rollcall: scores over seeds, with each run's time and peak memory."""

import io
import subprocess
import sys
import time
from contextlib import suppress

import click
import pandas as pd
import psutil

from tests.support.datasets import DATA

BILLS = DATA / "us-bills-rollcall" / "items.csv"


def evaluate(options: tuple[str, ...], seed: int) -> tuple[pd.DataFrame, float, float]:
    """The command's folds, its seconds from start to end, and its peak resident gigabytes."""
    command = [sys.executable, "-m", "intercoder.cli", "rollcall", "evaluate", str(BILLS), *options]
    started, peak = time.perf_counter(), 0
    child = psutil.Popen([*command, "--seed", str(seed), "--format", "csv"], stdout=subprocess.PIPE)
    while True:
        with suppress(subprocess.TimeoutExpired):
            printed = child.communicate(timeout=0.1)[0]
            break
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, child.memory_info().rss)
    if child.returncode:
        raise click.ClickException("The evaluation failed.")
    return pd.read_csv(io.BytesIO(printed)), time.perf_counter() - started, peak / 1e9


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--seeds", default="1,2,3", show_default=True)
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def main(seeds: str, options: tuple[str, ...]) -> None:
    """OPTIONS go to `intercoder rollcall evaluate`."""
    from learner.rollcall.evaluation import summarise

    runs = []
    for seed in map(int, seeds.split(",")):
        folds, seconds, peak = evaluate(options, seed)
        runs.append(summarise(folds))
        click.echo(
            f"Seed {seed}: {seconds:.0f} s, {peak:.2f} GB\n{runs[-1].round(3).to_string(index=False)}\n"
        )
    click.echo(
        f"Mean of the seeds\n{pd.concat(runs).groupby('model', sort=False).mean().round(3).to_string()}"
    )


if __name__ == "__main__":
    main()
