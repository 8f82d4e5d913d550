"""Predictions as rows, one for each item and variable: for a study's own items and for new texts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from annotator.core import labels
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files import names
from annotator.model.prediction_rows import Chances, PredictionTable
from annotator.transfer.exporting.joining import item_pieces, label_column, with_user_columns
from annotator.transfer.exporting.labels import SamplingColumns


def predicted_rows(
    layout: PredictionTable, variable: Variable, chances: Chances, items: pd.DataFrame, *details: pd.DataFrame
) -> pd.DataFrame:
    """Columns: id, variable, label, probability, source, `details`, p_ for each category, text, the user's."""
    table = layout.where_asked(variable, chances)
    chosen, chance = layout.predicted(variable, table)
    label = pd.Series(labels.from_indicators(variable, chosen), index=items.index, dtype=object)
    ours = items[["id"]].assign(
        variable=variable.name,
        label=label_column(label.where(~np.isnan(chance), None), layout.variables),
        probability=chance.round(6),
        source="model",
    )
    categories = list(dict.fromkeys(name for each in layout.variables for name in each.names))
    titles = names.distinct(f"p_{name}" for name in categories)
    each = table.reindex(columns=categories).set_axis(titles, axis=1).round(6)
    return with_user_columns(pd.concat([ours, *details, each, items["text"]], axis=1), items)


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
            yield predicted_rows(table, variable, chances, piece, marks, design.columns(piece.index))
