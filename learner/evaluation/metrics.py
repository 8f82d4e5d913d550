"""Scores of predictions, with 95% intervals.

`truth` and `probabilities` are n x K arrays, one column a category. `weights` are inverse inclusion
probabilities; leave them out for a simple random sample. The functions of labels take names or codes.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betainc

from learner.evaluation.macro import macro_interval
from learner.evaluation.ranking import auc as auc
from learner.evaluation.ranking import auc_interval
from learner.intervals import effective_size, weighted_share

OVERALL = ""
MOST_IN_FULL = 30  # categories; a larger confusion matrix leaves out its empty cells
LEAN, RAREST = 0.4, 0.002
COLUMNS = ["category", "statistic", "value", "low", "high", "items", "reason"]
Estimate = tuple[float, float, float]


def decide(probabilities: np.ndarray, multi: bool = False, shares: np.ndarray | None = None) -> np.ndarray:
    """Predictions as n x K booleans: the likeliest category, or with `multi` all above one half.

    Given the categories' `shares` of the corpus, a close call goes to the rarer one, which being rare is
    seldom the likeliest.
    """
    if multi:
        return (
            probabilities > 0.5
            if shares is None
            else _leaning(probabilities, shares) > _leaning(1 - probabilities, 1 - shares)
        )
    strengths = probabilities if shares is None else _leaning(probabilities, shares)
    return strengths.argmax(axis=1)[:, None] == np.arange(probabilities.shape[1])


def _leaning(probabilities: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return probabilities / (shares + RAREST) ** LEAN


def expected_shares(probabilities: np.ndarray) -> np.ndarray:
    """The `shares` for `decide`, from the probabilities of a corpus."""
    return probabilities.sum(axis=0) / max(len(probabilities), 1)


def accuracy(labels: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The share of items predicted right; for n x K arrays, right in every category."""
    truth, guess = _indicators(labels, predicted)
    return weighted_share((truth == guess).all(axis=1), _weights(weights, len(truth)))[0]


def macro_f1(labels: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The mean F1 of the categories that are labelled or predicted at least once."""
    truth, guess = _indicators(labels, predicted)
    w = _weights(weights, len(truth))
    return _mean_ratio(2 * w @ (truth & guess), w @ truth + w @ guess)


def balanced_accuracy(labels: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The mean recall of the labelled categories; NaN where only one is labelled."""
    truth, guess = _indicators(labels, predicted)
    w = _weights(weights, len(truth))
    return _mean_ratio(w @ (truth & guess), w @ truth) if truth.any(axis=0).sum() > 1 else np.nan


def scores(
    truth: np.ndarray,
    probabilities: np.ndarray,
    categories: Sequence[str],
    multi: bool = False,
    weights: ArrayLike | None = None,
    shares: np.ndarray | None = None,
) -> pd.DataFrame:
    """Tidy rows `category, statistic, value, low, high, items, reason`; an undefined value has a reason.

    The overall rows come first, with the category `OVERALL`: accuracy, no_information_rate, p_value (of
    accuracy above that rate), macro_f1 and calibration_error. Then each category against the rest:
    precision, recall, specificity, f1 and auc. `items` counts those that the statistic rests on.
    """
    truth, w = np.asarray(truth, dtype=bool), _weights(weights, len(truth))
    guess = decide(probabilities, multi, shares)
    right = weighted_share((truth == guess).all(axis=1), w)
    rate = weighted_share(_commonest(truth, w), w)
    size, empty = effective_size(w), "No item has a label yet."
    p_value = float(betainc(right[0] * size, (1 - right[0]) * size + 1, rate[0])) if right[0] != 0 else 1.0
    f1 = macro_f1(truth, guess, w) if (truth != truth[:1]).any() else np.nan
    overall = {
        "accuracy": right,
        "no_information_rate": rate,
        "p_value": (p_value, np.nan, np.nan),
        "macro_f1": (f1, *macro_interval(truth, guess, w, f1)),
        "calibration_error": (calibration_error(truth, probabilities, multi, w), np.nan, np.nan),
    }
    reason = "All items have the same label." if len(truth) else empty
    rows = [(OVERALL, name, *estimate, len(truth), reason) for name, estimate in overall.items()]
    for k, category in enumerate(categories):
        found = _against_the_rest(truth[:, k], guess[:, k], probabilities[:, k], w)
        rows += [(category, name, *e, items, why if len(truth) else empty) for name, e, items, why in found]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.assign(reason=table["reason"].where(table["value"].isna(), ""))


def confusion(
    truth: np.ndarray,
    probabilities: np.ndarray,
    categories: Sequence[str],
    multi: bool = False,
    weights: ArrayLike | None = None,
    shares: np.ndarray | None = None,
) -> pd.DataFrame:
    """Rows `category, label, predicted, items, share, low, high`; the share is among items of that label.

    With `multi`, each category has a matrix of its own between "yes" and "no"; otherwise `category` is
    `OVERALL`.
    """
    truth, guess = np.asarray(truth, dtype=bool), decide(probabilities, multi, shares)
    w = _weights(weights, len(truth))
    blocks = [(OVERALL, list(categories), truth, guess)]
    if multi:
        sides = np.array([True, False])
        blocks = [
            (name, ["yes", "no"], truth[:, [k]] == sides, guess[:, [k]] == sides)
            for k, name in enumerate(categories)
        ]
    rows = [
        (category, label, predicted, int(g[t].sum()), *weighted_share(g[t], w[t]))
        for category, names, truths, guesses in blocks
        for label, t in zip(names, truths.T, strict=True)
        for predicted, g in _predicted_for(t, names, guesses)
    ]
    return pd.DataFrame(rows, columns=["category", "label", "predicted", "items", "share", "low", "high"])


def calibration(
    happened: ArrayLike, probability: ArrayLike, weights: ArrayLike | None = None, bins: int = 10
) -> pd.DataFrame:
    """For one event, a row for each occupied bin of equal width: `predicted, observed, low, high, items,
    weight`, the last being the bin's share of all weight."""
    hit, p = np.asarray(happened, dtype=float), np.asarray(probability, dtype=float)
    w, index = _weights(weights, len(p)), np.minimum((p * bins).astype(int), bins - 1)
    members = [index == b for b in np.unique(index)]
    rows = [
        (np.average(p[m], weights=w[m]), *weighted_share(hit[m], w[m]), int(m.sum()), w[m].sum() / w.sum())
        for m in members
    ]
    return pd.DataFrame(rows, columns=["predicted", "observed", "low", "high", "items", "weight"])


def calibration_error(
    truth: np.ndarray, probabilities: np.ndarray, multi: bool = False, weights: ArrayLike | None = None
) -> float:
    """Expected calibration error over ten bins: of the likeliest category's probability, or with `multi`
    the mean over the categories."""
    if not len(truth):
        return np.nan
    truth, top = np.asarray(truth, dtype=bool), decide(probabilities)
    events = zip(truth.T, probabilities.T, strict=True) if multi else [(truth[top], probabilities[top])]
    tables = [calibration(happened, p, weights) for happened, p in events]
    return float(np.mean([t["weight"] @ (t["observed"] - t["predicted"]).abs() for t in tables]))


def _predicted_for(label: np.ndarray, names: list[str], guesses: np.ndarray) -> list[tuple[str, np.ndarray]]:
    kept = range(len(names)) if len(names) <= MOST_IN_FULL else np.flatnonzero(guesses[label].any(axis=0))
    return [(names[column], guesses[:, column]) for column in kept]


def _against_the_rest(
    truth: np.ndarray, guess: np.ndarray, probability: np.ndarray, w: np.ndarray
) -> list[tuple[str, Estimate, int, str]]:
    def among(hits: np.ndarray, rows: np.ndarray) -> tuple[Estimate, int]:
        return weighted_share(hits[rows], w[rows]), int(rows.sum())

    # F1 = 2J / (1 + J), where J = TP / (TP + FP + FN) is a plain proportion with Wilson limits.
    (j, low, high), either = among(truth & guess, truth | guess)
    f1 = (2 * j / (1 + j), 2 * low / (1 + low), 2 * high / (1 + high))
    return [
        ("precision", *among(truth, guess), "The classifier never predicts this category."),
        ("recall", *among(guess, truth), "No item is labelled with this category."),
        ("specificity", *among(~guess, ~truth), "Every item is labelled with this category."),
        ("f1", f1, either, "This category is neither labelled nor predicted."),
        ("auc", auc_interval(truth, probability, w), len(truth), "Needs items in and out of this category."),
    ]


def _commonest(truth: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Which items have the commonest answer."""
    if not len(truth):
        return np.zeros(0, dtype=bool)
    answer = np.unique(truth, axis=0, return_inverse=True)[1].ravel()
    return answer == np.bincount(answer, w).argmax()


def _indicators(labels: ArrayLike, predicted: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    truth, guess = np.asarray(labels), np.asarray(predicted)
    if truth.ndim == 2:
        return truth.astype(bool), guess.astype(bool)
    names = np.union1d(truth, guess)
    return truth[:, None] == names, guess[:, None] == names


def _weights(weights: ArrayLike | None, count: int) -> np.ndarray:
    return np.ones(count) if weights is None else np.asarray(weights, dtype=float)


def _mean_ratio(numerator: np.ndarray, denominator: np.ndarray) -> float:
    present = denominator > 0
    return float(np.mean(numerator[present] / denominator[present])) if present.any() else np.nan
