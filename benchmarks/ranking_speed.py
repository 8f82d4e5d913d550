"""Seconds and memory that the default learner needs to rank, beside TF-IDF with logistic regression.

The texts are real, and beyond 60,000 are halves of real ones spliced. Encodings are random numbers and
labels follow a text's longest word, since the cost depends on neither. With two categories there are also
made-up answers of the zero-shot model.
"""

import sys
import threading
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd
import psutil
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from learner.crossfit import cross_fit
from learner.cycle import Recipe, Target, rank
from learner.features.checkpoints import ENGLISH
from learner.features.corpus import featurize
from learner.selection.similar import most_similar
from learner.zero_shot import Question, ZeroShot
from tests.support.datasets import read

SETS = ("governor-tweets", "tos-unfair-en", "tos-unfair-de", "tweets-refugees-de", "court-sentence-roles")
SIZES = {26_000: 1000, 100_000: 10_000}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def corpus_of(count: int, rng: np.random.Generator) -> tuple[list[str], np.ndarray]:
    real = pd.concat([read(name)["text"] for name in SETS]).tolist()
    spliced = (a[: len(a) // 2] + b[len(b) // 2 :] for a, b in zip(real, real[1:], strict=False))
    encodings = np.resize(rng.normal(size=(997, ENGLISH.width)).astype(np.float16), (count, ENGLISH.width))
    return [*real, *spliced][:count], encodings


def measure(count: int) -> pd.DataFrame:
    rng, peak = np.random.default_rng(0), [0]

    def watch() -> None:
        while True:
            peak[0] = max(peak[0], psutil.Process().memory_info().rss)
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    texts, encodings = corpus_of(count, rng)
    corpus = featurize(texts, encodings)
    shared = {"items": count, "labels": SIZES[count], "features": seconds(corpus[:1].vectors)}
    shared["similar"] = seconds(lambda: most_similar(corpus, corpus[0], 200))
    labelled, candidates = np.split(rng.permutation(count), [SIZES[count]])
    words = np.array([zlib.crc32(max(texts[row].split(), key=len).encode()) for row in labelled])
    labels = {categories: words % categories for categories in (2, 5, 20)}
    targets = [Target(labelled, np.eye(categories, dtype=bool)[y]) for categories, y in labels.items()]
    question, scores = Question(("", ""), whole=False), rng.normal(size=(count, 2))
    rows = question.rows(corpus)
    targets[0] = replace(targets[0], machines=[ZeroShot.of(question, corpus, rows, scores[rows]).machine])
    ours = [seconds(partial(rank, corpus, [target], candidates, Recipe(), 0)) for target in targets]
    shared["cross_fit"] = seconds(lambda: cross_fit(corpus, targets[0], Recipe(), 0))
    shared["peak_gb"] = peak[0] / 1e9
    counted = TfidfVectorizer().fit_transform(texts)

    def plain(y: np.ndarray) -> None:
        LogisticRegression().fit(counted[labelled], y).predict_proba(counted)

    theirs = [seconds(partial(plain, y)) for y in labels.values()]
    return pd.DataFrame(shared | {"categories": list(labels), "rank": ours, "ratio": np.divide(ours, theirs)})


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or SIZES):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(measure, size).result().round(2).to_string(index=False))
