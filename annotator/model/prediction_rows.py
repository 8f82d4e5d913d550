"""From probabilities to predicted labels, for the variables that each item calls for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.core.codebook import Codebook, Variable
from learner.evaluation.metrics import decide

Chances = Mapping[Variable, pd.DataFrame]
"""Items by categories, for each variable and those that it depends on; NaN where there is no prediction."""


@dataclass(frozen=True, eq=False)
class PredictionTable:
    """The predictions of some of a codebook's variables."""

    book: Codebook
    variables: Sequence[Variable]
    shares: Mapping[Variable, np.ndarray]  # for `decide`, of these variables and those that they depend on

    def predicted(self, variable: Variable, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each row's categories, and the probability of just that set, a multi-label one's being independent."""
        values = table.to_numpy()
        chosen = decide(values, variable.multi, self.shares[variable])
        return chosen, np.where(chosen, values, 1 - values if variable.multi else 1).prod(axis=1)

    def where_asked(self, variable: Variable, chances: Chances) -> pd.DataFrame:
        return chances[variable].where(self._asked(variable, chances), axis=0)

    def _asked(self, variable: Variable, chances: Chances) -> pd.Series:
        """A variable's model has seen only items that call for it, and would put any other in a category too."""
        if not (condition := self.book.condition(variable)):
            return pd.Series(True, chances[variable].index)
        predicted, _ = self.predicted(condition.parent, chances[condition.parent])
        return self._asked(condition.parent, chances) & condition.met(predicted)
