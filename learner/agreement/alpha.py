"""Krippendorff's alpha: one minus the observed over the expected distance between two codings.

    alpha = 1 − (n − 1) · Σ o[v, w]·d[v, w] / Σ n[v]·n[w]·d[v, w]

An item with m ≥ 2 codings adds 1 / (m − 1) to the coincidence o[v, w] for each ordered pair of its codings.
n[v] counts those items' codings of value v, and n is their sum.
"""

import krippendorff
import numpy as np
from scipy import sparse

from learner.agreement.distances import Level, between_values, times_distances
from learner.agreement.patterns import Patterns, PatternSamples, cell_pairs
from learner.agreement.ratings import Ratings

MOST_MARGINS = 2_000_000  # data sets x values
PACKAGE_CELLS = 1_000_000  # the package builds several arrays of items x values x values
CELLS_AT_ONCE = 256  # a scale from 0 to 100 has 5,050 pairs of values


def alpha(samples: PatternSamples, ratings: Ratings, level: Level) -> np.ndarray:
    """Alpha of each data set; not finite where it is undefined."""
    sizes = samples.counts.sum(axis=1)
    counts = samples.counts.multiply((sizes > 1)[:, None]).tocsr()
    n = samples.total((sizes * (sizes > 1)).astype(float))
    pattern, first, second, coincidence = _disagreements(counts)
    if level == "ordinal":
        # The ordinal distance is the squared gap between mid-ranks, which differ between data sets.
        margins = samples.total(counts)
        ranks = margins.cumsum(axis=1) - margins / 2
        cells, cell = np.unique(first * counts.shape[1] + second, return_inverse=True)
        by_cell = sparse.csc_array((coincidence, (pattern, cell)), shape=(len(sizes), len(cells)))
        observed = np.zeros(len(n))
        for start in range(0, len(cells), CELLS_AT_ONCE):
            part = slice(start, start + CELLS_AT_ONCE)
            lower, upper = np.divmod(cells[part], counts.shape[1])
            gaps = (ranks[:, lower] - ranks[:, upper]) ** 2
            observed += (samples.total(by_cell[:, part]) * gaps).sum(axis=1)
        expected = 2 * (n * (margins * ranks**2).sum(axis=1) - (margins * ranks).sum(axis=1) ** 2)
        expected *= (margins > 1e-9).sum(axis=1) > 1
    else:
        distance = between_values(ratings, level, first, second)
        observed = samples.total(np.bincount(pattern, coincidence * distance, len(sizes)))
        expected = _expected(samples, counts, n, ratings, level)
    return 1 - np.divide((n - 1) * observed, expected, out=np.full(len(n), np.nan), where=expected > 0)


def package_alpha(patterns: Patterns, ratings: Ratings, level: Level) -> float | None:
    """The `krippendorff` package's alpha, or None for sampling weights, sets and tables too big for it."""
    paired, values = patterns.sizes > 1, patterns.counts.shape[1]
    if (
        level in ("masi", "jaccard")
        or patterns.pairable * values**2 > PACKAGE_CELLS
        or np.ptp(patterns.weight[paired]) > 0
    ):
        return None
    counts = np.repeat(patterns.counts[paired].toarray(), patterns.frequency[paired], axis=0)
    domain = ratings.scale if level in ("interval", "ratio") else None
    return float(krippendorff.alpha(value_counts=counts, value_domain=domain, level_of_measurement=level))


def _expected(
    samples: PatternSamples, counts: sparse.csr_array, n: np.ndarray, ratings: Ratings, level: Level
) -> np.ndarray:
    """Σ n[v]·n[w]·d[v, w] for each data set; 0 where only one value was used."""
    if samples.weights is None or len(n) * counts.shape[1] <= MOST_MARGINS:
        margins = samples.total(counts)
        return (times_distances(margins, ratings, level) * margins).sum(axis=1) * (
            (margins > 1e-9).sum(axis=1) > 1
        )
    # With very many values the sum is expanded to first order around the first data set, for which it is exact.
    # The others are resamples of it, whose shares of the values differ little.
    margins = samples.weights @ counts
    slopes, size = times_distances(margins[None], ratings, level)[0], n / n[0]
    return 2 * size * samples.total(counts @ slopes) - size**2 * (margins @ slopes)


def _disagreements(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each two different values in a pattern: the pattern, both values, and o[v, w] + o[w, v]."""
    pattern, left, right = cell_pairs(counts)
    coincidence = 2.0 * counts.data[left] * counts.data[right] / (counts.sum(axis=1)[pattern] - 1)
    return pattern, counts.indices[left], counts.indices[right], coincidence
