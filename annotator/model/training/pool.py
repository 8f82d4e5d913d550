"""Which items the learner holds in memory: all of them, or in a large study a rotating pool."""

import numpy as np
import pandas as pd

from annotator.core import codebook, items, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from annotator.model.training import machine_answers
from db import training

MOST_HELD = 50_000
POOL = 15_000
STEP = 2500  # items that leave and join the pool at a time
CODED_A_STEP = 200
MOST_LABELLED = 15_000  # items held for the sake of one variable's labels
MOST_FROM_A_MACHINE = 5000  # items held for the sake of its answers


def is_pooled(study: Study) -> bool:
    return items.count(study) > MOST_HELD


@cached_per_revision
def held_items(study: Study) -> np.ndarray:
    """In a large study: a window on a seeded shuffle that moves on as items are coded, the items that are
    `learnt_from`, and some of those that each machine has answered.

    Only the classifier's picks come from the pool. The random sample is drawn from the whole corpus.
    """
    if not is_pooled(study):
        return items.every(study).to_numpy()
    coded = training.coded_by_people(study.db)
    start = len(coded) // CODED_A_STEP * STEP
    held = [np.setdiff1d(_shuffled(study).take(range(start, start + POOL), mode="wrap"), coded)]
    for variable in codebook.current(study).categorical:
        held.append(learnt_from(study, variable))
        for given in machine_answers.by_machine(study, variable).values():
            held.append(_first(study, given.index, MOST_FROM_A_MACHINE))
    return np.unique(np.concatenate(held))


def learnt_from(study: Study, variable: Variable) -> np.ndarray:
    """The labelled items. A large study with very many keeps a random part, so that its memory levels off."""
    labelled = labels.settled(study, variable).index
    return _first(study, labelled, MOST_LABELLED) if is_pooled(study) else labelled.to_numpy()


def _first(study: Study, among: pd.Index, most: int) -> np.ndarray:
    shuffled = _shuffled(study)
    return shuffled[np.isin(shuffled, among)][:most]


def _shuffled(study: Study) -> np.ndarray:
    return np.random.default_rng(study.seed).permutation(items.every(study).to_numpy())
