"""What neighbouring text and columns of other facts add to the text."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.labelled_sets import SPEECHES, curve, prepared, results

AROUND = ("before", "after")
READINGS = {
    (SPEECHES, "text"): {},
    (SPEECHES, "neighbours"): {"context": AROUND},
    (SPEECHES, "neighbours, year and party"): {"context": AROUND, "columns": ("year", "party")},
    ("tweets-stance", "text"): {},
    ("tweets-stance", "target"): {"columns": ("group",)},
}


def rows(reading: dict, name: str) -> Iterator[dict]:
    return curve(*prepared(name, **reading), (100, 300), range(3))


if __name__ == "__main__":
    runs = [results(title, name, partial(rows, reading)) for (name, title), reading in READINGS.items()]
    print(pd.concat(runs).pivot_table("macro_f1", ["set", "learner"], "labels", sort=False).round(3))
