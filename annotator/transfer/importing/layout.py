"""How a table holds its codings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from annotator.files.readers.source_file import Scale

# Columns that say more about a coding, each under its usual names. The first is the one that an export writes.
DETAILS = {
    "role": ("role",),
    "seconds": ("seconds",),
    "note": (
        "note",
        "reason",
        "rationale",
        "explanation",
        "reasoning",
        "justification",
        "notes",
        "comment",
        "comments",
    ),
    "confidence": ("confidence", "probability", "prob"),
}
# Only Intercoder's own exports mean these as it does.
OWN_DETAILS = ("kind", "scale", "blind", "draw", "sampled", "evidence")


@dataclass(frozen=True)
class Layout:
    """`answers` are the columns with labels in them, and `shape` says what their headings name."""

    shape: str = "long"
    answers: tuple[str, ...] = ()
    id: str | None = None
    text: str | None = None
    coder: str | None = None
    variable: str | None = None  # a column that names each row's variable
    # The column of each detail: under ("note", "") for the whole row, or ("note", "tone") for one answer.
    details: Mapping[tuple[str, str], str] = field(default_factory=dict)
    left_out: tuple[str, ...] = ()
    separator: str = "|"

    def unused(self, columns: Iterable[str]) -> list[str]:
        """The columns that have no job here, and so may be kept with the items."""
        used = {
            self.id,
            self.text,
            self.coder,
            self.variable,
            *self.answers,
            *self.details.values(),
            *self.left_out,
        }
        return [name for name in columns if name not in used]


@dataclass(frozen=True)
class ToolExport:
    """Another tool's file as two plain tables, of codings and of items. Both are indexed by the file's rows."""

    tool: str
    codings: pd.DataFrame
    layout: Layout
    items: pd.DataFrame
    item_id: str | None
    item_texts: tuple[str, ...]  # the columns that could be the text
    left_out: tuple[str, ...] = ()  # the file's columns that are in neither table
    skipped: Mapping[int, str] = field(default_factory=dict)  # why a row is no coding
    no_items: Mapping[int, str] = field(default_factory=dict)  # why a row is not among `items`
    scales: Mapping[str, Scale] = field(default_factory=dict)  # by column or variable
    coder_is_folder: bool = False
