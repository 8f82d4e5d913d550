"""Stata 14 and later."""

import datetime
from collections.abc import Iterable
from typing import BinaryIO

import pandas as pd
from pandas.io.stata import StataWriterUTF8

from annotator.files.writers.columns import DATE, is_text, is_time
from annotator.files.writers.labelled import LABELS_ARE_NAMES, labelled

_RESERVED = (
    *("byte", "double", "float", "if", "in", "int", "long", "strL", "using", "with"),
    *("_all", "_b", "_coef", "_cons", "_n", "_N", "_pi", "_pred", "_rc", "_se", "_skip"),
)


class _Writer(StataWriterUTF8):
    # pandas would also rename the words of Mata, such as end, class and case, which are good names in Stata.
    RESERVED_WORDS = property(lambda self: (), lambda self, words: None)


def write(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    table = labelled(chunks, "Stata", _RESERVED, longest_label=30_000)
    frame = table.frame
    times = {
        name: "td" if column.dtype == DATE else "tc" for name, column in frame.items() if is_time(column)
    }
    # Fixed-width strings waste space on long texts, and readers trim their trailing spaces.
    long = [
        name
        for name, column in frame.items()
        if is_text(column) and (column.str.len().max() > 100 or column.str.endswith(" ").any())
    ]
    _Writer(
        file,
        frame.astype(dict.fromkeys(times, "datetime64[ms]")),
        version=118,
        write_index=False,
        convert_strl=long,
        convert_dates=times,
        data_label=LABELS_ARE_NAMES,
        variable_labels={short: name[:80] for short, name in table.names.items()},
        value_labels=table.value_labels,
        time_stamp=datetime.datetime(2000, 1, 1),
    ).write_file()
