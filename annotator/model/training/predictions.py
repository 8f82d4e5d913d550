"""Cross-fitted probabilities for every item, cached until what they rest on changes."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import learner
from annotator.common.progress import Progress, quiet
from annotator.core import cache, items, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import pool
from annotator.model.training.settings import STILL_READING, ClassifierSettings

if TYPE_CHECKING:
    from annotator.model.training.fitted import VariableModel
    from annotator.model.training.training_corpus import TrainingCorpus


@dataclass(frozen=True, eq=False)
class Predictions:
    probabilities: pd.DataFrame  # by `item` and `variable.names`; out of fold where labelled
    shares: np.ndarray  # for `metrics.decide`
    labels: int  # how many the model learned from
    no_encoder: str  # why it ran on words alone, if that was not chosen
    shape: str  # fingerprint of the items, categories and model: while it holds they are still out of fold
    basis: str  # fingerprint of the labels too


@functools.cache
def _learner_version() -> str:
    return cache.fingerprint(
        *(path.read_bytes() for path in sorted(Path(learner.__file__).parent.rglob("*.py")))
    )


def _shape(study: Study, variable: Variable) -> str:
    ids = [category.id for category in variable.standing]
    layout = items.items_fingerprint(study), ids, variable.names, variable.kind
    return cache.fingerprint(_learner_version(), *layout, study.load(ClassifierSettings), study.seed)


def data_fingerprint(study: Study, variable: Variable) -> str:
    """Changes with anything that a classifier of this variable learns from."""
    data = items.items_fingerprint(study), variable, labels.labels_fingerprint(study, variable)
    return cache.fingerprint(_learner_version(), *data, study.load(ClassifierSettings).encoder, study.seed)


def inputs_fingerprint(study: Study, variable: Variable) -> str:
    """Changes with that data, and with the choice of classifier."""
    return cache.fingerprint(_shape(study, variable), data_fingerprint(study, variable))


def _path(study: Study, variable: Variable) -> Path:
    return cache.folder(study) / f"predictions-{variable.id}"


def latest(study: Study, variable: Variable) -> Predictions | None:
    """The newest predictions, at once; they may lack the last few labels. None until there are any.

    This is the one for pages. The server's worker keeps it fresh.
    """
    path = _path(study, variable)
    found: Predictions | None = study.cached(path, cache.written(path), lambda: cache.read(path))
    return (
        found
        if found and found.shape == _shape(study, variable) and len(labels.settled(study, variable))
        else None
    )


def is_current(study: Study, variable: Variable) -> bool:
    """Whether the newest predictions are final: made from every label, with all the texts read."""
    found = latest(study, variable)
    return bool(
        found and found.basis == inputs_fingerprint(study, variable) and found.no_encoder != STILL_READING
    )


def predictions(study: Study, variable: Variable, progress: Progress = quiet) -> Predictions:
    """Predictions from all of today's labels. Fits if it must: call it in a worker, job or command."""
    current = latest(study, variable) if is_current(study, variable) else None
    if current and not current.no_encoder:
        return current

    from annotator.model.training import training_corpus

    training_corpus.require_labels(study, variable)
    held = training_corpus.training_corpus(study, progress)
    return (
        current
        if current and current.no_encoder == held.problem
        else refresh(study, variable, held, progress)
    )


def refresh(
    study: Study, variable: Variable, held: "TrainingCorpus", progress: Progress = quiet
) -> Predictions:
    """Cross-fit on these features, and keep the result for `latest`."""
    from annotator.model.training import fitted

    shape, basis = _shape(study, variable), inputs_fingerprint(study, variable)
    if not labels.settled(study, variable).index.isin(held.items).all():
        basis = ""  # Some were coded after the pool was gathered.
    model, table = fitted.fit(study, variable, held, progress)
    if pool.is_pooled(study):
        table = _streamed(study, model, held, progress)
    found = Predictions(table, model.shares, model.labels, held.problem, shape, basis)
    cache.write(_path(study, variable), found)
    return found


def _streamed(
    study: Study, model: "VariableModel", held: "TrainingCorpus", progress: Progress
) -> pd.DataFrame:
    from annotator.model.training import encodings
    from learner.features.corpus import featurize

    every, names = items.every(study), model.variable.names
    found = np.empty((len(every), len(names)))
    for start in range(0, len(every), pool.STEP):
        progress(start / len(every), "Predicting every item")
        texts = items.texts(study, every[start : start + pool.STEP])
        corpus = featurize(texts, encodings.CachedEncodings(held.encoder, texts) if held.encoder else None)
        found[start : start + pool.STEP] = model.probabilities(corpus)
    return pd.DataFrame(found, index=every, columns=names)


def all_inputs_fingerprint(study: Study) -> str:
    return cache.fingerprint([inputs_fingerprint(study, each) for each in labels.labelled_variables(study)])
