"""What a regression on partly coded variables is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from learner.intervals import Floats
from learner.regression.design import Design, Term, dummies, products

OUTCOME = 0


@dataclass(frozen=True, eq=False)
class RegressionData:
    """Every array has a row for each item.

    table: the outcome in column 0, then the predictors' columns. A coded column holds probabilities from
        models that never saw the item's label.
    coded: the numbers of the coded columns.
    labels: the true values of the coded columns; they are read only where `weights` is above 0.
    weights: 1/π for the labelled items of the random sample, and 0 for all others.
    chances: each item's chance of being such an item.
    levels: a column of level numbers for each set of fixed effects.
    clusters: each item's cluster number, or None for independent items.
    """

    table: Floats
    terms: Sequence[Term]
    logit: bool
    coded: list[int]
    labels: Floats
    weights: Floats
    chances: Floats
    levels: NDArray[np.intp]
    clusters: NDArray[np.intp] | None = None

    @cached_property
    def answered(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.weights)

    @property
    def cluster_count(self) -> int:
        """0 if the errors are not clustered."""
        return 0 if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def complete(self) -> bool:
        """Whether every value is known, so that there is nothing to correct."""
        return len(self.answered) == len(self.table)

    def filled(self, values: Floats) -> Floats:
        """The table with these values in its coded columns."""
        table = self.table.copy()
        table[:, self.coded] = values
        return table

    def design(self, table: Floats, items: NDArray[np.intp] | slice = slice(None)) -> Design:
        """`table` has a row for each of the `items`."""
        return Design(products(table, self.terms), dummies(self.levels)[items])
