"""What findings about one variable rest on: labels, the sample and the model's probabilities."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import codebook, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from annotator.model.training import predictions
from annotator.model.training.predictions import Predictions
from learner.estimates.evidence import Evidence
from learner.evaluation.metrics import decide

NO_MODEL = "The model has made no predictions yet."


@dataclass(frozen=True, eq=False)
class VariableEvidence:
    """The rows of `evidence` and `predicted` are the corpus's `items`; their columns `variable.names`."""

    variable: Variable
    items: pd.Index
    evidence: Evidence
    predicted: np.ndarray | None  # the model's decisions; None without a model
    no_model: str = ""  # why there is none

    def column(self, category: str) -> int:
        variable = self.variable
        return variable.standing.index(variable.resolve([int(variable.value(category))])[0])

    def decisions(self) -> np.ndarray:
        """`predicted`, for what makes no sense without a model."""
        if self.predicted is None:
            raise UserError(self.no_model)
        return self.predicted

    def best_guess(self) -> np.ndarray:
        """The label where there is one, and the model's decision elsewhere."""
        return np.where(self.evidence.labelled[:, None], self.evidence.labels, self.decisions())


def latest_evidence(study: Study, variable: Variable) -> VariableEvidence:
    """With the newest predictions, at once. This is the one for pages."""
    return _with_parents(study, variable, lambda each: predictions.latest(study, each) or NO_MODEL)


def fitted_evidence(study: Study, variable: Variable, progress: Progress = quiet) -> VariableEvidence:
    """With predictions from all of today's labels. Fits if it must: call it in a job or command."""

    def fit(each: Variable) -> Predictions | str:
        try:
            return predictions.predictions(study, each, progress)
        except UserError as error:
            return str(error)

    return _with_parents(study, variable, fit)


def _with_parents(
    study: Study, variable: Variable, source: Callable[[Variable], Predictions | str]
) -> VariableEvidence:
    condition = codebook.current(study).condition(variable)
    return _gather(
        study, variable, source(variable), condition and _with_parents(study, condition[0], source)
    )


@cached_per_revision
def _gather(
    study: Study, variable: Variable, model: Predictions | str, parent: VariableEvidence | None
) -> VariableEvidence:
    corpus = items.corpus(study)
    if corpus.empty:
        raise UserError("The study has no items yet; import some first.")
    settled = labels.settled(study, variable).reindex(corpus)
    chosen, labelled = labels.indicators(variable, settled), settled.notna().to_numpy()
    p, predicted, no_model = np.zeros(chosen.shape), None, model if isinstance(model, str) else ""
    if isinstance(model, Predictions):
        p = model.probabilities.loc[corpus].to_numpy(dtype=float)
        predicted = decide(p, variable.multi, model.shares)
    if parent and (condition := codebook.current(study).condition(variable)):
        # An item that was not asked this question is in none of its categories, and is not open.
        asking = [parent.column(category.name) for category in condition[1]]
        labelled = labelled | corpus.isin(labels.ruled_out(study, variable))
        p = p * np.minimum(parent.evidence.probabilities[:, asking].sum(axis=1, keepdims=True), 1)
        if predicted is not None and parent.predicted is not None:
            predicted = predicted & parent.predicted[:, asking].any(axis=1, keepdims=True)
        else:
            predicted, no_model = None, no_model or parent.no_model
    inclusion = sample.inclusion_probabilities(study).to_numpy()
    sampled, early = corpus.isin(sample.members(study)), corpus.isin(sample.early(study))
    evidence = Evidence(chosen, labelled, sampled, inclusion, p, not variable.multi, early)
    return VariableEvidence(variable, corpus, evidence, predicted, no_model)
