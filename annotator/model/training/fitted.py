"""A study's classifier of one variable, for texts that the learner does not hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import training_corpus
from annotator.model.training.training_corpus import TrainingCorpus
from learner.crossfit import Fits
from learner.features.corpus import Corpus
from learner.model import Model


@dataclass(frozen=True, eq=False)
class VariableModel:
    """Can be pickled. `folds` gives each labelled text the fold whose model in `by_fold` left it out."""

    variable: Variable
    model: Model
    by_fold: dict[int, Model]
    folds: pd.Series
    shares: np.ndarray  # for `metrics.decide`

    @classmethod
    def of(cls, variable: Variable, fits: Fits) -> "VariableModel":
        folds = pd.Series(fits.fold, pd.Index(fits.corpus[fits.target.rows].texts, dtype=object))
        by_fold = {fold: fits.model(fold) for fold in folds.unique().tolist()}
        return cls(variable, fits.model(), by_fold, folds[~folds.index.duplicated()], fits.shares)

    def probabilities(self, corpus: Corpus) -> np.ndarray:
        """Texts by categories. A text that the model learned from is scored by a fit that left it out."""
        found, folds = self.model.probabilities(corpus), self.folds.reindex(corpus.texts).to_numpy()
        for fold, model in self.by_fold.items():
            if (folds == fold).any():
                found[folds == fold] = model.probabilities(corpus[folds == fold])
        return found


def fits_of(study: Study, variable: Variable, held: TrainingCorpus, quick: bool = False) -> Fits:
    target = training_corpus.labelled_target(study, variable, held)
    return Fits(held.corpus, target, training_corpus.recipe(study, quick), study.seed)
