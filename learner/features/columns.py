"""The user's own columns, such as party or date, as features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

LENGTH = 0.3  # the squared length of a text's values together
FEW = 12  # A column with no more values than this also changes what a text's words mean.
RANGES = (3, 12)  # Numbers and dates are cut twice, so that neighbouring ranges learn from each other.
FOLDED = 1 << 15  # N-grams share this many columns for each value.
NONE = -1


@dataclass(frozen=True, eq=False)
class Coding:
    """One column's cells as numbers from 0: by their place among `values`, or among the ranges between `edges`."""

    column: str
    values: pd.Index | None = None
    edges: np.ndarray | None = None

    @property
    def size(self) -> int:
        return len(self.values) if self.edges is None else len(self.edges) + 1  # type: ignore[arg-type]

    @property
    def crossed(self) -> bool:
        return self.edges is None and self.size <= FEW

    def codes(self, table: pd.DataFrame) -> np.ndarray:
        """NONE for an empty cell, a value that is new, or a table without the column."""
        if self.column not in table:
            return np.full(len(table), NONE)
        cells = table[self.column].str.strip()
        if self.values is not None:
            return self.values.get_indexer(cells)
        amounts = _amounts(cells)
        return np.where(np.isnan(amounts), NONE, np.searchsorted(np.asarray(self.edges), amounts))


def codings(table: pd.DataFrame) -> tuple[Coding, ...]:
    """For a table of strings. A value that only one text has can teach nothing, and is left out."""
    found = []
    for name in table:
        cells = table[name].str.strip()
        counts = cells[cells != ""].value_counts()
        if len(counts) > FEW and np.isfinite(_amounts(counts.index.to_series())).mean() > 0.9:
            cuts = (np.nanquantile(_amounts(cells), np.arange(1, count) / count) for count in RANGES)
            found += [Coding(name, edges=edges) for edges in cuts]
        elif len(counts) > 1:
            found.append(Coding(name, counts.index[counts > 1].sort_values()))
    return tuple(found)


def _amounts(cells: pd.Series) -> np.ndarray:
    """Numbers, or ISO dates as days. NaN for anything else."""
    dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    days = (dates - pd.Timestamp(0, tz="UTC")).dt.days
    amounts = pd.to_numeric(cells, errors="coerce").astype(float).fillna(days).to_numpy(dtype=float)
    return np.where(np.isfinite(amounts), amounts, np.nan)


def indicators(columns: tuple[Coding, ...], codes: np.ndarray) -> list[sparse.csr_array]:
    """A block for each column, with a feature for each value. `codes` is texts x columns."""
    ones = sparse.csr_array(np.full((len(codes), 1), (LENGTH / len(columns)) ** 0.5, dtype=np.float32))
    return [_by_value(ones, codes[:, number], each.size) for number, each in enumerate(columns)]


def crossings(
    columns: tuple[Coding, ...], codes: np.ndarray, words: sparse.csr_array, meaning: np.ndarray
) -> list[sparse.csr_array]:
    """The text's features again for each value: "ban it" is for or against, depending on the topic asked about."""
    if not (crossed := [number for number, each in enumerate(columns) if each.crossed]):
        return []
    folded = sparse.csr_array((words.data, words.indices % FOLDED, words.indptr), (len(codes), FOLDED))
    text = sparse.hstack([folded, sparse.csr_array(meaning)], "csr") * np.float32((2 / len(crossed)) ** 0.5)
    return [_by_value(text, codes[:, number], columns[number].size) for number in crossed]


def _by_value(features: sparse.csr_array, codes: np.ndarray, size: int) -> sparse.csr_array:
    """Each row's features, moved to the block of its value."""
    width, blocks = features.shape[1], np.repeat(codes, np.diff(features.indptr))
    indices = (features.indices + width * np.maximum(blocks, 0)).astype(np.int32)
    shape = (len(codes), width * max(size, 1))
    return sparse.csr_array((features.data * (blocks != NONE), indices, features.indptr), shape)
