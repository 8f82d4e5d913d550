"""Read a table from any supported file.

Every cell is a string, with "" for an empty one, and the index holds each row's number in the file as
a spreadsheet would show it. Names are unpadded and distinct; their case is the file's.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import limits
from annotator.files.decoding import stray_byte
from annotator.files.readers.source_file import SourceFile
from annotator.files.readers.tweets import name_csv_columns

# Named, not imported, so that reading a CSV does not load the libraries of every other format.
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".js"), "json_files"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".dta", ".sav", ".zsav"), "statistical"),
    **dict.fromkeys((".rds", ".rda", ".rdata"), "rdata"),
}
EXTENSIONS = tuple(_READERS)
_STREAMED = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".parquet", ".pq")


def read_table(
    path: Path | str,
    sheet: str | None = None,
    *,
    encoding: str | None = None,
    on_bad_row: Callable[[int, str], None] | None = None,
) -> pd.DataFrame:
    """The whole table. A row that cannot be read refuses the file, unless `on_bad_row` takes note of it."""
    chunks = list(read_chunks(path, sheet, encoding=encoding, on_bad_row=on_bad_row))
    return chunks[0] if len(chunks) == 1 else pd.concat(chunks).fillna("")


def read_chunks(
    path: Path | str,
    sheet: str | None = None,
    *,
    encoding: str | None = None,
    on_bad_row: Callable[[int, str], None] | None = None,
    rows: int = 20_000,
    any_size: bool = False,
) -> Iterator[pd.DataFrame]:
    """The table in pieces of at most `rows` rows. A piece may lack a column that is empty throughout it.

    `any_size` lifts the limit on size for the formats that are read in bounded memory.
    """
    path = Path(path)
    found = False
    with _explained(path):
        for frame in _reader(path, any_size).read(
            SourceFile(path, sheet, encoding, rows, on_bad_row, any_size)
        ):
            _check_cells(frame, path.name)
            for start in range(0, len(frame) if len(frame.columns) else 0, rows):
                found = True
                yield name_csv_columns(frame.iloc[start : start + rows])
    if not found:
        raise UserError(f"{path.name} has no rows under its column names; choose another file or sheet.")


def sheet_names(path: Path) -> list[str]:
    """The sheets of a workbook or the tables of an R file, the default first; none for other formats."""
    with _explained(path):
        reader = _reader(path)
        return reader.sheets(path) if hasattr(reader, "sheets") else []


def holds_prose(path: Path, encoding: str | None = None) -> bool:
    """Whether this is a .txt file without columns. As a table, it has one text a line."""
    with _explained(path):
        reader = _reader(path)
        return hasattr(reader, "holds_prose") and reader.holds_prose(SourceFile(path, encoding=encoding))


def _reader(path: Path, any_size: bool = False) -> ModuleType:
    limits.check_file(path, any_size and path.suffix.lower() in _STREAMED)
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
