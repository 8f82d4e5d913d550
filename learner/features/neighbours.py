"""Which texts stand around which."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse


def link(texts: Sequence[str], around: Sequence[Sequence[str]]) -> tuple[list[str], sparse.csr_array]:
    """The texts, followed by those neighbours that are not among them; and a square matrix of weights on them.

    Each sequence of `around` has a neighbour for every text, such as the sentence before it, or "" for none.
    """
    given = pd.Series([text for side in around for text in side], dtype=object)
    given = given[given.str.strip() != ""]
    every = pd.Index([*texts, *given[~given.isin(texts)].unique()], dtype=object)
    first = np.flatnonzero(~every.duplicated())
    ends = (given.index.to_numpy() % max(len(texts), 1), first[every[first].get_indexer(given)])
    weights = np.full(len(given), 1 / len(around), dtype=np.float32)
    return every.tolist(), sparse.csr_array((weights, ends), shape=(len(every),) * 2)
