"""The corpus: the X of every classifier."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from learner.features.encoder import Encoder
from learner.features.space import CHUNK, STEP, Encodings, Space, Vectors

SAMPLE = 2000  # texts that stand for the corpus
READ_AT_ONCE = 250  # texts


@dataclass(frozen=True, eq=False)
class _Texts:
    """What is known of the texts without an encoder. N-grams are counted on first use, as few classifiers want them."""

    texts: np.ndarray
    columns: pd.DataFrame
    neighbours: sparse.csr_array | None

    @cached_property
    def counted(self) -> tuple[Space, sparse.csr_array]:
        return Space.of(self.texts.tolist(), self.columns)

    @cached_property
    def ids(self) -> np.ndarray:
        return pd.factorize(self.texts)[0]

    @cached_property
    def has_text(self) -> np.ndarray:
        return np.array([bool(text.strip()) for text in self.texts], dtype=bool)

    def shuffled(self, rows: np.ndarray) -> np.ndarray:
        """Positions among these rows in a fixed random order, blank texts last. Files often repeat a pattern."""
        order = np.random.default_rng(0).permutation(len(rows))
        return order[np.argsort(~self.has_text[rows[order]], kind="stable")]


class _Placed:
    """The texts in one space. A text's encoding is fetched when it is first needed."""

    def __init__(self, of: _Texts, encodings: Encodings, space: Space, ngrams: sparse.csr_array) -> None:
        if len(space.mean) not in (0, encodings.shape[1]):
            raise ValueError("The texts must be encoded with the encoder that the model was fitted with.")
        self._encodings, self._space, self._codes = encodings, space, space.codes(of.columns)
        self._vectors = Vectors(ngrams, np.zeros((len(of.texts), len(space.mean)), dtype=np.int8))
        self.is_read = np.full(len(of.texts), not len(space.mean))

    def read(self, rows: np.ndarray) -> None:
        missing = np.unique(rows[~self.is_read[rows]])
        for start in range(0, len(missing), CHUNK):
            part = missing[start : start + CHUNK]
            self._vectors.steps[part] = self._space.steps(self._encodings[part])
            self.is_read[part] = True

    def meaning(self, rows: np.ndarray) -> np.ndarray:
        self.read(rows)
        return np.multiply(self._vectors.steps[rows, self._space.meaning], STEP, dtype=np.float32)

    def __getitem__(self, rows: np.ndarray) -> Vectors:
        self.read(rows)
        return self._space.with_columns(self._vectors[rows], self._codes[rows])


@dataclass(frozen=True, eq=False)
class _Source:
    """What all parts of one corpus share."""

    of: _Texts
    encodings: Encodings
    _placed: dict[Space, _Placed] = field(default_factory=dict)

    @cached_property
    def space(self) -> Space:
        words, ngrams = self.of.counted
        space = words.with_moments(self.encodings[self.of.shuffled(np.arange(len(self.of.texts)))[:SAMPLE]])
        self._placed[space] = _Placed(self.of, self.encodings, space, ngrams)
        return space

    def placed_in(self, space: Space) -> _Placed:
        if space not in self._placed:
            self._placed[space] = _Placed(
                self.of, self.encodings, space, space.ngrams(self.of.texts.tolist())
            )
        return self._placed[space]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Texts with their features. A part of a corpus keeps the whole's term weights, which use no labels."""

    _source: _Source
    _rows: np.ndarray
    _answers: Mapping[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    _places: np.ndarray = field(
        default_factory=lambda: np.zeros(0, dtype=np.intp)
    )  # of each row, in those tables

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: Any) -> "Corpus":
        """The texts at these positions, given as integers, a mask or a slice."""
        return replace(self, _rows=np.atleast_1d(self._rows[rows]))

    @property
    def shape(self) -> tuple[int]:
        """Lets scikit-learn's cross-validation split a corpus like an array."""
        return (len(self),)

    @cached_property
    def texts(self) -> list[str]:
        return self._source.of.texts[self._rows].tolist()

    @property
    def all_texts(self) -> list[str]:
        """Those of the whole corpus that this is a part of, neighbours too."""
        return self._source.of.texts.tolist()

    @property
    def text_ids(self) -> np.ndarray:
        """A number for each text, equal for equal texts."""
        return self._source.of.ids[self._rows]

    @property
    def has_text(self) -> np.ndarray:
        return self._source.of.has_text[self._rows]

    @property
    def space(self) -> Space:
        return self._source.space

    def sample(self) -> np.ndarray:
        """The positions of up to 2,000 texts that stand for all."""
        return np.sort(self._source.of.shuffled(self._rows)[: min(SAMPLE, self.has_text.sum())])

    def vectors(self) -> Vectors:
        return self._source.placed_in(self.space)[self._rows]

    def meaning(self) -> np.ndarray:
        """The sentence embeddings, as `Vectors.meaning` gives them."""
        return self._source.placed_in(self.space).meaning(self._rows)

    def stretches(self, space: Space) -> Iterator[Vectors]:
        """The vectors a stretch at a time, in a model's space, which may be that of another corpus."""
        for start in range(0, len(self), CHUNK):
            yield self._source.placed_in(space)[self._rows[start : start + CHUNK]]

    @property
    def has_neighbours(self) -> bool:
        return self._source.of.neighbours is not None

    def with_neighbours(self) -> tuple["Corpus", np.ndarray, sparse.csr_array]:
        """These texts together with their neighbours, the place of each among those, and its weights on them."""
        if (neighbours := self._source.of.neighbours) is None:
            return self, np.arange(len(self)), sparse.csr_array((len(self),) * 2, dtype=np.float32)
        rows = np.union1d(self._rows, (links := neighbours[self._rows]).indices)
        return replace(self, _rows=rows), np.searchsorted(rows, self._rows), links[:, rows]

    def with_encodings(self, encodings: Encodings) -> "Corpus":
        """The same texts, whose n-grams are not counted again. `encodings` has a row for each of `all_texts`."""
        return replace(self, _source=_Source(self._source.of, encodings))

    def read(self, progress: Callable[[float, str], None]) -> None:
        """Fetch every encoding now, in random order, so that those read so far stand for the rest."""
        order = self._source.of.shuffled(self._rows)
        if "space" not in vars(
            self._source
        ):  # It needs these at once, so they are encoded with progress first.
            for start in range(0, min(len(order), SAMPLE), READ_AT_ONCE):
                progress(start / len(order), "Reading the texts")
                self._source.encodings[self._rows[order[start : start + READ_AT_ONCE]]]
        placed = self._source.placed_in(self.space)
        for start in range(0, len(order), READ_AT_ONCE):
            placed.read(self[order[start : start + READ_AT_ONCE]].with_neighbours()[0]._rows)
            progress(min(max(start + READ_AT_ONCE, SAMPLE) / len(order), 1), "Reading the texts")

    @property
    def is_read(self) -> np.ndarray:
        """Which texts can be scored without waiting for the encoder."""
        if "space" not in vars(self._source):
            return np.full(len(self), not self._source.encodings.shape[1])
        read = self._source.placed_in(self.space).is_read
        if (neighbours := self._source.of.neighbours) is not None:
            read = read & (neighbours @ ~read == 0)
        return read[self._rows]

    def with_answers(self, answers: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> "Corpus":
        """`answers` has two tables for each machine, with a row for each text here: see `learner.machines`."""
        places = np.zeros(len(self._source.of.texts), dtype=np.intp)
        places[self._rows] = np.arange(len(self))
        return replace(self, _answers=answers, _places=places)

    def answers(self, machine: str) -> np.ndarray | None:
        """Its two tables for these texts, if the corpus has them."""
        found = self._answers.get(machine)
        return None if found is None else np.array([table[self._places[self._rows]] for table in found])


def featurize(
    texts: Sequence[str],
    encodings: Encodings | None = None,
    columns: pd.DataFrame | None = None,
    neighbours: sparse.csr_array | None = None,
) -> Corpus:
    """A corpus of the texts and their rows from `Encoder.encode`; with None, of words alone.

    `columns` are strings, with a row for each of the first texts. `neighbours` comes from `neighbours.link`.
    """
    held = np.array(list(texts), dtype=object)
    if encodings is None:
        encodings = np.empty((len(held), 0), dtype=np.float16)
    if encodings.shape[0] != len(held):
        raise ValueError(f"{len(held)} texts came with {encodings.shape[0]} encodings.")
    table = (
        pd.DataFrame(columns).reset_index(drop=True).reindex(range(len(held)), fill_value="").astype("str")
    )
    return Corpus(_Source(_Texts(held, table, neighbours), encodings), np.arange(len(held)))


def read_with(encoder: Encoder | None, texts: Sequence[str]) -> Corpus:
    """A corpus of a few texts, encoded on the spot."""
    return featurize(texts, encoder.encode(texts) if encoder else None)
