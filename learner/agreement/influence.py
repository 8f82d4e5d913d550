"""How far alpha depends on each coder, and on the answers that coders withheld."""

import numpy as np
import pandas as pd
from scipy import sparse

from learner.agreement.alpha import alpha
from learner.agreement.distances import Level
from learner.agreement.patterns import Features, PatternSamples, dense, distinct_patterns
from learner.agreement.ratings import Ratings, count


def alpha_without_each(ratings: Ratings, level: Level) -> pd.DataFrame:
    """Columns coder, codings (on items with two coders), alpha, change and items; largest gain first.

    `alpha` is NaN where the other coders leave it undefined.
    """
    sizes = ratings.per_item()
    ratings = ratings.where(sizes[ratings.item] > 1)
    patterns = distinct_patterns(ratings.counts(), ratings.weight)
    values, coders = len(ratings.member), len(ratings.coders)
    # Leaving a coder out swaps the pattern of each of their items for the same pattern less their answer.
    before = patterns.of_item[ratings.item]
    cells, after = np.unique(before * values + ratings.value, return_inverse=True)
    reduced = patterns.counts[cells // values] - count(
        np.arange(len(cells)), cells % values, (len(cells), values)
    )
    weight = patterns.weight[before]
    removed = sparse.csr_array((weight, (ratings.coder, before)), shape=(coders, len(patterns.weight)))
    added = sparse.csr_array((weight, (ratings.coder, after)), shape=(coders, len(cells)))
    swaps = sparse.hstack([-removed, added], format="csr")
    whole = np.pad(patterns.frequency * patterns.weight, (0, len(cells)))

    def total(features: Features) -> np.ndarray:
        everyone = (whole @ features)[None]
        return np.concatenate([everyone, everyone + dense(swaps @ features)])

    alphas = alpha(
        PatternSamples(sparse.vstack([patterns.counts, reduced], format="csr"), total), ratings, level
    )
    items = patterns.pairable - np.bincount(ratings.coder[sizes[ratings.item] == 2], minlength=coders)
    without = np.where(items > 1, alphas[1:], np.nan)
    table = pd.DataFrame(
        {
            "coder": ratings.coders,
            "codings": np.bincount(ratings.coder, minlength=coders),
            "alpha": without,
            "change": without - alphas[0],
            "items": items,
        }
    )
    return table[table["codings"] > 0].sort_values(
        "change", ascending=False, kind="stable", ignore_index=True
    )


def alpha_if_answered(ratings: Ratings, level: Level, unanswered: np.ndarray) -> tuple[float, float]:
    """Alpha if each missing answer, given as its item's position, went against or with the item's majority.

    Against means the farther end of a scale, or else the commonest other value.
    """
    counts = ratings.counts()
    unanswered = unanswered[ratings.per_item()[unanswered] > 0]
    usual = counts[unanswered].argmax(axis=1)
    if level in ("ordinal", "interval", "ratio"):
        contrary = np.where(usual >= counts.shape[1] / 2, 0, counts.shape[1] - 1)
    else:
        first, second = np.argsort(-counts.sum(axis=0), kind="stable")[:2]
        contrary = np.where(usual == first, second, first)

    def filled(value: np.ndarray) -> float:
        patterns = distinct_patterns(counts + count(unanswered, value, counts.shape), ratings.weight)
        weights = patterns.frequency * patterns.weight
        return alpha(
            PatternSamples(patterns.counts, lambda features: (weights @ features)[None]), ratings, level
        ).item()

    return filled(contrary), filled(usual)
