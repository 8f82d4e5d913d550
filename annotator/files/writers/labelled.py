"""What Stata and SPSS files share: short plain names, and categories as numbers with value labels."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.files import names
from annotator.files.cells import column_text
from annotator.files.writers.columns import flat, is_categorical, is_text, is_time, row_name

# The real names go into the variable labels, and this file label says so to an import.
LABELS_ARE_NAMES = "Intercoder export"
MOST_CELLS = 50_000_000
_CODE = re.compile(r"-?\d{1,9}(?=$|\s)")


@dataclass(frozen=True, eq=False)
class LabelledTable:
    frame: pd.DataFrame  # under the short names
    names: dict[str, str]  # the real ones
    value_labels: dict[str, dict[int | float, str]]
    ordinal: list[str]


def labelled(
    chunks: Iterable[pd.DataFrame], program: str, reserved: Iterable[str], longest_label: int
) -> LabelledTable:
    """A column whose categories are longer than `longest_label` bytes stays text."""
    frame = flat(pd.concat(list(_within_memory(chunks, program))), keep=(is_categorical, is_time))
    short = dict(zip(frame.columns, names.distinct(map(_plain, frame.columns), reserved), strict=True))
    columns, ordinal = {}, []
    value_labels: dict[str, dict[int | float, str]] = {}
    for name, column in frame.items():
        categories = list(map(str, column.cat.categories)) if is_categorical(column) else []
        if categories and all(
            len(each.encode()) <= longest_label and "\0" not in each for each in categories
        ):
            codes = _codes(categories)
            value_labels[short[name]] = dict(zip(codes, categories, strict=True))
            ordinal += [short[name]] * column.cat.ordered
            column = pd.Series(np.array([*codes, np.nan])[column.cat.codes])
        elif is_text(column):
            column = column_text(column)
            if (null := column.str.contains("\0", regex=False)).any():
                raise UserError(
                    f"{program} cannot hold the null character that “{name}” has in {row_name(frame, null)}; "
                    "export CSV or Parquet instead."
                )
        elif not is_time(column):
            column = column.astype(float) if column.hasnans or column.dtype == bool else column
        columns[short[name]] = column
    return LabelledTable(
        pd.DataFrame(columns), {new: old for old, new in short.items()}, value_labels, ordinal
    )


def _within_memory(chunks: Iterable[pd.DataFrame], program: str) -> Iterator[pd.DataFrame]:
    cells = 0
    for chunk in chunks:
        if (cells := cells + chunk.size) > MOST_CELLS:
            raise UserError(
                f"A file for {program} is made in memory and can have {MOST_CELLS:,} cells at most; "
                "export CSV instead, or the codings with a row for each answer."
            )
        yield chunk


def _codes(categories: list[str]) -> list[int]:
    """1, 2, 3… in the codebook's order, unless the categories start with rising numbers of their own."""
    own = [int(match[0]) for match in map(_CODE.match, categories) if match]
    usable = len(set(own)) == len(categories) and (
        own == sorted(own) or all(map(_CODE.fullmatch, categories))
    )
    return own if usable else list(range(1, len(categories) + 1))


def _plain(name: str) -> str:
    short = re.sub(r"[^A-Za-z0-9_]+", "_", name)[:26]
    return short if short[:1].isalpha() else f"v{short}"
