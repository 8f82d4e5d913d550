"""Typed values as the text that a person would have typed."""

import datetime
import json
import re
from typing import Any

import numpy as np
import pandas as pd

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def cell_text(value: Any) -> str:
    """One value as text: missing is empty, 3.0 is 3, and a list is a JSON list."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        if value != value:
            return ""
        return str(int(value)) if float(value).is_integer() and abs(float(value)) < 2**53 else str(value)
    if isinstance(value, list | tuple | dict | np.ndarray):
        return json.dumps(value, ensure_ascii=False, default=_jsonable)
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value)


def column_text(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.StringDtype):
        return column.fillna("").astype("str")
    if isinstance(column.dtype, pd.CategoricalDtype):
        words = pd.array([*map(cell_text, column.cat.categories), ""], dtype="str")
        return pd.Series(words.take(column.cat.codes.to_numpy()), index=column.index)
    return pd.Series([cell_text(value) for value in column.array], index=column.index, dtype="str")


def frame_text(frame: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: column_text(column) for name, column in frame.items()}, index=frame.index)


def whole_characters(text: str) -> str:
    """JSON can hold half an emoji, as in a tweet that was cut short; no file or database can."""
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


def _jsonable(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else cell_text(value)
