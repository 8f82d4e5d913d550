"""Stata 14 and later."""

import datetime
import re
import warnings
from collections.abc import Iterable
from typing import BinaryIO

import pandas as pd
from pandas.errors import InvalidColumnName

from annotator.common.errors import UserError
from annotator.files import names
from annotator.files.writers.columns import flat, is_text, row_name

# Stata's names are short and plain, so the real ones go into the variable labels.
LABELS_ARE_NAMES = "Intercoder export"
_RESERVED = (
    *("byte", "double", "float", "if", "in", "int", "long", "strL", "using", "with"),
    *("_all", "_b", "_coef", "_cons", "_n", "_N", "_pi", "_pred", "_rc", "_se", "_skip"),
)


def write(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    frame = flat(pd.concat(list(chunks)))
    plain = dict(zip(frame.columns, names.distinct(map(_plain, frame.columns), _RESERVED), strict=True))
    long = []
    for name, column in frame.items():
        if not is_text(column):
            frame[name] = column.astype(float) if column.hasnans else column
        elif (null := column.str.contains("\0", regex=False)).any():
            raise UserError(
                f"Stata cannot hold the null character that “{name}” has in {row_name(frame, null)}; "
                "export CSV or Parquet instead."
            )
        # Fixed-width strings waste space on long texts, and readers trim their trailing spaces.
        elif column.str.len().max() > 100 or column.str.endswith(" ").any():
            long.append(plain[name])
    with warnings.catch_warnings(action="ignore", category=InvalidColumnName):
        frame.rename(columns=plain).to_stata(
            file,
            version=118,
            write_index=False,
            convert_strl=long,
            data_label=LABELS_ARE_NAMES,
            variable_labels={short: name[:80] for name, short in plain.items()},
            time_stamp=datetime.datetime(2000, 1, 1),
        )


def _plain(name: str) -> str:
    short = re.sub(r"[^A-Za-z0-9_]+", "_", name)[:26]
    return short if short[:1].isalpha() else f"v{short}"
