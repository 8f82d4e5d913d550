"""Which items the learner holds in memory: all of them, or in a large study a rotating pool."""

import numpy as np

from annotator.core import items
from annotator.core.study import Study
from annotator.model.training.encodings import CHUNK
from db import codings

MOST_HELD = 120_000
POOL = 60 * CHUNK
STEP = 10 * CHUNK  # Whole chunks leave and join the pool, so the others' encodings stay cached.
CODED_A_STEP = 200


def is_pooled(study: Study) -> bool:
    return items.count(study) > MOST_HELD


def held_items(study: Study) -> np.ndarray:
    """In a large study: a window on a seeded shuffle that moves on as items are coded, and every coded item.

    Only the model's picks come from the pool. The random sample is drawn from the whole corpus.
    """
    every = items.every(study).to_numpy()
    if not is_pooled(study):
        return every
    coded = np.array(codings.coded_items(study.db), dtype=int)
    start = len(coded) // CODED_A_STEP * STEP
    window = (
        np.random.default_rng(study.seed).permutation(every).take(range(start, start + POOL), mode="wrap")
    )
    return np.concatenate([window, np.setdiff1d(coded, window)])
