"""Which items the learner holds in memory: all of them, or in a large study a rotating pool."""

import numpy as np

from annotator.core import codebook, items
from annotator.core.study import Study, cached_per_revision
from annotator.model.training import machine_answers
from db import training

MOST_HELD = 50_000
POOL = 25_000
STEP = 5000  # items that leave and join the pool at a time
CODED_A_STEP = 200
MOST_FROM_A_MACHINE = 5000  # items held for the sake of its answers


def is_pooled(study: Study) -> bool:
    return items.count(study) > MOST_HELD


@cached_per_revision
def held_items(study: Study) -> np.ndarray:
    """In a large study: a window on a seeded shuffle that moves on as items are coded, every item that a person
    has coded, and some of those that each machine has answered.

    Only the classifier's picks come from the pool. The random sample is drawn from the whole corpus.
    """
    every = items.every(study).to_numpy()
    if not is_pooled(study):
        return every
    coded = np.array(training.coded_by_people(study.db), dtype=int)
    start, shuffled = len(coded) // CODED_A_STEP * STEP, np.random.default_rng(study.seed).permutation(every)
    held = [shuffled.take(range(start, start + POOL), mode="wrap"), coded]
    for variable in codebook.current(study).categorical:
        for given in machine_answers.by_machine(study, variable).values():
            held.append(shuffled[np.isin(shuffled, given.index)][:MOST_FROM_A_MACHINE])
    return np.unique(np.concatenate(held))
