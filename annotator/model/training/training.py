"""One turn of the learning cycle on a study."""

import numpy as np

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import codebook, items, rounds
from annotator.core.study import Study
from annotator.model.training import ranking, training_corpus
from annotator.model.training.predictions import Predictions, learnable, predictions
from annotator.model.training.training_corpus import TrainingCorpus
from db import demand
from learner import cycle


def rank(study: Study, held: TrainingCorpus) -> tuple[list[int], int]:
    """The items to code next, best first, and how many labelled items that rests on."""
    targets = [
        training_corpus.target(study, variable, held) for variable in codebook.current(study).categorical
    ]
    taken = [
        *demand.queued_items(study.db, rounds.current(study).id),
        *rounds.piloted(study),
        *items.exclusions(study),
    ]
    free = held.corpus.has_text & held.corpus.is_read & ~held.items.isin(taken)
    for target in targets:
        free[target.rows] = False
    recipe = training_corpus.recipe(study, quick=True)
    rows = cycle.rank(held.corpus, targets, np.flatnonzero(free), recipe, study.seed)
    return held.items[rows].tolist(), max((len(target.rows) for target in targets), default=0)


def fine_tune(study: Study, progress: Progress) -> None:
    """The learner's job for the final predictions. They go to the cache."""
    with study.reading():
        for variable in learnable(study):
            predictions(study, variable, progress)


def train(study: Study, progress: Progress = quiet) -> dict[str, Predictions]:
    """Rank, and predict every variable that has labels, as the server's learner does."""
    codebook.categorical_variable(study)
    coded = learnable(study)
    if not coded:
        raise UserError("No item has a label yet; code some items or import codings first.")
    found = {variable.name: predictions(study, variable, progress) for variable in coded}
    ranking.publish(study, rank(study, training_corpus.training_corpus(study, progress))[0])
    return found
