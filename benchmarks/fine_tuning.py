"""Macro-F1 at 1,000 random labels on the large stance and tone sets: `python -m benchmarks.fine_tuning [MODEL...]`.

The default classifier is scored as a study would export it. Each MODEL is fine-tuned once on the first split,
as a study's 15 fits would take hours on a CPU, and is scored alone and blended beside one fit of the default.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelled_sets import BIAS, SEEDS, prepared, results
from learner.cycle import Recipe, Target
from learner.evaluation.metrics import decide, macro_f1
from learner.features.corpus import Corpus
from learner.finetuning.classifier import NETWORK_SHARE, FineTunedClassifier
from learner.simulation import held_out, tested

SETS = ("tweets-stance", BIAS)
LABELS = 1000


def split(corpus: Corpus, truth: Target, seed: int) -> tuple[Target, Target]:
    held = held_out(corpus.texts, seed)
    return truth.subset(np.random.default_rng(seed).permutation(truth.rows[~held])[:LABELS]), truth.subset(
        held
    )


def default(name: str) -> Iterator[dict]:
    corpus, truth = prepared(name)
    for seed in SEEDS:
        yield {"rule": "as exported", **tested(corpus, *split(corpus, truth, seed), Recipe(), seed)}


def tuned(model: str, name: str) -> Iterator[dict]:
    corpus, truth = prepared(name)
    (known, test), started = split(corpus, truth, 0), time.process_time()
    fitted = FineTunedClassifier(model).fit_target(corpus, known)
    seconds = time.process_time() - started
    blended, quick = fitted.scores(corpus[test.rows]), fitted.default_.scores(corpus[test.rows])
    rules = {"default": quick, "network": blended - (1 - NETWORK_SHARE) * quick, "blended": blended}
    for rule, scores in rules.items():
        yield {"rule": rule, "macro_f1": macro_f1(test.y, decide(scores)), "seconds": seconds}


if __name__ == "__main__":
    runs = [results("1,000 random", name, default) for name in SETS]
    runs += [results(f"tuned {Path(each).name}", SETS[0], partial(tuned, each)) for each in sys.argv[1:]]
    print(pd.concat(runs).groupby(["set", "learner", "rule"], sort=False).mean().round(3).to_string())
