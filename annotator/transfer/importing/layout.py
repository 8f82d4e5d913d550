"""How a table holds its codings."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from annotator.files.names import find, listed

SHAPES = {
    "long": "A column of labels",
    "wide": "A column for each coder",
    "indicators": "A 0/1 column for each category",
    "by-coder": "A row for each coder and a column for each item",
}
# Columns that say more about a coding, under the names that an export gives them.
DETAILS = ("variable", "kind", "role", "seconds", "blind", "note", "draw", "sampled")


@dataclass(frozen=True)
class Layout:
    """`answers` are the columns with labels in them. The other names are columns too, or None."""

    shape: str
    answers: tuple[str, ...]
    id: str | None = None
    text: str | None = None
    coder: str | None = None
    separator: str = "|"
    doubt: str = ""  # "whether …": what the user must settle before it is imported

    def details(self, columns: Iterable[str]) -> dict[str, str]:
        """The column for each of DETAILS that the file has. Without a coder, a `role` is the text's own."""
        free = [name for name in columns if name not in (self.id, self.text, self.coder, *self.answers)]
        possible = DETAILS if self.coder else DETAILS[:2] if find(free, ["variable"]) else ()
        return {detail: name for detail in possible if (name := find(free, [detail]))}

    def unused(self, columns: Iterable[str]) -> list[str]:
        """The columns that have no job here, and so are the user's own."""
        used = {self.id, self.text, self.coder, *self.answers, *self.details(columns).values()}
        return [name for name in columns if name not in used]

    def describe(self) -> str:
        parts = [f"{SHAPES[self.shape]}: {listed(self.answers)}"]
        parts += [f"{what}: {name}" for what in ("coder", "id", "text") if (name := getattr(self, what))]
        return "; ".join(parts) + "."


@dataclass(frozen=True)
class ToolExport:
    """Another tool's file without its bookkeeping columns."""

    tool: str
    codings: pd.DataFrame
    layout: Layout
    items: pd.DataFrame
    item_id: str | None
    item_text: str | None
    skipped: pd.Series | None = None  # why a row of `codings` is no coding, or ""
