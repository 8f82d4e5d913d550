"""Write a table in the format that an extension names.

Numeric columns are written as numbers, dates as dates where the format has them, and all others as text.
A categorical column gets value labels in Stata and SPSS, and stays a scale in Parquet if it is ordered.
A tuple is a list in JSON Lines and Parquet, and a JSON list in a cell elsewhere. The index is not written.
"""

import io
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, TypeAlias

import pandas as pd

from annotator.common.errors import UserError

FORMATS = {
    ".csv": "CSV",
    ".xlsx": "Excel",
    ".jsonl": "JSON Lines",
    ".parquet": "Parquet",
    ".dta": "Stata",
    ".sav": "SPSS",
    ".tsv": "TSV",
}
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_WRITERS = {".xlsx": "excel", ".jsonl": "json_lines", ".parquet": "parquet", ".dta": "stata", ".sav": "spss"}
TYPED = (".xlsx", ".parquet", ".dta", ".sav")  # the formats that tell numbers and dates from texts
_SQLITE = b"SQLite format 3\0"

Table: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]


def write_table(table: Table, path: Path | str, *, verbatim: bool = False) -> None:
    """Write a frame, or its pieces in turn. `verbatim` leaves a CSV's texts unguarded, for R and pandas."""
    path = Path(path)
    check_format(path.suffix)
    with replacing(path) as file:
        write_to(table, file, path.suffix, verbatim=verbatim)


def table_bytes(table: Table, extension: str, *, verbatim: bool = False) -> bytes:
    file = io.BytesIO()
    write_to(table, file, extension, verbatim=verbatim)
    return file.getvalue()


def write_to(table: Table, file: BinaryIO, extension: str, *, verbatim: bool = False) -> None:
    extension = check_format(extension)
    chunks = [table] if isinstance(table, pd.DataFrame) else table
    writer = import_module(f"annotator.files.writers.{_WRITERS.get(extension, 'delimited')}")
    if extension in _SEPARATORS:
        writer.write(chunks, file, _SEPARATORS[extension], verbatim)
    else:
        writer.write(chunks, file)


def check_format(extension: str) -> str:
    """The extension as `FORMATS` spells it."""
    spelled = "." + extension.lower().lstrip(".")
    if spelled not in FORMATS:
        raise UserError(
            f"A table cannot be written as “{extension}”; end the file's name in {', '.join(FORMATS)}."
        )
    return spelled


def check_apart(output: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse an output that would take the place of an input, or of a file in a folder of inputs."""
    if output is None:
        return
    place = output.resolve()
    around = [place, *place.parents] if place.is_file() else []
    for path in inputs:
        if path.resolve() == place or (path.exists() and any(map(path.samefile, around))):
            raise UserError(f"{output.name} is one of the files to read; choose another name for the output.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole, and never that of a study."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        if path.is_file():
            with path.open("rb") as existing:
                if existing.read(len(_SQLITE)) == _SQLITE:
                    raise UserError(f"{path.name} is a study and is never overwritten; choose another name.")
        file = partial.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"{path} cannot be written ({error.strerror or error}); "
            "close it if it is open, or choose another place."
        ) from error
