"""`intercoder predict` on real tweets: texts a second, on one core and on all, and its peak memory."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil
from joblib import cpu_count

from benchmarks import large_study
from tests.support.datasets import read
from tests.support.harness import INTERCODER


def run(folder: Path, count: int, cores: int) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all its processes."""
    tweets = read("governor-tweets")["text"]
    pd.DataFrame(
        {"id": range(count), "text": tweets.take(pd.RangeIndex(count) % len(tweets)).to_numpy()}
    ).to_csv(folder / "new.csv", index=False)
    command = [*INTERCODER, "predict", folder / "study.db", folder / "new.csv", "-o", folder / "out.parquet"]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [*map(str, command), "--cores", str(cores)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        except psutil.Error:
            continue
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit("The command failed.")
    return time.perf_counter() - start, peak / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["INTERCODER_CACHE"] = str(folder / "cache")
        large_study.build(folder / "study.db", 2_000, 600).close()
        for title, encoder, count in (("default encoder", "", 12_000), ("words alone", "none", 100_000)):
            os.environ["INTERCODER_ENCODER"] = encoder
            run(folder, 10, 1)  # Encodes the study's own texts.
            overhead, _ = run(folder, 10, 1)
            for cores, texts in ((1, count), (cpu_count(), count * cpu_count())):
                seconds, megabytes = run(folder, texts, cores)
                rate = texts / (seconds - overhead) / cores
                print(
                    f"{title}, {cores} cores, {texts:,} texts: {rate:,.0f} a second a core after {overhead:.1f} s of "
                    f"start-up, {megabytes:.0f} MB; 100 million take {1e8 / rate / 3600:.0f} core-hours",
                    flush=True,
                )


if __name__ == "__main__":
    main()
