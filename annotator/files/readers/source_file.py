"""What every reader is given, and what it reports besides the cells."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from annotator.common.errors import UserError
from annotator.files.decoding import encoding_of


@dataclass(frozen=True)
class Scale:
    """The answers that a file declares for a column, in its order, and their kind if it says."""

    names: tuple[str, ...]
    kind: str = ""  # "ordinal" or "multi-label"


@dataclass
class TableNotes:
    """What a reader has learnt about a table. It is filled in as the table is read."""

    encoding: str = ""  # of a text file
    header_rows: int = 0
    title_rows: int = 0  # above the column names, or the column names again further down
    blank_rows: int = 0
    headless: bool = False  # a sheet of cells whose first row is data
    scales: dict[str, Scale] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # sentences for the receipt


@dataclass(frozen=True)
class SourceFile:
    path: Path
    sheet: str | None = None
    encoding: str | None = None
    rows: int = 20_000
    on_bad_row: Callable[[int, str], None] | None = None
    any_size: bool = False
    header_rows: int | None = None  # None leaves it to the table's structure
    notes: TableNotes = field(default_factory=TableNotes)

    def bad_row(self, row: int, reason: str) -> None:
        """Report a row that cannot be read. Where nobody keeps account of such rows, refuse the file."""
        if self.on_bad_row is None:
            raise UserError(f"Row {row} of {self.path.name} {reason}; correct or remove it.")
        self.on_bad_row(row, reason)

    def open_text(self) -> TextIO:
        with self.path.open("rb") as file:
            self.notes.encoding = encoding = self.encoding or encoding_of(file)
        try:
            return self.path.open(encoding=encoding, newline="")
        except LookupError:
            raise UserError(f"There is no encoding “{encoding}”; try utf-8 or cp1252.") from None

    def choose_sheet(self, sheets: list[str]) -> str:
        """The sheet that was asked for, or else the first."""
        if not sheets:
            raise UserError(f"{self.path.name} holds no table; choose another file.")
        wanted = (self.sheet or sheets[0]).strip().casefold()
        for sheet in sheets:
            if sheet.strip().casefold() == wanted:
                return sheet
        raise UserError(f"{self.path.name} has no sheet “{self.sheet}”; choose one of {', '.join(sheets)}.")
