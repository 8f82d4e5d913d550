"""The classifiers that learn from a whole `Target`, as scikit-learn estimators.

They stand apart so that a study's learner need not load scikit-learn, which takes a third of its memory.
"""

from typing import TYPE_CHECKING, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from learner.classifiers.default import DefaultScorer
from learner.features.corpus import Corpus
from learner.task import Target


class TargetEstimator(ClassifierMixin, BaseEstimator):
    if TYPE_CHECKING:

        def fit_target(self, corpus: Corpus, target: Target) -> Self: ...

        def scores(self, corpus: Corpus) -> np.ndarray: ...

    def fit(self, corpus: Corpus, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        labels, names = np.asarray(y)[:, None] == self.classes_, [str(name) for name in self.classes_]
        return self.fit_target(corpus, Target(np.arange(len(corpus)), labels, descriptions=names))

    def predict_proba(self, corpus: Corpus) -> np.ndarray:
        """Not calibrated: `learner.cycle.fit` does that, for these classifiers as for the others."""
        return softmax(self.scores(corpus), axis=1)

    def predict(self, corpus: Corpus) -> np.ndarray:
        return self.classes_[self.scores(corpus).argmax(axis=1)]


class DefaultClassifier(DefaultScorer, TargetEstimator):
    pass
