"""Texts as sequences of token numbers, and the word vectors that the embedding starts from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from learner.rollcall.settings import NetworkSettings


@dataclass(frozen=True)
class Vocabulary:
    """The commonest terms, numbered from 1; 0 is padding."""

    numbers: dict[str, int]
    max_tokens: int

    @classmethod
    def of(cls, texts: Sequence[list[str]], settings: NetworkSettings) -> "Vocabulary":
        commonest = Counter(chain.from_iterable(texts)).most_common(settings.vocabulary)
        return cls({term: n for n, (term, _) in enumerate(commonest, start=1)}, settings.max_tokens)

    def encode(self, texts: Iterable[list[str]]) -> list[np.ndarray]:
        """Each text's first `max_tokens` known terms."""
        known = ([self.numbers[term] for term in text if term in self.numbers] for text in texts)
        return [np.array(text[: self.max_tokens], dtype=np.int64) for text in known]

    def counts(self, texts: Sequence[np.ndarray]) -> sparse.csr_matrix:
        """Encoded texts x token numbers."""
        rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
        shape = (len(texts), len(self.numbers) + 1)
        return sparse.csr_matrix((np.ones(len(rows)), (rows, np.concatenate(texts))), shape)


def word_vectors(counts: sparse.csr_matrix, settings: NetworkSettings, seed: int) -> np.ndarray:
    """A row for padding and for each term: uniform noise, plus, with `latent_start`, the term's place on the
    main axes of the texts' TF-IDF matrix. A few hundred labels are too few to learn that from scratch."""
    vectors = (
        np.random.default_rng(seed).uniform(-1, 1, (counts.shape[1], settings.embedding)) * settings.noise
    )
    if settings.latent_start:
        weighting = TfidfTransformer(sublinear_tf=True).fit(counts)
        axes = randomized_svd(weighting.transform(counts), settings.embedding, random_state=seed)[2]
        latent = axes.T * weighting.idf_[:, None]
        vectors[:, : len(axes)] += latent / np.sqrt(np.mean(latent[counts.indices] ** 2))
    vectors[0] = 0
    return vectors.astype(np.float32)
