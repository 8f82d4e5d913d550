"""The default classifier with each refinement off in turn, and the plain recipe that it grew from.

Labels are drawn at random and each score is of one fit, so that the rows differ in the classifier alone.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from benchmarks.labelled_sets import BIAS, SPEECHES, TONE, prepared, results
from learner.cycle import Recipe
from learner.evaluation.metrics import decide, macro_f1
from learner.features.corpus import Corpus
from learner.features.encoder import DEFAULT_ENCODER
from learner.scorer import predicted
from learner.simulation import held_out

SETS = (*TONE, SPEECHES)
# Two legal sets of the first tuning, with the encoder to use, for the refinements that gain nothing on the others.
LEGAL = {"court-sentence-roles": DEFAULT_ENCODER, "eu-delegation-franchino": "none"}
SEEDS = range(5)
MOST_TESTED = 1000
NO_ZERO_SHOT = "no zero-shot model"
ONE_ENCODER, PLAIN = "the first encoder alone", "the plain recipe on that encoder"
SWITCHES = {
    "no codebook": ("codebook.WORTH", 0),
    "no feedback to the codebook": ("codebook.ROUNDS", 0),
    "no view weights": ("trust.STEPS", 0),
    "no keywords": ("keywords.CHANCE", np.inf),
    "no class weights": ("default._balance", lambda target: np.ones(len(target.y))),
    "no lift": ("default.LIFT", 0),
}
read = cache(prepared)


@cache
def plain_views(corpus: Corpus) -> tuple[sparse.csr_matrix, np.ndarray]:
    counters = TfidfVectorizer(ngram_range=(1, 2)), TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))
    counts = normalize(sparse.hstack([each.fit_transform(corpus.texts) for each in counters], "csr"))
    meaning, form = map(normalize, np.hsplit(corpus.vectors().dense, [corpus.space.meaning.stop]))
    return 0.45**0.5 * counts, np.hstack([0.25**0.5 * meaning, 0.30**0.5 * form])


def plain(corpus: Corpus, train: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Class-balanced logistic regression, in the span of the labelled texts. Its intercept centres the views."""
    (counts, dense), rows = plain_views(corpus), np.r_[train, test]
    kernel = (counts[rows] @ counts[train].T).toarray() + dense[rows] @ dense[train].T
    values, vectors = np.linalg.eigh(kernel[: len(train)])
    x = kernel @ (vectors / np.sqrt(np.maximum(values, 1e-6)))
    model = LogisticRegression(C=5, class_weight="balanced").fit(x[: len(train)], y.argmax(axis=1))
    return decide(np.eye(y.shape[1])[model.predict(x[len(train) :])])


def rows(variant: str, name: str) -> Iterator[dict]:
    corpus, truth = read(name, DEFAULT_ENCODER if variant in (ONE_ENCODER, PLAIN) else LEGAL.get(name, ""))
    if variant == NO_ZERO_SHOT:
        truth = replace(truth, machines=())
    where, off = SWITCHES.get(variant, ("", None))
    with patch(f"learner.classifiers.{where}", off) if where else nullcontext():
        for seed in SEEDS:
            held = held_out(corpus.texts, seed)
            pool, test = (
                np.random.default_rng(seed).permutation(truth.rows[~held]),
                truth.rows[held][:MOST_TESTED],
            )
            for size in (100, 290, *[1000] * (name in (BIAS, SPEECHES, *LEGAL))):
                known = truth.subset(pool[:size])
                if variant == PLAIN:
                    guess = plain(corpus, known.rows, known.y, test)
                else:
                    guess = predicted(corpus, known, test, Recipe(), seed)
                yield {"seed": seed, "labels": size, "macro_f1": macro_f1(truth.y[test], guess)}


if __name__ == "__main__":
    variants: tuple[str, ...] = ("default", NO_ZERO_SHOT, ONE_ENCODER, PLAIN, *SWITCHES)
    runs = pd.concat(
        results(f"ablation, {each}", name, partial(rows, each)) for name in SETS for each in variants
    )
    table = runs.pivot_table("macro_f1", ["labels", "learner"], "set", sort=False)
    print(table.assign(mean=table.mean(axis=1)).round(3).to_string())
    variants = ("default", "no view weights", "no keywords")
    runs = pd.concat(
        results(f"ablation, {each}", name, partial(rows, each)) for name in LEGAL for each in variants
    )
    print(runs.pivot_table("macro_f1", ["labels", "learner"], "set", sort=False).round(3).to_string())
