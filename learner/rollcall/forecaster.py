"""A model of all the votes that scores new bills, with what cross-validation measured of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logit

from learner.calibration import Calibration, calibrate
from learner.features.corpus import Corpus
from learner.rollcall import models
from learner.rollcall.evaluation import cross_validate
from learner.rollcall.sampling import at_base_rate
from learner.rollcall.splits import Split


@dataclass(frozen=True, eq=False)
class Forecaster:
    """`rate` is the pass rate of its votes, and `folds` has its scores as `Run.folds` does."""

    model: models.VoteModel
    calibration: Calibration
    rate: float
    folds: pd.DataFrame

    def log_odds(self, corpus: Corpus) -> np.ndarray:
        """Of passing, at a base rate of one half."""
        calibrated = self.calibration(_scores(self.model.probabilities(corpus), self.rate))[:, 1]
        return logit(at_base_rate(calibrated, self.rate, 0.5))


def train(
    name: str,
    corpus: Corpus,
    passed: np.ndarray,
    splits: Sequence[Split],
    seed: int,
    progress: Callable[[float, str], None],
) -> Forecaster:
    """`splits` test every vote once. One set of fits both measures the model and calibrates it."""
    share = len(splits) / (len(splits) + 1)
    run = cross_validate(name, corpus, passed, splits, seed, lambda done, what: progress(done * share, what))
    everyone, rate = np.ones(len(passed), dtype=bool), float(passed.mean())
    calibration = calibrate(_scores(run.probabilities, rate), np.c_[~passed, passed], False, everyone)
    model = models.fit(name, corpus, passed, seed, partial(progress, share, f"{name}: all votes"))
    return Forecaster(model, calibration, rate, run.folds)


def _scores(even: np.ndarray, rate: float) -> np.ndarray:
    """At the votes' own pass rate. Left to find that rate itself, the calibration would stop short of it."""
    probabilities = at_base_rate(even, 0.5, rate)
    return np.log(np.c_[1 - probabilities, probabilities])
