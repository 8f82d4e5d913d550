"""The kinds of column that writers tell apart: numbers, texts, lists, categories, dates and times."""

from collections.abc import Callable

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_datetime64_dtype, is_numeric_dtype

from annotator.files.cells import column_text

DATE = pd.ArrowDtype(pa.date32())


def is_categorical(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def is_time(column: pd.Series) -> bool:
    """Whether it holds dates, or dates with times."""
    return column.dtype == DATE or is_datetime64_dtype(column)


def is_text(column: pd.Series) -> bool:
    return not is_numeric_dtype(column) and not is_time(column)


def holds_lists(column: pd.Series) -> bool:
    return column.dtype == object and any(isinstance(value, list | tuple) for value in column)


def flat(
    frame: pd.DataFrame, typed: bool = False, keep: tuple[Callable[[pd.Series], bool], ...] = ()
) -> pd.DataFrame:
    """Numbers as they are, and all else as text unless a test in `keep` holds for it.

    A `typed` format keeps lists and missing values too.
    """
    columns = {}
    for name, column in frame.reset_index(drop=True).items():
        column = column.infer_objects() if column.dtype == object else column
        if is_numeric_dtype(column) or any(test(column) for test in keep):
            columns[str(name)] = column
        elif typed and is_categorical(column):
            columns[str(name)] = column.astype("str")
        elif typed and (column.dtype == "str" or holds_lists(column) or column.isna().all()):
            columns[str(name)] = column
        else:
            columns[str(name)] = column_text(column)
    return pd.DataFrame(columns, copy=False)


def row_name(frame: pd.DataFrame, wrong: pd.Series) -> str:
    """How a message points at the first row where `wrong` holds."""
    return f"the row with {frame.columns[0]} {str(frame.iloc[wrong.to_numpy().argmax(), 0])[:60]!r}"
