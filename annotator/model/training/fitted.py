"""A study's model of one variable, for its own items and for new texts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.progress import Progress
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import training_corpus
from annotator.model.training.training_corpus import TrainingCorpus
from learner.crossfit import Fits
from learner.features.corpus import Corpus
from learner.model import Model


@dataclass(frozen=True, eq=False)
class VariableModel:
    """Can be pickled. `seen` has the labelled texts' out-of-fold probabilities, by text."""

    variable: Variable
    model: Model
    seen: pd.DataFrame
    shares: np.ndarray  # for `metrics.decide`
    labels: int  # how many it learned from

    def probabilities(self, corpus: Corpus) -> np.ndarray:
        """Texts by categories. A text that the model learned from is scored by a fit that left it out."""
        found = self.model.probabilities(corpus)
        rows = self.seen.index.get_indexer(corpus.texts)
        found[rows >= 0] = self.seen.to_numpy()[rows[rows >= 0]]
        return found


def fit(
    study: Study, variable: Variable, held: TrainingCorpus, progress: Progress
) -> tuple[VariableModel, pd.DataFrame]:
    """The model, and its cross-fitted probabilities for the held items."""
    target = training_corpus.labelled_target(study, variable, held)
    fits = Fits(held.corpus, target, training_corpus.recipe(study), study.seed)
    found = fits.probabilities(progress=progress)
    texts = pd.Index(held.corpus[target.rows].texts, dtype=object)
    seen = pd.DataFrame(found[target.rows], index=texts)[~texts.duplicated()]
    model = VariableModel(variable, fits.model(), seen, fits.shares, len(texts))
    return model, pd.DataFrame(found, index=held.items, columns=variable.names)
