"""How a table holds its codings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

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
# The shapes whose headings name the coders.
BY_HEADING = ("wide", "coder-variable", "variable-coder", "pairs")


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
