"""Two categories that may be one category under two names, as when two files spell it differently."""

from difflib import SequenceMatcher

import numpy as np
from scipy import sparse

from learner.agreement.ratings import Ratings, count

CHANCE = 0.001


def likely_synonyms(ratings: Ratings) -> list[tuple[int, int]]:
    """Pairs of positions in `ratings.categories`, the rarer one first. No category is in two pairs.

    The two are given to the same items, yet no coder ever uses both. That must be too consistent for chance:
    if a share p of their uses is the first, a coder with n uses keeps to one with probability pⁿ + (1 − p)ⁿ.
    """
    ratings = ratings.where(ratings.per_item()[ratings.item] > 1)
    member = sparse.csr_array(ratings.member.astype(np.int64))
    uses = count(ratings.coder, ratings.value, (len(ratings.coders), len(ratings.member))) @ member
    on_item, by_coder = (ratings.counts() @ member > 0).astype(int), (uses > 0).astype(int)
    together = (on_item.T @ on_item).toarray()
    apart = np.triu((together > 0) & ((by_coder.T @ by_coder).toarray() == 0))
    # Someone who gives one answer to everything is not spelling anything differently.
    discerning = by_coder.T @ (by_coder.sum(axis=1) > 1) > 0
    totals, columns, candidates = uses.sum(axis=0), uses.tocsc(), []
    for first, second in np.argwhere(apart & np.outer(discerning, discerning)).tolist():
        share = totals[first] / (totals[first] + totals[second])
        n = np.concatenate([columns.data[columns.indptr[k] : columns.indptr[k + 1]] for k in (first, second)])
        if np.prod(share**n + (1 - share) ** n) < CHANCE:
            one, other = (str(ratings.categories[k]).casefold() for k in (first, second))
            overlap = 2 * together[first, second] / (together[first, first] + together[second, second])
            likeness = overlap + SequenceMatcher(None, one, other).ratio() ** 2
            candidates.append((likeness, (first, second) if share < 0.5 else (second, first)))
    pairs: list[tuple[int, int]] = []
    for _, pair in sorted(candidates, reverse=True):
        if not any(set(pair) & set(taken) for taken in pairs):
            pairs.append(pair)
    return sorted(pairs)
