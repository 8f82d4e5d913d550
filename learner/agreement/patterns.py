"""Items as count patterns. Agreement depends on an item only through how often it got each value."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

Features: TypeAlias = np.ndarray | sparse.sparray


@dataclass(frozen=True)
class Patterns:
    counts: sparse.csr_array  # distinct patterns x values
    frequency: np.ndarray  # items with that pattern
    weight: np.ndarray  # of each of those items; the mean over items with two codings is 1
    of_item: np.ndarray  # each item's pattern

    @property
    def sizes(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def pairable(self) -> int:
        """The number of items with at least two codings."""
        return int(self.frequency[self.sizes > 1].sum())


@dataclass(frozen=True)
class PatternSamples:
    """Several data sets made of the same patterns: resamples, or the data without each coder in turn.

    `total` turns features (patterns x F) into their sums over each data set (data sets x F). Every
    coefficient is a function of such sums, so one formula serves the estimate and all its variants.
    """

    counts: sparse.csr_array
    total: Callable[[Features], np.ndarray]
    weights: np.ndarray | None = (
        None  # of the patterns in the first data set, if the others are resamples of it
    )


def distinct_patterns(counts: sparse.csr_array, weight: np.ndarray) -> Patterns:
    """Merge equal rows of equal weight, in an order that does not depend on the items' order."""
    weights, stratum = np.unique(weight, return_inverse=True)
    # Sorting one 64-bit hash a row is many times faster than sorting the rows.
    salt = np.random.default_rng(0).integers(2**63, size=counts.shape[1] + len(weights))
    key = counts @ salt[: counts.shape[1]] + salt[counts.shape[1] + stratum]
    _, first, of_item, frequency = np.unique(key, return_index=True, return_inverse=True, return_counts=True)
    counts, weight = counts[first], weight[first]
    paired = counts.sum(axis=1) > 1
    mean = np.average(weight[paired], weights=frequency[paired]) if paired.any() else 1.0
    return Patterns(counts, frequency, weight / mean, of_item)


def dense(features: Features) -> np.ndarray:
    return features if isinstance(features, np.ndarray) else features.toarray()


def cell_pairs(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each two filled cells of a row: the row and their places in `counts.data`."""
    counts.eliminate_zeros()
    row = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    later = counts.indptr[row + 1] - np.arange(counts.nnz) - 1
    left = np.repeat(np.arange(counts.nnz), later)
    right = left + 1 + np.arange(len(left)) - np.repeat(later.cumsum() - later, later)
    return row[left], left, right
