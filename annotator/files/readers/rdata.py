"""R's data files. The data frames of an .RData file are its sheets."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadr

from annotator.files import limits, names
from annotator.files.cells import frame_text
from annotator.files.readers.source_file import SourceFile

_PACKINGS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


def sheets(path: Path) -> list[str]:
    return list(_tables(path))


def read(request: SourceFile) -> Iterator[pd.DataFrame]:
    tables = _tables(request.path)
    frame = frame_text(tables[request.choose_sheet(list(tables))])
    yield frame.set_axis(names.tidy(map(str, frame.columns)), axis=1).set_axis(range(1, len(frame) + 1))


def _tables(path: Path) -> dict[str, pd.DataFrame]:
    """The file's tables, largest first."""
    _check_unpacked_size(path)
    tables = sorted(pyreadr.read_r(str(path)).items(), key=lambda entry: -entry[1].size)
    return {name or path.stem: table for name, table in tables}


def _check_unpacked_size(path: Path) -> None:
    with path.open("rb") as file:
        unpack = _PACKINGS.get(file.read(2))
    if unpack:
        with unpack(path) as stream:
            limits.check_unpacked(stream.seek(limits.UNPACKED_BYTES + 1), path.name)
