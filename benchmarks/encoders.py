"""Macro-F1 on the German tuning set with words alone, the English encoder and the multilingual one."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.labelled_sets import curve, prepared, results
from learner.features.checkpoints import ENGLISH, MULTILINGUAL

ENCODERS = {"words alone": "none", "english": ENGLISH.name, "multilingual": MULTILINGUAL.name}


def curves(encoder: str, name: str) -> Iterator[dict]:
    return curve(*prepared(name, encoder), (60, 100, 200))


if __name__ == "__main__":
    runs = [
        results(title, "tweets-refugees-de", partial(curves, encoder)) for title, encoder in ENCODERS.items()
    ]
    print(pd.concat(runs).pivot_table("macro_f1", "learner", "labels", sort=False).round(3))
