"""Several classifiers cross-fitted on the same folds, exactly as each would be as the study's model."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass
from time import thread_time
from typing import Any

import numpy as np
from joblib import cpu_count

from learner.classifiers.presets import PRESETS, make_classifier
from learner.crossfit import Fits
from learner.features.corpus import Corpus
from learner.task import Recipe, Target

# Started first, so that no core is left waiting for one of them at the end.
SLOWEST = ("bayesian-lasso", "horseshoe", "random-forest", "xgboost")
# PyTorch has one random number generator for all threads, so networks take turns.
_NETWORK = threading.Lock()


@dataclass(frozen=True, eq=False)
class Entry:
    """`probabilities` has a row for each of the target's rows, all out of fold; `seconds` are of CPU."""

    recipe: Recipe
    probabilities: np.ndarray
    shares: np.ndarray  # for `metrics.decide`
    seconds: float


def run_contest(
    corpus: Corpus,
    target: Target,
    recipes: Sequence[Recipe],
    seed: int,
    groups: Any = None,
    progress: Callable[[float, str], None] | None = None,
) -> list[Entry]:
    """An entry for each recipe, in order. `groups` has a value for each row of the corpus.

    The classifiers spend their time in compiled code, so threads use the cores without copying the corpus.
    """
    fractions, stopped = [0.0] * len(recipes), threading.Event()

    def enter(number: int) -> Entry:
        def advance(fraction: float, message: str) -> None:
            if stopped.is_set():
                raise CancelledError
            fractions[number] = fraction

        with _NETWORK if PRESETS[recipes[number].classifier].network else nullcontext():
            started = thread_time()
            fits = Fits(corpus, target, recipes[number], seed, groups)
            probabilities, shares = fits.probabilities(target.rows, advance), fits.shares
        fractions[number] = 1.0
        return Entry(recipes[number], probabilities, shares, thread_time() - started)

    for recipe in recipes:  # Threads that each import a part of scikit-learn can deadlock.
        make_classifier(recipe.classifier)
    order = sorted(range(len(recipes)), key=lambda number: recipes[number].classifier not in SLOWEST)
    with ThreadPoolExecutor(min(cpu_count(), len(SLOWEST))) as pool:
        futures = {number: pool.submit(enter, number) for number in order}
        try:
            while (waited := wait(futures.values(), 0.3, FIRST_EXCEPTION)).not_done:
                for future in waited.done:
                    future.result()  # One failure ends the contest at once.
                busy = [PRESETS[recipes[n].classifier].title for n, f in futures.items() if f.running()]
                if progress:
                    progress(float(np.mean(fractions)), f"Fitting: {', '.join(busy)}")
        finally:
            stopped.set()
    return [futures[number].result() for number in range(len(recipes))]
