"""CSV and TSV: UTF-8, every text in quotes."""

import codecs
import functools
from collections.abc import Iterable
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from annotator.files.cells import cell_text
from annotator.files.formulas import guard
from annotator.files.writers.columns import flat, is_categorical, is_text

_CELLS_AT_ONCE = 1_000_000


def write(chunks: Iterable[pd.DataFrame], file: BinaryIO, separator: str, verbatim: bool) -> None:
    def texts(column: pd.Series) -> pa.Array:
        return pa.array(column if verbatim else guard(column))

    @functools.cache
    def words(categories: tuple[str, ...]) -> pa.Array:
        return texts(pd.Series(list(map(cell_text, categories)), dtype="str"))

    def array(column: pd.Series) -> pa.Array:
        if is_categorical(column):  # Thousands of coders' columns would not fit in memory as texts.
            codes = column.array.codes
            return pa.DictionaryArray.from_arrays(
                codes, words(tuple(column.dtype.categories)), mask=codes < 0
            )
        return texts(column) if is_text(column) else pa.array(column)

    if not verbatim:
        file.write(codecs.BOM_UTF8)  # Excel reads a CSV as UTF-8 only with it.
    for number, chunk in enumerate(chunks):
        frame = flat(chunk, keep=(is_categorical,))
        header = texts(pd.Series(frame.columns, dtype="str")).to_pylist()
        table = pa.table([array(column) for _, column in frame.items()], names=header)
        rows = min(1024, _CELLS_AT_ONCE // max(len(header), 1))
        csv.write_csv(
            table, file, csv.WriteOptions(include_header=number == 0, delimiter=separator, batch_size=rows)
        )
