"""The account of an import: what became of every sheet, column and row."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

import pandas as pd

from annotator.common.plurals import counted
from annotator.files.names import listed
from annotator.files.readers.source_file import TableNotes

MOST_COLUMNS = 40


@dataclass
class Receipt:
    """The account of one table, filled in as the import goes. `rows_used` and `left_out` make up its rows of data."""

    source: str
    items_added: int = 0
    items_already_there: int = 0
    items_completed: int = 0
    codings_added: int = 0
    codings_changed: int = 0
    codings_already_there: int = 0
    coders: int = 0
    rows_used: int = 0
    left_out: list[tuple[int, str]] = field(default_factory=list)  # row numbers, each with its reason
    columns: dict[str, list[str]] = field(default_factory=dict)  # by what became of them
    table: TableNotes = field(default_factory=TableNotes)
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n  ".join([self.summary(), *self.details()])

    def leave_out(self, row: int, reason: str) -> None:
        self.left_out.append((int(row), reason))

    def without(self, table: pd.DataFrame, unwanted: pd.Series, reason: str) -> pd.DataFrame:
        """The table without these rows, which are noted."""
        if not unwanted.any():
            return table
        self.left_out += [(row, reason) for row in table.index[unwanted.to_numpy()].tolist()]
        return table[~unwanted.to_numpy()]

    def account_for(self, fate: str, columns: Iterable[str | None]) -> None:
        """Say what became of columns. The first word on a column stands."""
        known = {name for names in self.columns.values() for name in names}
        if new := [name for name in dict.fromkeys(columns) if name and name not in known]:
            self.columns.setdefault(fate, []).extend(new)

    @property
    def rows(self) -> int:
        """All rows of the table, as a spreadsheet counts them."""
        table = self.table
        return self.rows_used + len(self.left_out) + table.blank_rows + table.title_rows + table.header_rows

    def summary(self) -> str:
        if self.coders:
            parts = [f"{counted(self.codings_added, 'coding')} by {counted(self.coders, 'coder')} imported"]
            parts += [f"{self.codings_changed:,} changed"] * bool(self.codings_changed)
            parts += [f"{self.codings_already_there:,} already there"] * bool(self.codings_already_there)
            parts += [counted(self.items_added, "new item")] * bool(self.items_added)
        else:
            parts = [f"{counted(self.items_added, 'item')} imported"]
            parts += [f"{self.items_already_there:,} already there"] * bool(self.items_already_there)
        if self.items_completed:
            parts.append(f"{counted(self.items_completed, 'item')} given texts or cells that were missing")
        parts += [f"{len(self.left_out):,} left out"] * bool(self.left_out)
        return f"{self.source}: {', '.join(parts)}."

    def details(self) -> list[str]:
        """What became of the columns, the notes, and what became of the rows."""
        columns = [f"{fate}: {listed(names, MOST_COLUMNS)}." for fate, names in self.columns.items()]
        return [
            *columns,
            *self.table.remarks,
            *self._encoding(),
            *self.notes,
            *self._row_counts(),
            *self.rows_left_out(),
        ]

    def rows_left_out(self) -> list[str]:
        by_reason = groupby(sorted(self.left_out, key=lambda entry: entry[::-1]), key=lambda entry: entry[1])
        return [f"Left out, as it {why}: row {row_runs(row for row, _ in rows)}." for why, rows in by_reason]

    def _encoding(self) -> list[str]:
        """Unlike UTF-8 and UTF-16, the older encodings can only be guessed."""
        if self.table.encoding.lower().startswith("utf") or not self.table.encoding:
            return []
        return [f"The file was read as {self.table.encoding}. If its accents look wrong, name its encoding."]

    def _row_counts(self) -> list[str]:
        counts = {
            "used": self.rows_used,
            "left out": len(self.left_out),
            "blank": self.table.blank_rows,
            "of column names": self.table.header_rows,
            "of titles or repeated names": self.table.title_rows,
        }
        parts = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        headless = " The first row is data, so the columns are numbered." * self.table.headless
        return [f"{counted(self.rows, 'row')} in all: {parts}.{headless}"] if self.rows_used else []


def left_out_table(receipts: Iterable[Receipt]) -> pd.DataFrame:
    rows = [(receipt.source, row, reason) for receipt in receipts for row, reason in sorted(receipt.left_out)]
    return pd.DataFrame(rows, columns=["file", "row", "reason"])


def row_runs(rows: Iterable[int]) -> str:
    """3, 4, 5, 9 as "3-5, 9"."""
    runs = groupby(enumerate(dict.fromkeys(rows)), key=lambda entry: entry[1] - entry[0])
    spans = [[row for _, row in run] for _, run in runs]
    return listed([f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans], most=50)
