"""Parquet, with lists as lists."""

from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annotator.files.writers.columns import flat, is_categorical, is_time


def write(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    tables = (_table(flat(chunk, typed=True, keep=(is_time, _is_scale))) for chunk in chunks)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(first.schema))


def _is_scale(column: pd.Series) -> bool:
    return is_categorical(column) and column.cat.ordered


def _table(frame: pd.DataFrame) -> pa.Table:
    return pa.table({name: _array(column) for name, column in frame.items()})


def _array(column: pd.Series) -> pa.Array:
    if column.dtype == object:  # Lists, though a piece may have none yet.
        return pa.array(column, pa.list_(pa.string()), from_pandas=True)
    return pa.array(column).cast(pa.string()) if column.dtype == "str" else pa.array(column)
