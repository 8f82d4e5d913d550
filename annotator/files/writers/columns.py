"""The kinds of column that writers tell apart: numbers, texts and lists."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from annotator.files.cells import column_text


def is_text(column: pd.Series) -> bool:
    return not is_numeric_dtype(column)


def holds_lists(column: pd.Series) -> bool:
    return column.dtype == object and any(isinstance(value, list | tuple) for value in column)


def flat(frame: pd.DataFrame, typed: bool = False) -> pd.DataFrame:
    """Numbers as they are and all else as text. A `typed` format keeps lists and missing values too."""
    frame = frame.reset_index(drop=True).infer_objects().rename(columns=str)
    for name, column in frame.items():
        kept = typed and (column.dtype == "str" or holds_lists(column) or column.isna().all())
        if is_text(column) and not kept:
            frame[name] = column_text(column)
    return frame


def row_name(frame: pd.DataFrame, wrong: pd.Series) -> str:
    """How a message points at the first row where `wrong` holds."""
    return f"the row with {frame.columns[0]} {str(frame.iloc[wrong.to_numpy().argmax(), 0])[:60]!r}"
