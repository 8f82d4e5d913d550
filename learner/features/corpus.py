"""The corpus: the X of every classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from learner.features.encoder import Encoder
from learner.features.space import CHUNK, Encodings, Space, Vectors

SAMPLE = 2000  # texts


@dataclass(frozen=True, eq=False)
class _Source:
    """What all parts of one corpus share. Vectors are made on first use, as few classifiers want them."""

    texts: np.ndarray
    encodings: Encodings
    _placed_in: dict[Space, Vectors] = field(default_factory=dict)

    @cached_property
    def space(self) -> Space:
        space, vectors = Space.of(self.texts.tolist(), self.encodings)
        self._placed_in[space] = vectors
        return space

    def placed_in(self, space: Space) -> Vectors:
        if space not in self._placed_in:
            self._placed_in[space] = space.place(self.texts.tolist(), self.encodings)
        return self._placed_in[space]

    @cached_property
    def text_ids(self) -> np.ndarray:
        return pd.factorize(self.texts)[0]

    @cached_property
    def has_text(self) -> np.ndarray:
        return np.array([bool(text.strip()) for text in self.texts], dtype=bool)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Texts with their features. A part of a corpus keeps the whole's term weights, which use no labels."""

    _source: _Source
    _rows: np.ndarray

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: Any) -> "Corpus":
        """The texts at these positions, given as integers, a mask or a slice."""
        return Corpus(self._source, np.atleast_1d(self._rows[rows]))

    @property
    def shape(self) -> tuple[int]:
        """Lets scikit-learn's cross-validation split a corpus like an array."""
        return (len(self),)

    @cached_property
    def texts(self) -> list[str]:
        return self._source.texts[self._rows].tolist()

    @property
    def text_ids(self) -> np.ndarray:
        """A number for each text, equal for equal texts."""
        return self._source.text_ids[self._rows]

    @property
    def space(self) -> Space:
        return self._source.space

    def sample(self) -> np.ndarray:
        """The positions of up to 2,000 texts that stand for all. None is blank."""
        # Not every nth text, as files often repeat a pattern.
        order = np.random.default_rng(0).permutation(len(self))
        return np.sort(order[self._source.has_text[self._rows[order]]][:SAMPLE])

    def vectors(self) -> Vectors:
        return self._source.placed_in(self.space)[self._rows]

    def stretches(self, space: Space) -> Iterator[Vectors]:
        """The vectors a stretch at a time, in a model's space, which may be that of another corpus."""
        for start in range(0, len(self), CHUNK):
            yield self._source.placed_in(space)[self._rows[start : start + CHUNK]]


def featurize(texts: Sequence[str], encodings: Encodings | None = None) -> Corpus:
    """A corpus of the texts and their rows from `Encoder.encode`; with None, of words alone."""
    held = np.array(list(texts), dtype=object)
    if encodings is None:
        encodings = np.empty((len(held), 0), dtype=np.float16)
    if encodings.shape[0] != len(held):
        raise ValueError(f"{len(held)} texts came with {encodings.shape[0]} encodings.")
    return Corpus(_Source(held, encodings), np.arange(len(held)))


def read_with(encoder: Encoder | None, texts: Sequence[str]) -> Corpus:
    """A corpus of a few texts, encoded on the spot."""
    return featurize(texts, encoder.encode(texts) if encoder else None)
