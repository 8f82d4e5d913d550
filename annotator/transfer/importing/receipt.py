"""The account of an import, in which every row is imported, already there, or left out with a reason."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

import pandas as pd

from annotator.common.plurals import counted
from annotator.files.names import listed


@dataclass
class Receipt:
    """Filled in as the import goes."""

    source: str
    items_added: int = 0
    items_already_there: int = 0
    items_completed: int = 0
    codings_added: int = 0
    codings_changed: int = 0
    codings_already_there: int = 0
    coders: int = 0
    left_out: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n  ".join([self.summary(), *self.details()])

    def leave_out(self, row: int, reason: str) -> None:
        self.left_out.append((int(row), reason))

    def without(self, table: pd.DataFrame, unwanted: pd.Series, reason: str) -> pd.DataFrame:
        """The table without these rows, which are noted."""
        if not unwanted.any():
            return table
        for row in table.index[unwanted.to_numpy()]:
            self.leave_out(row, reason)
        return table[~unwanted.to_numpy()]

    def summary(self) -> str:
        parts = []
        if self.coders:
            parts.append(
                f"{counted(self.codings_added, 'coding')} by {counted(self.coders, 'coder')} imported"
            )
            parts += [f"{self.codings_changed:,} changed"] * bool(self.codings_changed)
            parts += [f"{self.codings_already_there:,} already there"] * bool(self.codings_already_there)
            parts += [counted(self.items_added, "new item")] * bool(self.items_added)
        else:
            parts.append(f"{counted(self.items_added, 'item')} imported")
            parts += [f"{self.items_already_there:,} already there"] * bool(self.items_already_there)
        parts += [f"{self.items_completed:,} items given texts or cells that they lacked"] * bool(
            self.items_completed
        )
        parts += [f"{len(self.left_out):,} left out"] * bool(self.left_out)
        return f"{self.source}: {', '.join(parts)}."

    def details(self) -> list[str]:
        """The notes, and a line for each reason to leave rows out."""
        by_reason = groupby(sorted(self.left_out, key=lambda entry: entry[::-1]), key=lambda entry: entry[1])
        return self.notes + [
            f"Left out, as it {why}: row {_runs(row for row, _ in rows)}." for why, rows in by_reason
        ]


def left_out_table(receipts: Iterable[Receipt]) -> pd.DataFrame:
    rows = [(receipt.source, row, reason) for receipt in receipts for row, reason in sorted(receipt.left_out)]
    return pd.DataFrame(rows, columns=["file", "row", "reason"])


def _runs(rows: Iterable[int]) -> str:
    """3, 4, 5, 9 as "3-5, 9"."""
    runs = groupby(enumerate(dict.fromkeys(rows)), key=lambda entry: entry[1] - entry[0])
    spans = [[row for _, row in run] for _, run in runs]
    return listed([f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans], most=50)
