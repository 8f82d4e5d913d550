"""Whether to keep coding: the learning curve, and what more labels would bring."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annotator.common.progress import Progress, quiet
from annotator.core import codings
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.evaluation.scored_items import scored_items
from annotator.model.training.settings import ClassifierSettings

if TYPE_CHECKING:
    from learner.stopping import Forecast

VERDICTS = {
    "keep coding": "Keep coding.",
    "stop": "More labels will add little to the classifier.",
    "too early": "Too early to say.",
}


@dataclass(frozen=True, eq=False)
class LearningCurve:
    curve: pd.DataFrame  # as `learner.stopping.learning_curve`
    forecast: "Forecast"
    caveats: list[str]
    labels: int

    @property
    def advice(self) -> str:
        return f"{VERDICTS[self.forecast.verdict]} {self.forecast.reason}"


def learning_curve(study: Study, variable: Variable, progress: Progress = quiet) -> LearningCurve:
    """Always of the default classifier, for which the forecast was checked and whose many refits are quick."""
    from annotator.model.evaluation.task import task
    from learner import stopping
    from learner.task import Recipe

    on = scored_items(study, variable)
    held, target = task(study, variable, True, progress)
    target = target.subset(coding_order(study, variable, held.items[target.rows]))
    weights = pd.Series(on.weights, on.items).reindex(held.items[target.rows], fill_value=0).to_numpy()
    curve = stopping.learning_curve(held.corpus, target, Recipe(), study.seed, weights, progress)
    forecast = stopping.forecast(held.corpus, target, Recipe(), study.seed)
    caveats = [held.problem]
    if forecast.scarce:
        scarce = ", ".join(variable.names[column] for column in forecast.scarce)
        caveats.append(
            f"The forecast knows little about categories with under {stopping.SCARCE} labels: {scarce}."
        )
    if forecast.verdict == "stop":
        caveats.append("Coding more of the random sample still narrows the intervals of your findings.")
    if study.load(ClassifierSettings).classifier != "default":
        caveats.append(
            "The curve and the forecast are those of the default classifier, not of the study's classifier."
        )
    return LearningCurve(curve, forecast, list(filter(None, caveats)), len(target.rows))


def coding_order(study: Study, variable: Variable, labelled: pd.Index) -> np.ndarray:
    """Positions in `labelled`, in the order in which the items were first coded.

    Imported ones are shuffled among themselves: a file sorted by category would fake a steep curve.
    """
    first = codings.latest_answers(study, variable).drop_duplicates("item")
    first = first[first["item"].isin(labelled)]
    order, imported = first["item"].to_numpy(copy=True), (first["draw"] == "imported").to_numpy()
    order[imported] = np.random.default_rng(study.seed).permutation(np.sort(order[imported]))
    return labelled.get_indexer(order)
