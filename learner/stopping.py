"""Whether more labels are worth coding: the learning curve, and the gain that its stability foretells.

A random sample is too small to show a gain of a point or two, so the forecast rests on how far the
predictions for the corpus still move. docs/methods/learner.md gives the formula and its check.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from learner.crossfit import Fits
from learner.evaluation.macro import macro_interval
from learner.evaluation.metrics import accuracy, decide, macro_f1
from learner.features.corpus import Corpus
from learner.scorer import predicted
from learner.task import Recipe, Target

AHEAD = 100  # labels
FEWEST = 60  # labels that a forecast needs
SCARCE = 5  # labels of a category
WATCHED = 2000  # texts whose predictions are compared
POINTS = 8
WORTHWHILE = 0.01
YIELD = 0.19  # The macro-F1 that a doubling of the labels brings, for each unit of instability.
LEAST_INSTABILITY = 0.08
SPREAD = 0.068
COLUMNS = ["labels", "macro_f1", "low", "high", "accuracy", "items", "stability"]


@dataclass(frozen=True)
class Forecast:
    """What 100 more labels would bring. The numbers are NaN where `verdict` is `too early`.

    verdict: `keep coding`, `stop` or `too early`; `reason` says why in one sentence.
    gain, low, high: the expected change in macro-F1, and the range that holds it 8 times in 10.
    stability: the macro-F1 of the predictions at half the labels against the present ones.
    scarce: positions of the categories with under five labels, about which the forecast knows little.
    """

    verdict: str
    reason: str
    gain: float = np.nan
    low: float = np.nan
    high: float = np.nan
    stability: float = np.nan
    scarce: tuple[int, ...] = ()


def forecast(corpus: Corpus, target: Target, recipe: Recipe, seed: int) -> Forecast:
    """The target's rows must be in the order in which they were coded."""
    count = len(target.rows)
    scarce = tuple(np.flatnonzero(target.y.sum(axis=0) < SCARCE).tolist())
    if count < FEWEST:
        return Forecast(
            "too early", f"A forecast needs {FEWEST} labels, and there are {count}.", scarce=scarce
        )
    earlier, now = (_predicted(corpus, target, size, recipe, seed) for size in (count // 2, count))
    if not len(now):
        return Forecast("stop", "Every text has a label.", scarce=scarce)
    if (now == now[0]).all():
        return Forecast("too early", "The classifier still gives every text the same answer.", scarce=scarce)
    return replace(forecast_from(macro_f1(now, earlier), count), scarce=scarce)


def forecast_from(stability: float, labels: int) -> Forecast:
    # One telling word can freeze the predictions early on, so perfect stability still promises something.
    reach = max(1 - stability, LEAST_INSTABILITY) * np.log2(1 + AHEAD / labels)
    gain, margin = float(YIELD * reach), float(SPREAD * np.sqrt(reach))
    verdict, size = ("keep coding", "about") if gain >= WORTHWHILE else ("stop", "only about")
    reason = f"{AHEAD} more labels would likely raise macro-F1 by {size} {gain:.3f}."
    return Forecast(verdict, reason, gain, gain - margin, gain + margin, stability)


def learning_curve(
    corpus: Corpus,
    target: Target,
    recipe: Recipe,
    seed: int,
    weights: np.ndarray | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> pd.DataFrame:
    """How the classifier did with only the first labels: `labels, macro_f1, low, high, accuracy, items, stability`.

    The target's rows must be in the order in which they were coded. Every point is scored out of fold on
    the same `items` random rows (NaN if there are none), with `weights` if they have one for each row.
    """
    count, random = len(target.rows), target.drawn_at_random
    sizes = np.unique(np.linspace(0, count, min(POINTS, -(-count // 20)) + 1).round().astype(int))[1:]
    truth, w = target.y[random], (np.ones(count) if weights is None else np.asarray(weights))[random]
    rows = []
    for done, size in enumerate(sizes):
        if progress:
            progress(done / len(sizes), f"Fitting the classifier to the first {size:,} labels")
        scores = (np.nan,) * 4
        if len(truth):
            fits = Fits(corpus, target.subset(slice(size)), recipe, seed)
            guess = decide(fits.probabilities(target.rows[random]), target.multi, fits.shares)
            f1 = macro_f1(truth, guess, w) if (truth != truth[:1]).any() else np.nan
            scores = (f1, *macro_interval(truth, guess, w, f1), accuracy(truth, guess, w))
        earlier, now = (_predicted(corpus, target, part, recipe, seed) for part in (size // 2, size))
        rows.append((size, *scores, len(truth), macro_f1(now, earlier)))
    return pd.DataFrame(rows, columns=COLUMNS)


def _predicted(corpus: Corpus, target: Target, size: int, recipe: Recipe, seed: int) -> np.ndarray:
    """Predictions for a fixed sample of the unlabelled texts, from the first `size` labels."""
    unlabelled = np.flatnonzero(~np.isin(corpus.text_ids, corpus.text_ids[target.rows]))
    watched = np.random.default_rng(seed).permutation(unlabelled)[:WATCHED]
    return predicted(corpus, target.subset(slice(size)), watched, recipe, seed)
