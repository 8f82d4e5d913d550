"""Any classifier fitted to any target, including those on which a classifier would refuse to fit."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.special import expit

from learner.classifiers.default import DefaultScorer
from learner.classifiers.presets import make_classifier
from learner.evaluation.metrics import decide
from learner.features.corpus import Corpus
from learner.machines import with_machines
from learner.task import Recipe, Target
from learner.threads import one_thread

FLOOR = 1e-4  # Forests and naive Bayes give probabilities of exactly 0.


class Scorer(Protocol):
    def scores(self, corpus: Corpus) -> np.ndarray:
        """Texts x categories, on the scale of log probabilities (log odds for a multi-label variable)."""


@one_thread
def train(corpus: Corpus, target: Target, recipe: Recipe, seed: int) -> Scorer:
    def make() -> Any:
        return make_classifier(recipe.classifier, recipe.options, seed)

    def one_of(y: np.ndarray) -> Scorer:
        if y.any(axis=0).sum() < 2:
            return _Shares(np.log(y.sum(axis=0) + 1 / y.shape[1]))
        return _Estimator(make().fit(corpus[target.rows], y.argmax(axis=1)), y.shape[1])

    target = target.subset(np.argsort(target.rows))  # The order of coding must not change a fit.
    if recipe.classifier == "default":
        return DefaultScorer().fit_target(corpus, target)
    if recipe.encoded:
        return make().fit_target(corpus, target)
    if target.multi:
        return _Columns([one_of(np.c_[~column, column]) for column in target.y.T])
    return one_of(target.y)


def scored(corpus: Corpus, target: Target, rows: np.ndarray, recipe: Recipe, seed: int) -> np.ndarray:
    """The scores that one fit to all the labels gives these rows."""
    return train(corpus, target, recipe, seed).scores(with_machines(corpus, target.machines)[rows])


def predicted(corpus: Corpus, target: Target, rows: np.ndarray, recipe: Recipe, seed: int) -> np.ndarray:
    """The classifier's own answers for some rows, as rows x categories: one fit, with no calibration."""
    scores = scored(corpus, target, rows, recipe, seed)
    return decide(expit(scores) if target.multi else scores, target.multi)


@dataclass(frozen=True, eq=False)
class _Shares:
    logs: np.ndarray

    def scores(self, corpus: Corpus) -> np.ndarray:
        return np.tile(self.logs, (len(corpus), 1))


@dataclass(frozen=True, eq=False)
class _Estimator:
    estimator: Any
    categories: int

    def scores(self, corpus: Corpus) -> np.ndarray:
        probabilities = np.zeros((len(corpus), self.categories))
        if len(corpus):
            probabilities[:, self.estimator.classes_] = self.estimator.predict_proba(corpus)
        return np.log(probabilities + FLOOR)


@dataclass(frozen=True, eq=False)
class _Columns:
    scorers: list[Scorer]

    def scores(self, corpus: Corpus) -> np.ndarray:
        return np.hstack([np.diff(scorer.scores(corpus), axis=1) for scorer in self.scorers])
