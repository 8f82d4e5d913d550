"""Read a table from any supported file.

Every cell is a string, with "" for an empty one, and the index holds each row's number in the file as
a spreadsheet would show it. Names are unpadded and distinct; their case is the file's.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import limits
from annotator.files.decoding import stray_byte
from annotator.files.readers.platforms import with_usual_names
from annotator.files.readers.source_file import SourceFile, TableNotes

# Named, not imported, so that reading a CSV does not load the libraries of every other format.
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".js"), "json_files"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".dta", ".sav", ".zsav"), "statistical"),
    **dict.fromkeys((".rds", ".rda", ".rdata"), "rdata"),
    **dict.fromkeys((".ris", ".ciw"), "citations"),
}
# Databases hand out their records as documents. These readers know such a file by its contents.
_DOWNLOADS = {".txt": ("citations", "news"), **dict.fromkeys((".docx", ".rtf", ".html", ".htm"), ("news",))}
EXTENSIONS = tuple(_READERS)
DOWNLOAD_EXTENSIONS = tuple(_DOWNLOADS)
_STREAMED = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".parquet", ".pq")


def read_table(path: Path | str, sheet: str | None = None, **options: Any) -> pd.DataFrame:
    """The whole table, with the options of `read_chunks`."""
    chunks = list(read_chunks(path, sheet, **options))
    return chunks[0] if len(chunks) == 1 else pd.concat(chunks).fillna("")


def read_chunks(
    path: Path | str,
    sheet: str | None = None,
    *,
    encoding: str | None = None,
    on_bad_row: Callable[[int, str], None] | None = None,
    rows: int = 20_000,
    any_size: bool = False,
    header_rows: int | None = None,
    notes: TableNotes | None = None,
) -> Iterator[pd.DataFrame]:
    """The table in pieces of at most `rows` rows. A piece may lack a column that is empty throughout it.

    A row that cannot be read refuses the file, unless `on_bad_row` takes note of it. `any_size` lifts the
    limit on size for the formats that are read in bounded memory. The reader fills in `notes`.
    """
    path = Path(path)
    source = SourceFile(path, sheet, encoding, rows, on_bad_row, any_size, header_rows, notes or TableNotes())
    found = False
    with _explained(path):
        for frame in _reader(source).read(source):
            _check_cells(frame, path.name)
            for start in range(0, len(frame) if len(frame.columns) else 0, rows):
                found = True
                yield with_usual_names(frame.iloc[start : start + rows])
    if not found:
        raise UserError(f"{path.name} has no rows under its column names; choose another file or sheet.")


def sheet_names(path: Path) -> list[str]:
    """The sheets of a workbook or the tables of an R file, the default first; none for other formats."""
    return _ask_reader(path, "sheets")


def alike_sheets(path: Path) -> list[str]:
    """The sheets that are read unless the user chooses one: the default, and those with the same columns."""
    return _ask_reader(path, "alike_sheets") or sheet_names(path)[:1]


def record_lists(path: Path) -> list[str]:
    """The lists of records in a JSON file, any of which can be read as a sheet."""
    return _ask_reader(path, "record_lists")


def holds_prose(path: Path, encoding: str | None = None) -> bool:
    """Whether this is a .txt file without columns. As a table, it has one text a line."""
    source = SourceFile(path, encoding=encoding)
    with _explained(path):
        reader = _reader(source)
        return hasattr(reader, "holds_prose") and reader.holds_prose(source)


def is_download(path: Path, encoding: str | None = None) -> bool:
    """Whether a document is a database's download of articles or citations, and so a table."""
    return path.is_file() and _download_reader(SourceFile(path, encoding=encoding)) is not None


def _ask_reader(path: Path, question: str) -> list[str]:
    if path.suffix.lower() in _DOWNLOADS:
        return []
    with _explained(path):
        reader = _reader(SourceFile(path))
        return getattr(reader, question)(path) if hasattr(reader, question) else []


def _download_reader(source: SourceFile) -> ModuleType | None:
    for name in _DOWNLOADS.get(source.path.suffix.lower(), ()):
        reader = import_module(f"annotator.files.readers.{name}")
        try:
            with _explained(source.path):
                if reader.recognises(source):
                    return reader
        except UserError:  # The file's own reader will say what is wrong with it.
            return None
    return None


def _reader(source: SourceFile) -> ModuleType:
    path = source.path
    limits.check_file(path, source.any_size and path.suffix.lower() in _STREAMED)
    if reader := _download_reader(source):
        return reader
    if path.suffix.lower() not in _READERS:
        raise UserError(
            f"{path.name} is not a known kind of table; "
            "save it as CSV, Excel, JSON, JSON Lines, Parquet, Stata, SPSS or R data."
        )
    return import_module(f"annotator.files.readers.{_READERS[path.suffix.lower()]}")


def _check_cells(frame: pd.DataFrame, name: str) -> None:
    limits.check_columns(len(frame.columns), name)
    for _, column in frame.items():
        lengths = column.str.len()
        if lengths.max() > limits.TEXT_CHARACTERS:
            raise limits.too_long(name, lengths.idxmax())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Each library has its own errors for a damaged file, and all mean the same to a user."""
    try:
        yield
    except (UserError, MemoryError, ImportError):
        raise
    except UnicodeDecodeError as error:
        raise stray_byte(error, path.name) from error
    except PermissionError as error:
        raise UserError(f"{path.name} may not be read; close the program that has it open.") from error
    except Exception as error:
        cause = " ".join(str(error).split())[:100]
        raise UserError(
            f"{path.name} cannot be read as a {path.suffix} file ({cause}); save or download it again."
        ) from error
