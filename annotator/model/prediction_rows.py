"""Predictions as rows, one for each item and variable: for a study's own items and for new texts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.core import labels
from annotator.core.codebook import Codebook, Variable
from annotator.core.study import Study
from annotator.files import names
from annotator.transfer.exporting.joining import item_pieces, label_column, with_user_columns
from annotator.transfer.exporting.labels import SamplingColumns
from learner.evaluation.metrics import decide

Chances = Mapping[Variable, pd.DataFrame]
"""Items by categories, for each variable and those that it depends on; NaN where there is no prediction."""


def needed(book: Codebook, variables: Sequence[Variable]) -> list[Variable]:
    """The variables, and the earlier ones that decide whether they are asked."""
    found = list(variables)
    for variable in found:
        if (condition := book.condition(variable)) and condition[0] not in found:
            found.append(condition[0])
    return found


@dataclass(frozen=True, eq=False)
class PredictionTable:
    """The layout of the predictions of some of a codebook's variables."""

    book: Codebook
    variables: Sequence[Variable]
    shares: Mapping[Variable, np.ndarray]  # for `decide`, of all the variables `needed`

    def rows(
        self, variable: Variable, chances: Chances, items: pd.DataFrame, *details: pd.DataFrame
    ) -> pd.DataFrame:
        """Columns: id, variable, label, probability, source, `details`, p_ for each category, text, the user's."""
        table = self.where_asked(variable, chances)
        chosen, chance = self.predicted(variable, table)
        label = pd.Series(labels.from_indicators(variable, chosen), index=items.index, dtype=object)
        ours = items[["id"]].assign(
            variable=variable.name,
            label=label_column(label.where(~np.isnan(chance), None), self.variables),
            probability=chance.round(6),
            source="model",
        )
        categories = list(dict.fromkeys(name for each in self.variables for name in each.names))
        titles = names.distinct(f"p_{name}" for name in categories)
        each = table.reindex(columns=categories).set_axis(titles, axis=1).round(6)
        return with_user_columns(pd.concat([ours, *details, each, items["text"]], axis=1), items)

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
        parent, categories = condition
        wanted = [parent.standing.index(category) for category in categories]
        predicted, _ = self.predicted(parent, chances[parent])
        return self._asked(parent, chances) & predicted[:, wanted].any(axis=1)


def prediction_rows(study: Study, table: PredictionTable, probabilities: Chances) -> Iterator[pd.DataFrame]:
    """`probabilities` are cross-fitted, by `item`. An item without a text gets no prediction."""
    design = SamplingColumns(study)
    for variable in table.variables:
        coded = labels.settled(study, variable).index
        for piece in item_pieces(study):
            chances = {
                each: found.reindex(piece.index).where(piece["text"] != "", axis=0).astype(float)
                for each, found in probabilities.items()
            }
            marks = pd.DataFrame({"coded": piece.index.isin(coded).astype(int)}, piece.index)
            yield table.rows(variable, chances, piece, marks, design.columns(piece.index))
