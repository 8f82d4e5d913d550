"""Krippendorff's alpha: one minus the observed over the expected distance between two codings.

    alpha = 1 − (n − 1) · Σ o[v, w]·d[v, w] / Σ n[v]·n[w]·d[v, w]

An item with m ≥ 2 codings adds 1 / (m − 1) to the coincidence o[v, w] for each ordered pair of its codings.
n[v] counts those items' codings of value v, and n is their sum.
"""

from collections.abc import Hashable, Sequence
from typing import Literal

import krippendorff
import numpy as np
from scipy import sparse

from learner.agreement.patterns import Patterns, PatternSamples, cell_pairs
from learner.agreement.ratings import Ratings

Level = Literal["nominal", "ordinal", "interval", "masi", "jaccard"]
PACKAGE_CELLS = 1_000_000  # the package builds several arrays of items x values x values
CELLS_AT_ONCE = 256  # a scale from 0 to 100 has 5,050 pairs of values


def alpha(mixtures: PatternSamples, ratings: Ratings, level: Level) -> np.ndarray:
    """Alpha of each data set; not finite where it is undefined."""
    sizes = mixtures.counts.sum(axis=1)
    counts = mixtures.counts.multiply((sizes > 1)[:, None]).tocsr()
    margins = mixtures.total(counts)
    n = margins.sum(axis=1)
    pattern, first, second, coincidence = _disagreements(counts)
    if level == "nominal":
        observed = mixtures.total(np.bincount(pattern, coincidence, len(sizes)))
        expected = n**2 - (margins**2).sum(axis=1)
    elif level == "ordinal":
        # The ordinal distance is the squared gap between mid-ranks, which differ between data sets.
        ranks = margins.cumsum(axis=1) - margins / 2
        cells, cell = np.unique(first * counts.shape[1] + second, return_inverse=True)
        by_cell = sparse.csc_array((coincidence, (pattern, cell)), shape=(len(sizes), len(cells)))
        observed = np.zeros(len(n))
        for start in range(0, len(cells), CELLS_AT_ONCE):
            part = slice(start, start + CELLS_AT_ONCE)
            lower, upper = np.divmod(cells[part], counts.shape[1])
            observed += (mixtures.total(by_cell[:, part]) * (ranks[:, lower] - ranks[:, upper]) ** 2).sum(
                axis=1
            )
        expected = 2 * (n * (margins * ranks**2).sum(axis=1) - (margins * ranks).sum(axis=1) ** 2)
    else:
        distance = distances(ratings, level)
        observed = mixtures.total(np.bincount(pattern, coincidence * distance[first, second], len(sizes)))
        expected = ((margins @ distance) * margins).sum(axis=1)
    varies = (margins > 1e-9).sum(axis=1) > 1
    return 1 - np.divide((n - 1) * observed, expected, out=np.full(len(n), np.nan), where=varies)


def package_alpha(patterns: Patterns, ratings: Ratings, level: Level) -> float | None:
    """The `krippendorff` package's alpha, or None for sampling weights, sets and tables too big for it."""
    paired, values = patterns.sizes > 1, patterns.counts.shape[1]
    if (
        level not in ("nominal", "ordinal", "interval")
        or patterns.pairable * values**2 > PACKAGE_CELLS
        or np.ptp(patterns.weight[paired]) > 0
    ):
        return None
    counts = np.repeat(patterns.counts[paired].toarray(), patterns.frequency[paired], axis=0)
    domain = scores(ratings.categories) if level == "interval" else None
    return float(krippendorff.alpha(value_counts=counts, value_domain=domain, level_of_measurement=level))


def scores(categories: Sequence[Hashable]) -> np.ndarray:
    """Each category's place on a scale: its name where all are different numbers, else its position."""
    try:
        numbers = np.array([float(str(name)) for name in categories])
    except ValueError:
        numbers = np.array([np.nan])
    usable = np.isfinite(numbers).all() and len(set(numbers)) == len(categories)
    return numbers if usable else np.arange(len(categories), dtype=float)


def distances(ratings: Ratings, level: Level) -> np.ndarray:
    """Values x values, for the interval level and the two set distances."""
    if level == "interval":
        scale = scores(ratings.categories)
        return np.subtract.outer(scale, scale) ** 2
    member = ratings.member.astype(float)
    shared, size = member @ member.T, member.sum(axis=1)
    union = np.add.outer(size, size) - shared
    similarity = np.divide(shared, union, out=np.ones_like(shared), where=union > 0)
    if level == "masi":
        # Passonneau (2006): 1 for equal sets, 2/3 where one holds the other, 1/3 for any other overlap.
        similarity *= np.select([shared == union, shared == np.minimum.outer(size, size)], [1, 2 / 3], 1 / 3)
    return 1 - similarity


def _disagreements(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each two different values in a pattern: the pattern, both values, and o[v, w] + o[w, v]."""
    pattern, left, right = cell_pairs(counts)
    coincidence = 2.0 * counts.data[left] * counts.data[right] / (counts.sum(axis=1)[pattern] - 1)
    return pattern, counts.indices[left], counts.indices[right], coincidence
