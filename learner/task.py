"""What is to be learnt, and by which method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from learner.classifiers.presets import FINE_TUNED, PRESETS
from learner.machines import Machine


@dataclass(frozen=True)
class Recipe:
    """A classifier of `presets.PRESETS` with its options, and a strategy of `strategies.STRATEGIES`."""

    classifier: str = "default"
    strategy: str = "default"
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def encoded(self) -> bool:
        """Whether its classifier learns from the encoder, the codebook, machines and context."""
        return PRESETS[self.classifier].encoded

    @property
    def quick(self) -> "Recipe":
        """What keeps up with the coders. Fine-tuning cannot, so the default classifier stands in for it."""
        return Recipe(strategy=self.strategy) if self.classifier == FINE_TUNED else self


@dataclass(frozen=True, eq=False)
class Target:
    """The labels of one variable.

    rows: positions in the corpus of the n labelled texts.
    y: n x K booleans, one true a row unless `multi`.
    descriptions: for each category its name, definition and examples as one text; may be empty.
    random: for each row, whether it was drawn at random; None where all were.
    description_encodings: `Encoder.encode(descriptions)`, where the corpus has encodings.
    ordered: whether the categories are the steps of a scale.
    weights: for each random row, its inverse inclusion probability on any scale; None where all are equal.
    machines: from `machines.machines_of` on the same corpus. Only an `encoded` recipe uses them.
    parents: in a tree, the position of each category's parent, or -1 for a top code.
    hypotheses: for each category a statement about a text, for a model trained on inference; may be empty.
    """

    rows: np.ndarray
    y: np.ndarray
    multi: bool = False
    descriptions: Sequence[str] = ()
    random: np.ndarray | None = None
    description_encodings: np.ndarray | None = None
    ordered: bool = False
    weights: np.ndarray | None = None
    machines: Sequence[Machine] = ()
    parents: Sequence[int] = ()
    hypotheses: Sequence[str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", np.asarray(self.rows, dtype=np.intp))
        object.__setattr__(self, "y", np.asarray(self.y, dtype=bool))

    @property
    def drawn_at_random(self) -> np.ndarray:
        return np.ones(len(self.rows), dtype=bool) if self.random is None else np.asarray(self.random, bool)

    @property
    def sample_weights(self) -> np.ndarray:
        """0 for the rows that were not drawn at random."""
        return self.drawn_at_random * (1.0 if self.weights is None else self.weights)

    def subset(self, kept: np.ndarray | slice) -> "Target":
        weights = None if self.weights is None else self.weights[kept]
        return replace(
            self, rows=self.rows[kept], y=self.y[kept], random=self.drawn_at_random[kept], weights=weights
        )
