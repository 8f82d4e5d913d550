"""The default learner against release 0.1.0's, on the stance and tone sets that have room for 1,000 labels."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.labelled_sets import BIAS, curve, prepared, released_curve, results

SETS = (BIAS, "tweets-stance")
MARKS = (100, 200, 600, 1000)


def now(name: str) -> Iterator[dict]:
    return curve(*prepared(name), MARKS)


if __name__ == "__main__":
    learners = {"many labels, 0.1.0": partial(released_curve, marks=MARKS), "many labels, now": now}
    runs = pd.concat(results(learner, name, rows) for learner, rows in learners.items() for name in SETS)
    scores = runs.pivot(index=["set", "labels", "seed"], columns="learner", values="macro_f1")
    scores["gain"] = scores.diff(axis=1).iloc[:, 1]
    print(scores.groupby(["set", "labels"]).mean().round(3))
    print(scores.groupby(["labels", "seed"]).mean().groupby("labels").agg(["mean", "sem"]).round(3))
