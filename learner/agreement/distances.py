"""How far apart two answers are, at each level of measurement whose distance does not depend on the data."""

from typing import Literal

import numpy as np

from learner.agreement.ratings import Ratings

Level = Literal["nominal", "ordinal", "interval", "ratio", "masi", "jaccard"]
CELLS_AT_ONCE = 1_000_000


def between_values(ratings: Ratings, level: Level, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The distance between the values at these positions, pair by pair. An ordinal scale counts as an interval one."""
    if level in ("masi", "jaccard"):
        first, second = ratings.member[one], ratings.member[other]
        return _set_distance((first & second).sum(axis=1), first.sum(axis=1), second.sum(axis=1), level)
    if level == "nominal":
        return (one != other).astype(float)
    return _number_distance(ratings.scale[one], ratings.scale[other], level)


def times_distances(margins: np.ndarray, ratings: Ratings, level: Level) -> np.ndarray:
    """`margins` (data sets x values) times the values x values matrix of distances, which is never held whole."""
    totals = margins.sum(axis=1, keepdims=True)
    if level == "nominal":
        return totals - margins
    if level == "interval":
        x = ratings.scale - ratings.scale.mean()
        return totals * x**2 - 2 * np.outer(margins @ x, x) + (margins @ x**2)[:, None]
    step = max(CELLS_AT_ONCE // margins.shape[1], 1)
    parts = [slice(start, start + step) for start in range(0, margins.shape[1], step)]
    if level == "ratio":
        x = ratings.scale
        return np.hstack([margins @ _number_distance(x[:, None], x[part], level) for part in parts])
    # A distance depends only on the two sets' sizes and on their overlap, so it is looked up.
    member, size = ratings.member.astype(np.float32), ratings.member.sum(axis=1)
    sizes, kind = np.unique(size, return_inverse=True)
    overlaps = np.arange(sizes.max() + 1)
    table = _set_distance(overlaps, sizes[:, None, None], sizes[:, None], level).ravel()
    # The two last columns make the product itself the position in that table.
    left = np.c_[member, kind * len(sizes) * len(overlaps), np.ones(len(kind))].astype(np.float32)
    right = np.c_[member, np.ones(len(kind)), kind * len(overlaps)].astype(np.float32)
    return np.hstack([margins @ table[(left @ right[part].T).astype(np.intp)] for part in parts])


def _number_distance(one: np.ndarray, other: np.ndarray, level: Level) -> np.ndarray:
    gap = one - other
    if level == "ratio":
        gap = np.divide(gap, one + other, out=np.zeros_like(gap), where=gap != 0)
    return gap**2


def _set_distance(shared: np.ndarray, size: np.ndarray, other_size: np.ndarray, level: Level) -> np.ndarray:
    union = size + other_size - shared
    similarity = np.divide(shared, union, out=np.ones(union.shape), where=union > 0)
    if level == "masi":
        # Passonneau (2006): 1 for equal sets, 2/3 where one holds the other, 1/3 for any other overlap.
        nested = shared == np.minimum(size, other_size)
        similarity *= np.select([shared == union, nested], [1, 2 / 3], 1 / 3)
    return 1 - similarity
