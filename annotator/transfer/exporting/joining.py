"""Our columns beside the user's."""

from collections.abc import Iterator, Sequence

import pandas as pd

from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files.cells import column_text
from annotator.transfer.exporting.column_types import label_type
from annotator.transfer.importing.columns import user_names


def item_pieces(study: Study) -> Iterator[pd.DataFrame]:
    """`items.chunks`, and for a study without items one empty piece, so that a file gets its header."""
    return items.chunks(study, size=20_000) if items.count(study) else iter([items.table(study)])


def with_user_columns(ours: pd.DataFrame, described: pd.DataFrame) -> pd.DataFrame:
    """`ours`, then the user's columns of `described`, a frame of the same items in the same order."""
    own = described.drop(columns=["id", "text"])
    own = own.set_axis(user_names(own.columns, list(ours.columns)), axis=1)
    return pd.concat([ours.reset_index(drop=True), own.reset_index(drop=True)], axis=1)


def label_column(labels: pd.Series, variables: Sequence[Variable]) -> pd.Series:
    """Labels of these variables as a column of one type: categories, numbers or lists if all are alike, else text."""
    if kind := label_type(variables):
        # A history may hold several answers from when the variable was multi-label.
        return (
            labels.astype(kind)
            if (labels.isin(kind.categories) | labels.isna()).all()
            else column_text(labels)
        )
    if variables and all(variable.kind == "number" for variable in variables):
        return labels.astype(float)
    if variables and all(variable.multi for variable in variables):
        return labels.astype(object).where(labels.notna(), None)
    return column_text(labels).where(labels.notna().to_numpy())
