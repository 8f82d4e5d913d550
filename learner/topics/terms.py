"""The document-term matrix for topics: stems, each shown as its commonest word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from learner.features.counts import Counts, Preprocessing, tokenize

MAX_TERMS = 10_000


@dataclass(frozen=True)
class TermCounts:
    """`counts` has one row a text and one column for each of `words`."""

    counts: sparse.csr_array
    words: list[str]


def count_terms(texts: Sequence[str]) -> TermCounts:
    """Leaves out single letters, and stems in only one text or in over nine tenths of them."""
    counter = Counts(Preprocessing(stem=False, min_documents=1, max_terms=10 * MAX_TERMS))
    counts = counter.fit_transform(texts)
    commonest = np.argsort(-np.asarray(counts.sum(axis=0)).ravel(), kind="stable")
    words = counter.terms_[commonest]
    stemming = Preprocessing(counter.preprocessing_.language, stop_words=False)
    stems = [" ".join(stem) for stem in tokenize(list(words), stemming)]
    _, first, stem_of = np.unique(stems, return_index=True, return_inverse=True)
    merge = sparse.csr_array((np.ones(len(words)), (commonest, stem_of)), shape=(len(words), len(first)))
    merged, shown = sparse.csr_array(counts @ merge), words[first]
    documents = np.bincount(merged.indices, minlength=len(shown))
    long_enough = np.array([len(word) > 1 for word in shown], dtype=bool)
    useful = np.flatnonzero((documents > 1) & (documents <= 0.9 * len(texts)) & long_enough)
    kept = np.sort(useful[np.argsort(-documents[useful], kind="stable")[:MAX_TERMS]])
    return TermCounts(merged[:, kept].astype(np.float32).sorted_indices(), shown[kept].tolist())
