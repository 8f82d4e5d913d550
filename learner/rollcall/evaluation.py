"""Cross-validation of one model. All that a model tunes, it tunes inside the training votes of a fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from learner.evaluation import metrics
from learner.features.corpus import Corpus
from learner.rollcall import models
from learner.rollcall.sampling import at_base_rate
from learner.rollcall.splits import Split

SCORES = ["accuracy", "balanced_accuracy", "auc"]


@dataclass(frozen=True, eq=False)
class Run:
    """`folds`: rows `model, fold, accuracy, balanced_accuracy, auc, votes, failed`.
    `curves`: rows `model, fold, step, part, measure, value`, for models that train in steps.
    `probabilities`: of passing at a base rate of one half, out of fold; NaN for a vote never tested.
    """

    folds: pd.DataFrame
    curves: pd.DataFrame
    probabilities: np.ndarray


def cross_validate(
    name: str,
    corpus: Corpus,
    passed: np.ndarray,
    splits: Sequence[Split],
    seed: int,
    progress: Callable[[float, str], None],
) -> Run:
    probabilities, curves = np.full(len(passed), np.nan), []
    for done, split in enumerate(splits):
        alive = partial(progress, done / len(splits), f"{name}: fold {done + 1} of {len(splits)}")
        model = models.fit(name, corpus[split.training], passed[split.training], seed, alive)
        probabilities[split.test] = model.probabilities(corpus[split.test])
        curves.append(_long(model.curves).assign(model=name, fold=split.fold))
    columns = ["model", "fold", "step", "part", "measure", "value"]
    return Run(fold_scores(name, passed, probabilities, splits), pd.concat(curves)[columns], probabilities)


def fold_scores(
    name: str, passed: np.ndarray, probabilities: np.ndarray, splits: Sequence[Split]
) -> pd.DataFrame:
    """Accuracy judges the likelier outcome at the training votes' pass rate, balanced accuracy that at one
    half: each is the best rule for its score. On a balanced sample the two rules are one."""
    rows = []
    for split in splits:
        truth, even = passed[split.test], probabilities[split.test]
        likelier = at_base_rate(even, 0.5, passed[split.training].mean()) > 0.5
        scores = metrics.accuracy(truth, likelier), metrics.balanced_accuracy(truth, even > 0.5)
        rows.append((name, split.fold, *scores, metrics.auc(truth, even), len(truth), int((~truth).sum())))
    return pd.DataFrame(rows, columns=["model", "fold", *SCORES, "votes", "failed"])


def summarise(folds: pd.DataFrame) -> pd.DataFrame:
    """Rows `model, accuracy, accuracy_sd, balanced_accuracy, auc, votes`: means over the folds that have one."""
    return (
        pd.DataFrame(folds)
        .groupby("model", sort=False, as_index=False)
        .agg(
            accuracy=("accuracy", "mean"),
            accuracy_sd=("accuracy", "std"),
            balanced_accuracy=("balanced_accuracy", "mean"),
            auc=("auc", "mean"),
            votes=("votes", "sum"),
        )
    )


def _long(history: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (step, *column.split("_"), value)
        for column, values in history.items()
        for step, value in enumerate(values, start=1)
    ]
    return pd.DataFrame(rows, columns=["step", "part", "measure", "value"]).astype(
        {"step": int, "value": float}
    )
