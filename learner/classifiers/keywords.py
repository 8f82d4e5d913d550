"""The n-grams that the labels single out, which get more weight."""

import numpy as np
from scipy import sparse

CHANCE = 2.0  # the chi-square up to which an n-gram gets no more weight than any other
SATURATION = 400  # labels
DOUBLED_AT = 3.0
HEAVIEST = 400.0  # Larger weights would be too much for a solver in single precision.


def weights(ngrams: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """They grow faster than the evidence, so that one decisive word can outweigh the encoders after few labels."""
    found = evidence(ngrams, y)
    return np.minimum(found * (1 + found / DOUBLED_AT), HEAVIEST)


def evidence(ngrams: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """For each n-gram, how far its chi-square with a category is beyond chance, on average.

    The largest would grow with the number of categories by chance alone.
    """
    found = np.zeros(ngrams.shape[1], dtype=np.float32)
    texts = np.bincount(ngrams.indices, minlength=ngrams.shape[1])
    seen = np.flatnonzero(texts > 1)
    if len(seen):
        present = (ngrams[:, seen] > 0).astype(np.float32)
        texts, share = texts[seen, None], y.mean(axis=0)
        excess = present.T @ y.astype(np.float32) - texts * share
        chi_square = excess**2 / (share * (1 - share) * (texts * (1 - texts / len(y)) + 1) + 1)
        # Chi-squares grow with the labels, but a keyword's importance does not.
        found[seen] = np.maximum(chi_square - CHANCE, 0).mean(axis=1) * min(1, SATURATION / len(y))
    return found
