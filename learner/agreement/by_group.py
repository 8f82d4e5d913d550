"""Whether a coder's errors differ between groups of items, such as outlets or parties."""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from learner.agreement.answers import credit
from learner.agreement.rates import differences, shares

FEWEST_ITEMS = 10  # in a group and outside it, for a lean


def errors_by_group(
    answer: np.ndarray, reference: np.ndarray, weight: np.ndarray, group: np.ndarray, multi: bool
) -> pd.DataFrame:
    """Columns group, category (a position, or -1 for all), statistic, value, low, high, items and p.

    Each argument has a row for each item. The statistics are accuracy, overuse and lean. Overuse is what distorts a
    group's share. But any coder who errs over-uses a category where it is rare, so that is no sign of partiality.
    The lean is: it says how much more often the coder chooses the category in this group than in the others, among
    items that the experts labelled alike. Its `p` is Bonferroni-corrected for all groups and categories.
    """
    present, group = np.unique(group, return_inverse=True)
    right = credit(answer, reference, multi)[:, None]
    design, root = np.c_[reference, np.ones(len(weight))], np.sqrt(weight)[:, None]
    unexplained = answer - design @ np.linalg.lstsq(design * root, answer * root, rcond=None)[0]
    lean, p = _against_the_rest(unexplained, weight, group)
    found = {
        "accuracy": shares(right, np.ones_like(right), weight, group),
        "overuse": differences(answer - reference, weight, group),
        "lean": lean,
    }
    tables = []
    for statistic, columns in found.items():
        rows, category = np.indices(columns[0].shape).reshape(2, -1)
        table = pd.DataFrame({"group": present[rows], "category": category - (statistic == "accuracy")})
        figures = dict(zip(("value", "low", "high", "items"), map(np.ravel, columns), strict=True))
        tables.append(
            table.assign(statistic=statistic, **figures, p=p.ravel() if statistic == "lean" else np.nan)
        )
    return pd.concat(tables, ignore_index=True)


def _against_the_rest(
    values: np.ndarray, weight: np.ndarray, group: np.ndarray
) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    """Each group's weighted means minus those of all other items, with t limits and item counts; and the p-values."""
    w = weight[:, None]
    inside = np.array(
        [
            pd.DataFrame(np.broadcast_to(term, values.shape)).groupby(group).sum()
            for term in (np.ones_like(w), w, w * values, w**2, w**2 * values, (w * values) ** 2)
        ]
    )
    items, total, first, squares, cross, second = np.stack(
        [inside, inside.sum(axis=1, keepdims=True) - inside], axis=1
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, size = first / total, total**2 / squares
        # As for paired differences, half an item at each extreme keeps a few equal answers from looking certain.
        variance = (second - 2 * mean * cross + mean**2 * squares).clip(0) / total**2 + 1 / size**2
        gap = np.where(items.min(axis=0) >= FEWEST_ITEMS, mean[0] - mean[1], np.nan)
        error, freedom = np.sqrt(variance.sum(axis=0)), (size.min(axis=0) - 1).clip(1)
        half, p = stdtrit(freedom, 0.975) * error, 2 * stdtr(freedom, -np.abs(gap) / error)
    # With two groups, or two categories that exclude each other, one test mirrors the other.
    mirrored = (2 if len(gap) == 2 else 1) * (
        2 if gap.shape[1] == 2 and np.allclose(values.sum(axis=1), 0) else 1
    )
    tests = max(np.isfinite(gap).sum() / mirrored, 1)
    return (gap, gap - half, gap + half, items[0].astype(int)), np.minimum(p * tests, 1)
