"""What a report is made of. All strings are plain text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

MOST_ROWS = 300
HEADS = {
    "value": "estimate",
    "low": "95% from",
    "high": "95% to",
    "draw": "how chosen",
    "reason": "why undefined",
    "labels": "sampled labels",
    "pdr": "PDR",
    "pdr_low": "PDR from",
    "pdr_high": "PDR to",
    "expected_low": "expected from",
    "expected_high": "expected to",
}


@dataclass(frozen=True)
class SectionHeading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Text:
    text: str
    kind: str = "plain"  # or caution, quoted or reference


@dataclass(frozen=True, eq=False)
class Table:
    """`rows` are printed, up to MOST_ROWS of them. The CSV holds `data` if there is any, else all `rows`."""

    caption: str
    rows: pd.DataFrame
    data: pd.DataFrame | None = None
    figures: tuple[str, ...] = ()  # columns of numbers that are already written out

    @property
    def numeric(self) -> list[bool]:
        return [
            name in self.figures or pd.api.types.is_numeric_dtype(kind)
            for name, kind in self.rows.dtypes.items()
        ]

    @property
    def heads(self) -> list[str]:
        return [HEADS.get(name, str(name).replace("_", " ")) for name in self.rows.columns]

    @property
    def full_caption(self) -> str:
        cut = f" The first {MOST_ROWS} of {len(self.rows):,} rows; the CSV has them all."
        return self.caption + cut * (len(self.rows) > MOST_ROWS)

    def cells(self) -> list[list[str]]:
        return [[_cell(value) for value in row] for row in self.rows.head(MOST_ROWS).itertuples(index=False)]


@dataclass(frozen=True, eq=False)
class Figure:
    caption: str
    chart: Any


Block = SectionHeading | Text | Table | Figure
Blocks = Iterator[Block]


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if pd.api.types.is_float(value):
        return f"{round(value, 3) + 0:.3f}"  # Adding 0 drops the sign of -0.0.
    return f"{value:,}" if pd.api.types.is_integer(value) else str(value)


def without_empty(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The rows, less those of these columns that say nothing in any row."""
    return rows.drop(columns=[name for name in columns if not rows[name].fillna(0).astype(bool).any()])
