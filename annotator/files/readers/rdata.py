"""R's data files. The data frames of an .RData file are its sheets."""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

from annotator.files import limits, names
from annotator.files.cells import cell_text, frame_text
from annotator.files.readers.source_file import Scale, SourceFile

Attributes = Mapping[str, Any]
_PACKINGS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


def sheets(path: Path) -> list[str]:
    return list(_tables(path))


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    tables = _tables(source.path)
    table = tables[source.choose_sheet(list(tables))]
    table = table.set_axis(names.tidy(map(str, table.columns)), axis=1).set_axis(range(1, len(table) + 1))
    for name, column in table.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = tuple(map(str, column.cat.categories))
            source.notes.scales[str(name)] = Scale(levels, "ordinal" if column.cat.ordered else "")
    yield frame_text(table)


def _integer64(values: np.ndarray, _: Attributes) -> Any:
    """bit64 keeps a whole number in the bits of a double, and the lowest one for NA."""
    numbers = np.asarray(values).view(np.int64)
    return pd.arrays.IntegerArray(numbers, numbers == np.iinfo(np.int64).min)


def _times(unit: str) -> Callable[[np.ndarray, Attributes], Any]:
    return lambda values, _: pd.to_datetime(np.ma.filled(values.astype(float), np.nan), unit=unit).array


def _labelled(values: np.ndarray, attributes: Attributes) -> Any:
    """A column that haven read from Stata or SPSS, with its value labels."""
    given: Any = attributes.get("labels")
    labels = {}
    if hasattr(given, "coords"):
        labels = dict(zip(given.values.tolist(), given.coords[given.dims[0]].values.tolist(), strict=True))
    missing = set(np.atleast_1d(attributes.get("na_values", ())).tolist())
    codes = sorted({code for code in (*values.tolist(), *labels) if cell_text(code)} - missing)
    words = {code: labels.get(code) or cell_text(code) for code in codes}
    return pd.Categorical([words.get(code) for code in values.tolist()], list(dict.fromkeys(words.values())))


_CLASSES: dict[Any, Any] = {
    **rdata.conversion.DEFAULT_CLASS_MAP,
    "integer64": _integer64,
    "Date": _times("D"),
    "POSIXct": _times("s"),
    "haven_labelled": _labelled,
}


def _tables(path: Path) -> dict[str, pd.DataFrame]:
    """The file's tables, largest first."""
    _check_unpacked_size(path)
    with warnings.catch_warnings(action="ignore"):  # Of each class that has no constructor, such as tbl_df.
        content = rdata.read_rds(path, constructor_dict=_CLASSES, default_encoding="utf-8")
    objects = content if isinstance(content, dict) else {path.stem: content}
    tables = {str(name): table for name, table in objects.items() if isinstance(table, pd.DataFrame)}
    return dict(sorted(tables.items(), key=lambda entry: -entry[1].size))


def _check_unpacked_size(path: Path) -> None:
    with path.open("rb") as file:
        unpack = _PACKINGS.get(file.read(2))
    if unpack:
        with unpack(path) as stream:
            limits.check_unpacked(stream.seek(limits.UNPACKED_BYTES + 1), path.name)
