"""Predicted against coded ratios, each law predicted by a model that saw none of its provisions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.analysis.findings.documents import LAWS, Nouns, nouns
from annotator.analysis.findings.evidence import fitted_evidence
from annotator.analysis.findings.grouping import Grouping, grouped
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.common.progress import Progress, quiet
from annotator.core import cache, codebook
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import predictions
from learner.estimates.groups import Groups
from learner.estimates.ratios import correlation
from learner.evaluation.metrics import decide

FEWEST_CODED = 5


@dataclass(frozen=True, eq=False)
class LawCheck:
    """`laws` numbers the rows of the three tables, which are the coded provisions."""

    variable: Variable
    names: list[str]
    laws: Groups
    labels: np.ndarray
    probabilities: np.ndarray
    predicted: np.ndarray
    called: Nouns

    def points(self, category: str) -> pd.DataFrame:
        """law, coded, and coded_ratio, predicted_ratio and pdr among those coded provisions."""
        number = self.variable.names.index(category)
        flagged = self.predicted[:, number]
        columns = np.c_[self.labels[:, number], flagged, flagged * self.probabilities[:, number]]
        table = pd.DataFrame(self.laws.means(columns), columns=["coded_ratio", "predicted_ratio", "pdr"])
        table.insert(0, "coded", self.laws.sizes()[:, 0].astype(int))
        table.insert(0, "law", self.names)
        return table[table["coded"] >= FEWEST_CODED]

    def correlations(self, category: str) -> pd.DataFrame:
        """measure (predicted_ratio or pdr), r with the coded ratio, low, high, laws."""
        points = self.points(category)
        rows = [
            (measure, *correlation(points["coded_ratio"].to_numpy(), points[measure].to_numpy()), len(points))
            for measure in ("predicted_ratio", "pdr")
        ]
        return pd.DataFrame(rows, columns=["measure", "r", "low", "high", "laws"])

    def sentence(self, category: str) -> str:
        predicted, pdr = self.correlations(category).itertuples()
        whole, part = self.called.whole, self.called.part
        laws = f"{counted(predicted.laws, whole)} with at least {FEWEST_CODED} coded {part}s"
        if np.isnan(predicted.r):
            return (
                f"For {category}, r is undefined: it takes four {whole}s whose coded and predicted ratios vary, "
                f"and there are {laws}."
            )
        with_pdr = f", and with the PDR at r = {pdr.r:.2f} ({pdr.low:.2f} to {pdr.high:.2f})" * (
            self.called == LAWS
        )
        return (
            f"Over {laws}, the coded ratio of {category} correlates with the predicted ratio at r = {predicted.r:.2f} "
            f"(95% interval: {predicted.low:.2f} to {predicted.high:.2f}){with_pdr}. Each {part} was predicted by a "
            f"classifier that saw nothing of its {whole}."
        )


def check_laws(
    study: Study, variable_name: str, column: str, depth: int | None = None, progress: Progress = quiet
) -> LawCheck:
    """Fits five models unless nothing has changed since the last time: call it in a job or command."""
    variable, cut = codebook.variable(study, variable_name), grouped(study, Grouping(column))
    corpus = fitted_evidence(study, variable, progress).items
    model = predictions.predictions(study, variable, progress)
    path = cache.folder(study) / f"law-check-{cache.fingerprint(variable.id, column, depth)}"
    inputs = predictions.inputs_fingerprint(study, variable)
    if (cached := cache.read(path)) and cached[0] == inputs:
        return cached[1]

    from annotator.model.training import training_corpus
    from learner.crossfit import cross_fit

    held = training_corpus.training_corpus(study, progress)
    target = training_corpus.labelled_target(study, variable, held)
    laws = cut.groups[corpus.get_indexer(held.items[target.rows])]
    if len(set(laws.codes)) < 2:
        raise UserError(f"The coded items all have the same {column}; code some items of others first.")
    by_row = np.full(len(held.items), -1)
    by_row[target.rows] = laws.codes
    p = cross_fit(
        held.corpus, target, training_corpus.recipe(study), study.seed, by_row, progress, target.rows
    )
    view = variable.at_depth(depth)
    y, p, predicted = map(view.roll_up, (target.y, p, decide(p, variable.multi, model.shares)))
    found = LawCheck(view, cut.names, laws, y, p, predicted, nouns(study, column))
    cache.write(path, (inputs, found))
    return found
