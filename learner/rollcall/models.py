"""The classifiers that predict roll calls, made comparable: each answers as if half of all bills passed."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from learner import cycle
from learner.classifiers.presets import make_classifier
from learner.features.corpus import Corpus
from learner.rollcall.sampling import at_base_rate
from learner.rollcall.settings import NETWORKS


@dataclass(frozen=True, eq=False)
class VoteModel:
    """`rate` is the pass rate that the model's own probabilities presume. `curves` has a row for each epoch
    or boosting round, with those columns of `ptcn.HISTORY` that the model records."""

    predict: Callable[[Corpus], np.ndarray]
    rate: float
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)

    def probabilities(self, corpus: Corpus) -> np.ndarray:
        """Of passing, at a base rate of one half."""
        return at_base_rate(self.predict(corpus)[:, 1], self.rate, 0.5)


def fit(name: str, corpus: Corpus, passed: np.ndarray, seed: int, alive: Callable[[], None]) -> VoteModel:
    """`alive` is called now and then, and may raise to stop the fit."""
    alive()
    if name == "default":
        target = cycle.Target(np.arange(len(passed)), np.c_[~passed, passed])
        return VoteModel(cycle.fit(corpus, target, cycle.Recipe(), seed).probabilities, passed.mean())
    estimator = make_classifier(name, {}, seed)
    if name == "majority":
        return VoteModel(estimator.fit(corpus, passed).predict_proba, passed.mean())
    # The networks and XGBoost weigh the two outcomes equally.
    if name in NETWORKS:
        return VoteModel(estimator.fit(corpus, passed, alive).predict_proba, 0.5, estimator.history_)
    if not estimator.fit(corpus, passed).learned_:
        return VoteModel(estimator.predict_proba, passed.mean())
    training_error, validation_error, loss = np.reshape(estimator.history_, (-1, 3)).T
    curves = {"training_accuracy": 1 - training_error, "validation_accuracy": 1 - validation_error}
    return VoteModel(estimator.predict_proba, 0.5, pd.DataFrame(curves | {"validation_loss": loss}))
