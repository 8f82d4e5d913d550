"""The default learner's feature space: what a corpus teaches without labels, and texts placed in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from learner.features import columns
from learner.features.checkpoints import ENGLISH, TONE
from learner.features.ngrams import BUCKETS, count_ngrams

# The squared length that each view has in a text's vector.
WORDS, CHARACTERS, MEANING = 0.3, 0.3, 0.3
# By the width of the encodings: where each of their views ends, and its squared length. The views are a
# sentence embedding, two inner layers that carry form, and the second encoder's, which carries tone.
DENSE_VIEWS = {
    ENGLISH.width: {ENGLISH.layer_width: MEANING, ENGLISH.width: 0.4},
    ENGLISH.width + TONE.width: {
        ENGLISH.layer_width: MEANING,
        ENGLISH.width: 0.3,
        ENGLISH.width + TONE.width: 0.5,
    },
}
LONE_VIEW = 0.5
WORD_IDF_POWER = 0.75  # Below 1, since words as common as "may" and "not" often decide a label.
SMALL_CORPUS = 1000  # texts; a larger one drops the n-grams that only one text has
STEP = 1 / 768  # Encodings are held as 8-bit multiples of this, a quarter of the memory of floats.
CHUNK = 1024  # rows


class Encodings(Protocol):
    """A row from `Encoder.encode` for each text: an array, or something that fetches rows as one does."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: np.ndarray, /) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Vectors:
    """Texts in a space: TF-IDF of their n-grams, then the features of the user's columns, beside their encodings."""

    ngrams: sparse.csr_array
    steps: np.ndarray
    step: np.ndarray | float = STEP  # for all columns, or for each

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, rows: np.ndarray | slice) -> "Vectors":
        return Vectors(self.ngrams[rows], self.steps[rows], self.step)

    @property
    def dense(self) -> np.ndarray:
        return np.multiply(self.steps, self.step, dtype=np.float32)

    def meaning(self, space: "Space") -> np.ndarray:
        """The columns of `dense` that are the sentence embedding."""
        return np.multiply(self.steps[:, space.meaning], self.step, dtype=np.float32)

    def chunks(self) -> Iterator[tuple[slice, "Vectors"]]:
        for start in range(0, len(self), CHUNK):
            rows = slice(start, start + CHUNK)
            yield rows, self[rows]

    def kernel(self, others: "Vectors | None" = None) -> np.ndarray:
        """The inner product of each text with each of the others, by default these same texts."""
        right = self if others is None else others
        texts = np.bincount(right.ngrams.indices, minlength=right.ngrams.shape[1])
        # A sparse product spends nearly all its time on the few n-grams that many texts share.
        is_common = texts > max(len(right) // 40, 10)
        common, rare = np.flatnonzero(is_common), np.flatnonzero(~is_common & (texts > 0))

        def halves(part: Vectors) -> tuple[np.ndarray, sparse.csr_array]:
            return np.hstack([part.dense, part.ngrams[:, common].toarray()]), part.ngrams[:, rare]

        dense, scattered = halves(right)
        if others is None:
            return (dense @ dense.T + (scattered @ scattered.T).toarray()).astype(float)
        products = np.empty((len(self), len(right)), dtype=np.float32)
        for rows, part in self.chunks():
            first, second = halves(part)
            products[rows] = first @ dense.T + (second @ scattered.T).toarray()
        return products


@dataclass(frozen=True, eq=False)
class Space:
    """The hash buckets in use with their inverse document frequencies, the columns, and the encodings' moments."""

    buckets: np.ndarray
    idf: np.ndarray
    codings: tuple[columns.Coding, ...]
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], table: pd.DataFrame) -> tuple["Space", sparse.csr_array]:
        """A space without encodings, and the texts' n-grams in it."""
        counts = list(count_ngrams(texts))
        frequency = np.zeros(2 * BUCKETS, dtype=np.int64)
        for run in counts:
            np.add.at(frequency, run.indices, 1)
        buckets = np.flatnonzero(frequency > (len(texts) > SMALL_CORPUS))
        idf = 1 + np.log((1 + len(texts)) / (1 + frequency[buckets]))
        idf[buckets < BUCKETS] **= WORD_IDF_POWER
        none = np.zeros(0, dtype=np.float32)
        space = cls(buckets, idf.astype(np.float32), columns.codings(table), none, none)
        return space, space._weighted(counts)

    def with_moments(self, encodings: np.ndarray) -> "Space":
        sample = (
            encodings.astype(np.float32) if len(encodings) else np.zeros((1, encodings.shape[1]), np.float32)
        )
        deviation = sample.std(axis=0)
        # The floor keeps the rounding noise of an encoder's dead units from being magnified.
        deviation += 0.02 * deviation.sum() / max(len(deviation), 1) + 1e-6
        return replace(self, mean=sample.mean(axis=0), deviation=deviation)

    @property
    def dense_views(self) -> dict[int, float]:
        return DENSE_VIEWS.get(len(self.mean), {len(self.mean): LONE_VIEW})

    @property
    def meaning(self) -> slice:
        """The columns of the encodings that are a sentence embedding."""
        return slice(min(self.dense_views))

    @property
    def words(self) -> int:
        """The number of n-gram columns that are words; the others are characters."""
        return int(np.searchsorted(self.buckets, BUCKETS))

    def view_edges(self, vectors: Vectors) -> tuple[list[int], list[int]]:
        """Where each view starts and ends: words, characters, columns and their crossings; then the encodings'."""
        sparse_edges = [0, self.words, len(self.buckets)]
        if self.codings:
            sparse_edges += [
                len(self.buckets) + sum(max(each.size, 1) for each in self.codings),
                vectors.ngrams.shape[1],
            ]
        return sparse_edges, [0, *self.dense_views]

    def views(self, vectors: Vectors) -> list[Vectors]:
        """Each view alone."""
        ngrams, steps = vectors.ngrams, vectors.steps
        sparse_edges, dense_edges = self.view_edges(vectors)
        return [
            *(Vectors(ngrams[:, start:end], steps[:, :0]) for start, end in pairwise(sparse_edges)),
            *(Vectors(ngrams[:, :0], steps[:, start:end]) for start, end in pairwise(dense_edges)),
        ]

    def by_column(self, weights: np.ndarray, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
        """A number for each view, spread over the sparse columns and over the dense ones."""
        sparse_edges, dense_edges = self.view_edges(vectors)
        first, second = np.split(weights, [len(sparse_edges) - 1])
        return np.repeat(first, np.diff(sparse_edges)), np.repeat(second, np.diff(dense_edges))

    def codes(self, table: pd.DataFrame) -> np.ndarray:
        """Texts x `codings`."""
        return (
            np.array([each.codes(table) for each in self.codings], dtype=np.int32)
            .reshape(len(self.codings), len(table))
            .T
        )

    def with_columns(self, vectors: Vectors, codes: np.ndarray) -> Vectors:
        if not self.codings:
            return vectors
        crossed = columns.crossings(
            self.codings, codes, vectors.ngrams[:, : self.words], vectors.meaning(self)
        )
        blocks = [vectors.ngrams, *columns.indicators(self.codings, codes), *crossed]
        return replace(vectors, ngrams=sparse.hstack(blocks, "csr"))

    def ngrams(self, texts: Sequence[str]) -> sparse.csr_array:
        return self._weighted(list(count_ngrams(texts)))

    def _weighted(self, counts: list[sparse.csr_array]) -> sparse.csr_array:
        for number, run in enumerate(counts):
            counts[number] = self._tfidf(run[:, self.buckets])
        return sparse.vstack(counts, format="csr")

    def _tfidf(self, counts: sparse.csr_array) -> sparse.csr_array:
        values = (1 + np.log(counts.data)) * self.idf[counts.indices]
        is_character = counts.indices >= self.words
        view = 2 * np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr)) + is_character
        squares = np.bincount(view, values**2, minlength=2 * counts.shape[0]).reshape(-1, 2)
        counts.data = values / np.sqrt(squares / (WORDS, CHARACTERS)).astype(np.float32).ravel()[view]
        return counts

    def steps(self, encodings: np.ndarray) -> np.ndarray:
        """Standardised, each view of its own length, in multiples of STEP."""
        dense = (encodings.astype(np.float32) - self.mean) / self.deviation
        for view, share in zip(
            np.hsplit(dense, list(self.dense_views)), self.dense_views.values(), strict=False
        ):
            view *= share**0.5 / STEP / (np.linalg.norm(view, axis=1, keepdims=True) + 1e-9)
        return np.rint(dense, out=dense).clip(-127, 127, out=dense)
