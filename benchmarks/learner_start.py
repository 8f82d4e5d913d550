"""Seconds from the upload of 26,000 texts until a ranking rests on the encoder, with an empty cache."""

import os
import tempfile
import time
from pathlib import Path

import pandas as pd

import intercoder
from annotator.core import cache
from annotator.core.study import Study
from annotator.model.training.ranking import Ranking
from annotator.model.training.status import status
from annotator.runtime import learner_process, process
from learner.features.corpus import SAMPLE
from tests.support.datasets import read
from tests.support.harness import wait_until

SETS = ("tweets-stance", "governor-tweets", "state-of-the-union-topics", "congress-bill-topics")
COUNT, LABELS = 26_000, 100

if __name__ == "__main__":
    table = pd.concat(map(read, SETS), ignore_index=True)[:COUNT].assign(id=range(COUNT))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["INTERCODER_CACHE"] = str(Path(folder, "cache"))
        with intercoder.create(path := Path(folder, "study.db")) as new:
            new.add_items(table[["id", "text"]])
            new.add_codings(
                table[:LABELS].assign(item_id=table["id"], coder="Ann")[["item_id", "coder", "label"]]
            )
        with Study.open(path) as study:
            started, child, ranking = time.perf_counter(), learner_process.start(study), Ranking(study).path
            try:
                wait_until(ranking.exists, 300)
                print(f"A ranking from words alone: {time.perf_counter() - started:.0f} s")
                wait_until(lambda: status(study).read >= SAMPLE / COUNT, 300)
                before = cache.written(ranking)
                wait_until(lambda: cache.written(ranking) != before, 300)
                print(f"A ranking with the encoder: {time.perf_counter() - started:.0f} s")
            finally:
                process.stop(child)
