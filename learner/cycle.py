"""The learning cycle, the same for a live study and a simulation: fit a model, rank what to code next."""

from collections.abc import Sequence

import numpy as np

from learner.crossfit import Fits
from learner.features.corpus import Corpus
from learner.model import Model
from learner.scorer import scored
from learner.selection.strategies import order
from learner.task import Recipe, Target
from learner.threads import one_thread

__all__ = ["Model", "Recipe", "Target", "fit", "rank"]

RANKED = 5000
CONSIDERED = 30_000  # candidates
RANKED_FROM = 5000  # labels


def fit(corpus: Corpus, target: Target, recipe: Recipe, seed: int) -> Model:
    """A calibrated model for texts that have no label."""
    return Fits(corpus, target, recipe, seed).model()


@one_thread
def rank(
    corpus: Corpus, targets: Sequence[Target], candidates: np.ndarray, recipe: Recipe, seed: int
) -> np.ndarray:
    """Up to 5,000 of the candidate rows, best first: no text twice, and none that every target has.

    Time and memory level off: past the limits above, each ranking draws its candidates and labels anew.
    """
    chance = np.random.default_rng(seed)
    rows = chance.permutation(np.asarray(candidates, dtype=np.intp))
    ids = corpus.text_ids
    rows = rows[np.sort(np.unique(ids[rows], return_index=True)[1])]
    if targets:
        rows = rows[~np.all([np.isin(ids[rows], ids[target.rows]) for target in targets], axis=0)]
    if recipe.strategy == "random" or not len(rows):
        return rows[:RANKED]
    rows, targets = rows[:CONSIDERED], [_thinned(target, chance) for target in targets]
    scores = [scored(corpus, target, rows, recipe.quick, seed) for target in targets]
    return order(corpus, rows, targets, scores, recipe.strategy)[:RANKED]


def _thinned(target: Target, chance: np.random.Generator) -> Target:
    if len(target.rows) <= RANKED_FROM:
        return target
    return target.subset(np.sort(chance.choice(len(target.rows), RANKED_FROM, replace=False)))
