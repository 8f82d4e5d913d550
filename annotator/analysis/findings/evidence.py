"""What findings about one variable rest on: labels, the sample and the classifier's probabilities."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import codebook, items, labels, machines, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from annotator.core.variable_sample import VariableSample, variable_sample
from annotator.model.training import predictions
from annotator.model.training.predictions import Predictions
from learner.estimates.evidence import Evidence
from learner.evaluation.metrics import decide
from learner.regression.sharpen import from_machines

NO_MODEL = "The classifier has made no predictions yet."
NEARLY_ALL = 0.99  # A machine that has answered this share of the items cannot have favoured the sample.


@dataclass(frozen=True, eq=False)
class Applicable:
    """For each item, whether a conditional variable applies: by label, by probability and by prediction."""

    labelled: np.ndarray
    chance: np.ndarray
    predicted: np.ndarray | None


@dataclass(frozen=True, eq=False)
class VariableEvidence:
    """The rows of `evidence` and `predicted` are the corpus's `items`; their columns `variable.names`."""

    variable: Variable
    items: pd.Index
    evidence: Evidence
    sample: VariableSample
    predicted: np.ndarray | None = None  # the classifier's decisions; None without one
    no_model: str = ""  # why there is none
    machines: tuple[str, ...] = ()  # whose answers the probabilities use
    machines_left_out: tuple[str, ...] = ()  # because they answered the sample sooner than other items
    applicable: Applicable | None = None  # None if the variable is asked of every item

    def column(self, category: str) -> int:
        return self.variable.columns([self.variable.category(category).id])[0]

    def decisions(self) -> np.ndarray:
        """`predicted`, for what makes no sense without a classifier."""
        if self.predicted is None:
            raise UserError(self.no_model)
        return self.predicted

    def best_guess(self) -> np.ndarray:
        """The label where there is one, and the classifier's decision elsewhere."""
        if self.evidence.labelled.all():
            return self.evidence.labels
        return np.where(self.evidence.labelled[:, None], self.evidence.labels, self.decisions())


Source = Callable[[Variable], VariableEvidence]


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
    if items.corpus(study).empty:
        raise UserError("The study has no items yet; import some first.")
    own = _gather(study, variable, source(variable.full))
    condition = codebook.current(study).condition(variable)
    return _conditional(study, own, _with_parents(study, condition.parent, source)) if condition else own


@cached_per_revision
def _gather(study: Study, variable: Variable, model: Predictions | str) -> VariableEvidence:
    corpus, drawn = items.corpus(study), variable_sample(study, variable)
    settled = labels.settled(study, variable).reindex(corpus)
    chosen = labels.indicators(variable, settled)
    evidence = Evidence(
        chosen,
        settled.notna().to_numpy(),
        corpus.isin(drawn.members),
        drawn.chances.to_numpy(),
        np.zeros(chosen.shape),
        exclusive=not variable.multi,
        early=corpus.isin(sample.early(study)),
    )
    if isinstance(model, str):
        known = VariableEvidence(variable, corpus, evidence, drawn, no_model=model)
        return known if items.any_text(study) else _with_machines_alone(study, known)
    p = model.probabilities.loc[corpus].to_numpy(dtype=float)
    return VariableEvidence(
        variable,
        corpus,
        replace(evidence, probabilities=variable.roll_up(p)),
        drawn,
        variable.roll_up(decide(p, variable.multi, model.shares)),
        machines=getattr(model, "machines", ()),
        machines_left_out=getattr(model, "machines_left_out", ()),
    )


def _with_machines_alone(study: Study, known: VariableEvidence) -> VariableEvidence:
    """Items without texts have no classifier, but machines that have answered them all can stand in for it."""
    answers = {
        str(name): labels.indicators(known.variable, rows.set_index("item")["label"].reindex(known.items))
        for name, rows in machines.answers(study, known.variable).groupby("coder")
        if len(rows) >= NEARLY_ALL * len(known.items)
    }
    if not answers or not known.evidence.answered.any():
        return known
    p = from_machines(known.evidence, np.stack(list(answers.values()), axis=2), study.seed)
    predicted = p > 0.5 if known.variable.multi else np.arange(p.shape[1]) == p.argmax(axis=1)[:, None]
    evidence = replace(known.evidence, probabilities=p)
    return replace(known, evidence=evidence, predicted=predicted, no_model="", machines=tuple(answers))


@cached_per_revision
def _conditional(study: Study, own: VariableEvidence, parent: VariableEvidence) -> VariableEvidence:
    """An item that the variable does not apply to is in none of its categories, and is not open."""
    condition = codebook.current(study).condition(own.variable)
    assert condition is not None
    chance = condition.chance(parent.evidence.probabilities)
    evidence = replace(
        own.evidence,
        labelled=own.evidence.labelled | own.items.isin(labels.ruled_out(study, own.variable)),
        probabilities=own.evidence.probabilities * chance[:, None],
    )
    if own.predicted is None or parent.predicted is None:
        applicable = Applicable(own.evidence.labelled, np.zeros(len(chance)), None)
        evidence = replace(evidence, probabilities=np.zeros(evidence.labels.shape))
        no_model = own.no_model or parent.no_model
        return VariableEvidence(
            own.variable, own.items, evidence, own.sample, None, no_model, (), (), applicable
        )
    applies = condition.met(parent.predicted)
    return replace(
        own,
        evidence=evidence,
        predicted=own.predicted & applies[:, None],
        machines=tuple(dict.fromkeys(parent.machines + own.machines)),
        applicable=Applicable(own.evidence.labelled, chance, applies),
    )
