"""Ranking a contest's classifiers, and whether the gaps between them are more than noise."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from learner.evaluation.bootstrap import resample

MEASURES = ("accuracy", "sensitivity", "specificity", "f1")


@dataclass(frozen=True)
class Criterion:
    """The score is the weighted mean of the four measures; the defaults are the delegation paper's.

    `category` is the column scored against the rest; with None, the labelled categories are averaged.
    """

    accuracy: float = 1
    sensitivity: float = 1
    specificity: float = 1
    f1: float = 0
    category: int | None = None


def standings(
    truth: np.ndarray,
    guesses: Mapping[str, np.ndarray],
    criterion: Criterion,
    weights: np.ndarray | None = None,
) -> pd.DataFrame:
    """Rows `classifier, score, low, high, behind` and the `MEASURES`, best first; ties keep their order.

    `guesses` are each classifier's predictions, as booleans like `truth`.
    All classifiers are rescored under the same Bayesian-bootstrap weights of the items. `behind` says that
    the winner beat this one in all but 2.5% of them, a share that is divided by the number of its rivals.
    """
    first, drawn = resample(
        np.hstack([truth, *guesses.values()]), np.ones(len(truth)) if weights is None else weights
    )
    mix = np.array([getattr(criterion, name) for name in MEASURES], dtype=float)
    rows, scores = [], []
    for name, guess in guesses.items():
        measures = _measures(truth[first], guess[first], criterion.category, drawn)
        score, low, high = np.tensordot(mix[mix > 0], measures[mix > 0], 1) / mix.sum()
        scores.append(score)
        rows.append(
            (name, score[0], np.quantile(low[1:], 0.025), np.quantile(high[1:], 0.975), *measures[:, 0, 0])
        )
    table = pd.DataFrame(rows, columns=["classifier", "score", "low", "high", *MEASURES])
    table = table.sort_values("score", ascending=False, kind="stable", key=lambda score: score.round(6))
    gaps = scores[table.index[0]] - np.array(scores)[table.index]
    table.insert(4, "behind", np.quantile(gaps[:, 1:], 0.025 / max(1, len(table) - 1), axis=1) > 1e-6)
    return table.reset_index(drop=True)


def _measures(truth: np.ndarray, guess: np.ndarray, category: int | None, drawn: np.ndarray) -> np.ndarray:
    """`MEASURES` x 3 x draws: as drawn, with a fraction of an extra error, and with as much of an extra hit.

    The extras give the limits, which would otherwise shrink to a point for a few perfect predictions.
    """
    if category is not None:
        truth, guess = truth[:, [category]], guess[:, [category]]

    def mean_share(hits: np.ndarray, among: np.ndarray) -> np.ndarray:
        seen = among.any(axis=0)
        if not seen.any():
            return np.full((3, len(drawn)), np.nan)
        hit, total = (drawn @ part[:, seen] for part in (hits, among))
        extra = np.random.default_rng(1).gamma(0.5 / np.sqrt(seen.sum()), 1, hit.shape)
        return np.mean([hit / total, hit / (total + extra), (hit + extra) / (total + extra)], axis=2)

    right = (truth == guess).all(axis=1, keepdims=True)
    return np.array(
        [
            mean_share(right, np.ones_like(right)),
            mean_share(truth & guess, truth),
            mean_share(~truth & ~guess, ~truth & truth.any(axis=0)),
            mean_share(2 * (truth & guess), truth.astype(int) + guess),
        ]
    )
