"""The default learner against release 0.1.0's, on the stance and tone sets that have room for 1,000 labels."""

import io
from collections.abc import Iterator

import pandas as pd

from benchmarks import first_release
from benchmarks.labelled_sets import BIAS, SEEDS, cached, curve, prepared, results, table

SETS = (BIAS, "tweets-stance")
MARKS = (100, 200, 600, 1000)


def now(name: str) -> Iterator[dict]:
    return curve(*prepared(name), MARKS)


def released(name: str) -> list[dict]:
    """Its own command, which makes the same splits."""
    table(name)[["text", "label"]].to_csv(path := cached(f"{name}.csv"), index=False)
    options = "--budget", MARKS[-1], "--seeds", len(SEEDS), "--format", "csv"
    rows = pd.read_csv(io.BytesIO(first_release.run("-m", "annotator.cli", "simulate", path, *options)))
    return rows[rows["labels"].isin(MARKS)].to_dict("records")


if __name__ == "__main__":
    learners = {"many labels, 0.1.0": released, "many labels, now": now}
    runs = pd.concat(results(learner, name, rows) for learner, rows in learners.items() for name in SETS)
    scores = runs.pivot(index=["set", "labels", "seed"], columns="learner", values="macro_f1")
    scores["gain"] = scores.diff(axis=1).iloc[:, 1]
    print(scores.groupby(["set", "labels"]).mean().round(3))
    print(scores.groupby(["labels", "seed"]).mean().groupby("labels").agg(["mean", "sem"]).round(3))
