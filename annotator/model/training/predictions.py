"""Cross-fitted probabilities for every item, cached until what they rest on changes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annotator.common.progress import Progress, quiet
from annotator.core import cache, items, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import hypotheses, machine_answers, pool
from annotator.model.training.classifiers import learner_version
from annotator.model.training.settings import STILL_READING, ClassifierSettings
from annotator.model.training.sources import sources_of

if TYPE_CHECKING:
    from annotator.model.training.training_corpus import TrainingCorpus
    from learner.crossfit import Fits


@dataclass(frozen=True, eq=False)
class Predictions:
    probabilities: pd.DataFrame  # by `item` and `variable.names`; out of fold where labelled
    shares: np.ndarray  # for `metrics.decide`
    labels: int  # how many the model learned from
    no_encoder: str  # why it ran on words alone, if that was not chosen
    shape: str  # fingerprint of the items, categories and model: while it holds they are still out of fold
    basis: str  # fingerprint of the labels too
    machines: tuple[str, ...] = ()  # whose answer on an item is evidence about that item
    # These answered the random sample more or less often than the rest, so they only taught the classifier.
    machines_left_out: tuple[str, ...] = ()
    stand_in: bool = False  # whether the default classifier made them while the study's is being fine-tuned
    zero_shot: bool = False  # whether the zero-shot model had a part in them


def _shape(study: Study, variable: Variable) -> str:
    ids = [category.id for category in variable.standing]
    layout = items.items_fingerprint(study), ids, variable.names, variable.kind
    return cache.fingerprint(learner_version(), *layout, study.load(ClassifierSettings), study.seed)


def data_fingerprint(study: Study, variable: Variable) -> str:
    """Changes with anything that a classifier of this variable learns from."""
    data = items.items_fingerprint(study), variable.full, labels.labels_fingerprint(study, variable.full)
    evidence = study.load(ClassifierSettings).encoder, sources_of(study), machine_answers.fingerprint(study)
    sharing = len(hypotheses.by_variable(study))  # the zero-shot model's budget
    return cache.fingerprint(learner_version(), *data, *evidence, sharing, study.seed)


def inputs_fingerprint(study: Study, variable: Variable) -> str:
    """Changes with that data, and with the choice of classifier."""
    return cache.fingerprint(_shape(study, variable.full), data_fingerprint(study, variable))


def _path(study: Study, variable: Variable) -> Path:
    return cache.folder(study) / f"predictions-{variable.id}"


def latest(study: Study, variable: Variable) -> Predictions | None:
    """The newest predictions, at once; they may lack the last few labels. None until there are any.

    This is the one for pages. The server's learner keeps it fresh.
    """
    path = _path(study, variable)
    found: Predictions | None = study.cached(path, cache.written(path), lambda: cache.read(path))
    if not (
        found and found.shape == _shape(study, variable.full) and len(labels.settled(study, variable.full))
    ):
        return None
    if variable.full is variable:
        return found
    return study.cached((path, variable.depth), found, lambda: _at_depth(found, variable))


def _at_depth(found: Predictions, view: Variable) -> Predictions:
    """The classifier learns a tree's full codes, and a broader code's probability is the sum of those under it."""
    if view.full is view:
        return found
    table = pd.DataFrame(view.roll_up(found.probabilities.to_numpy()), found.probabilities.index, view.names)
    return replace(found, probabilities=table, shares=view.roll_up(found.shares[None])[0])


def is_current(study: Study, variable: Variable) -> bool:
    """Whether the newest predictions are final: made by the study's classifier from every label and text."""
    found = latest(study, variable)
    if not found or found.stand_in or found.no_encoder == STILL_READING:
        return False
    return found.basis == inputs_fingerprint(study, variable)


def predictions(study: Study, variable: Variable, progress: Progress = quiet) -> Predictions:
    """Predictions from all of today's labels. Fits if it must: call it in the learner, a job or command."""
    current = latest(study, variable) if is_current(study, variable) else None
    if current and not current.no_encoder:
        return current

    from annotator.model.training import training_corpus

    training_corpus.require_labels(study, variable.full)
    held = training_corpus.training_corpus(study, progress)
    if current and current.no_encoder == held.problem:
        return current
    return _at_depth(refresh(study, variable.full, held, progress), variable)


def refresh(
    study: Study, variable: Variable, held: "TrainingCorpus", progress: Progress = quiet, quick: bool = False
) -> Predictions:
    """Cross-fit on these features, and keep the result for `latest`. A `quick` one fine-tunes nothing."""
    from annotator.model.training.fitted import fits_of
    from annotator.model.training.training_corpus import awaits_zero_shot
    from learner.zero_shot import NAME

    shape, basis = _shape(study, variable), inputs_fingerprint(study, variable)
    all_held = np.isin(pool.learnt_from(study, variable), held.items).all()
    if not all_held or held.machines_fingerprint != machine_answers.fingerprint(study):
        basis = ""  # Answers have come in since the corpus was gathered.
    if awaits_zero_shot(study, variable, held):
        basis = ""
    fits = fits_of(study, variable, held, quick)
    table = pd.DataFrame(fits.probabilities(progress=progress), held.items, variable.names)
    if pool.is_pooled(study):
        table = pd.concat([table, *_beyond_the_pool(study, variable, fits, held, progress)]).sort_index()
    names = [machine.name for machine in fits.target.machines]
    used = tuple(name for name in names if name not in (*fits.teachers, NAME))
    stand_in = fits.recipe.classifier != study.load(ClassifierSettings).classifier
    found = Predictions(
        table,
        fits.shares,
        len(fits.fold),
        held.problem,
        shape,
        basis,
        used,
        fits.teachers,
        stand_in,
        NAME in names,
    )
    cache.write(_path(study, variable), found)
    return found


def _beyond_the_pool(
    study: Study, variable: Variable, fits: "Fits", held: "TrainingCorpus", progress: Progress
) -> Iterator[pd.DataFrame]:
    from annotator.model.training.fitted import VariableModel
    from annotator.model.training.training_corpus import encoded
    from learner.machines import with_machines

    model, rest = VariableModel.of(variable, fits), items.every(study).difference(held.items)
    used = {machine.name: machine for machine in fits.target.machines if machine.name not in fits.teachers}
    for start in range(0, len(rest), pool.STEP):
        progress(start / len(rest), "Predicting every item")
        piece = rest[start : start + pool.STEP]
        corpus = encoded(held.sources.corpus(held.sources.table(study, piece.to_numpy())), held.encodings)
        given = machine_answers.among(study, variable, piece, corpus.has_text)
        machines = [used[answers.name].on(corpus, answers) for answers in given if answers.name in used]
        yield pd.DataFrame(model.probabilities(with_machines(corpus, machines)), piece, variable.names)


def all_inputs_fingerprint(study: Study) -> str:
    return cache.fingerprint([inputs_fingerprint(study, each) for each in learnable(study)])


def learnable(study: Study) -> list[Variable]:
    """The variables that have categories and at least one label."""
    return [variable for variable in labels.labelled_variables(study) if variable.categorical]
