"""A regression's terms as a matrix, with fixed effects kept sparse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import splu

from learner.intervals import Floats

Term = tuple[int, ...]
"""The columns of a table whose product the term is. The empty term is the intercept."""

Dummies: TypeAlias = sparse.csr_array | Floats
"""Sparse, unless there are no columns: an empty dense table is many times quicker."""

# Two sets of fixed effects overlap, and a level may have no row. This much ridge makes both solvable.
_JITTER = 1e-10
_COLLINEAR = 1e-8
_ROWS_AT_ONCE = 200


def products(table: Floats, terms: Sequence[Term]) -> Floats:
    """Rows x terms."""
    matrix = np.ones((len(table), len(terms)), order="F")
    for place, term in enumerate(terms):
        for column in term:
            matrix[:, place] *= table[:, column]
    return matrix


def dummies(levels: NDArray[np.intp]) -> Dummies:
    """A column for each level of each set of fixed effects, from rows x sets of level numbers."""
    rows, sets = levels.shape
    if not sets:
        return np.zeros((rows, 0))
    counts = levels.max(axis=0, initial=-1) + 1
    columns = (levels + np.cumsum(counts) - counts).ravel()
    return sparse.csr_array(
        (np.ones(rows * sets), columns, np.arange(rows + 1) * sets), shape=(rows, counts.sum())
    )


@dataclass(frozen=True, eq=False)
class Design:
    """The matrix [dense, fixed]. Coefficients are in that order too."""

    dense: Floats
    fixed: Dummies

    @property
    def terms(self) -> int:
        return self.dense.shape[1]

    @property
    def width(self) -> int:
        return self.terms + self.fixed.shape[1]

    def __getitem__(self, rows: NDArray) -> "Design":
        return Design(self.dense[rows], self.fixed[rows])

    def __matmul__(self, coefficients: Floats) -> Floats:
        linear = self.dense @ coefficients[: self.terms]
        return linear + self.fixed @ coefficients[self.terms :] if self.fixed.size else linear

    def toarray(self) -> Floats:
        fixed = sparse.csr_array(self.fixed).toarray()
        return np.hstack([self.dense, fixed]) if fixed.size else self.dense

    def with_rows(self, dense: Floats) -> "Design":
        """Further rows, which belong to no level of the fixed effects."""
        none = sparse.csr_array((len(dense), self.fixed.shape[1]))
        return Design(np.vstack([self.dense, dense]), sparse.vstack([self.fixed, none], format="csr"))

    def sums(self, values: Floats) -> Floats:
        """X'v."""
        return np.concatenate([self.dense.T @ values, self.fixed.T @ values])


class Information:
    """X'WX, plus a ridge, ready for solving. The fixed effects are eliminated first, so there can be many."""

    def __init__(self, design: Design, weights: Floats, ridge: float = 0.0) -> None:
        weighted = design.dense * weights[:, None]
        self._full = weighted.T @ design.dense + ridge * np.eye(design.terms)
        self._cross = design.fixed.T @ weighted
        self._fixed = None
        if design.fixed.shape[1]:
            block = design.fixed.T @ sparse.diags_array(weights) @ design.fixed
            padding = sparse.diags_array(ridge + _JITTER * (np.abs(block.diagonal()) + 1e-6))
            self._fixed = splu(sparse.csc_array(block + padding), permc_spec="MMD_AT_PLUS_A")
        self._explained = self._solve_fixed(self._cross)
        self.within = self._full - self._cross.T @ self._explained

    def _solve_fixed(self, right: Floats) -> Floats:
        return self._fixed.solve(right) if self._fixed else right

    def solve(self, right: Floats) -> Floats:
        """(X'WX)⁻¹ times a vector or matrix."""
        terms = len(self.within)
        dense = np.linalg.solve(self.within, right[:terms] - self._explained.T @ right[terms:])
        return np.concatenate([dense, self._solve_fixed(right[terms:]) - self._explained @ dense])

    def without_fixed(self, design: Design) -> Floats:
        """The terms, less what the fixed effects explain of them."""
        return design.dense - design.fixed @ self._explained

    def fixed_leverages(self, rows: sparse.csr_array) -> Floats:
        """How far each of these rows of dummies moves its own fixed effects: f'(F'WF)⁻¹f."""
        parts = (rows[at : at + _ROWS_AT_ONCE].T.toarray() for at in range(0, rows.shape[0], _ROWS_AT_ONCE))
        return np.concatenate([(part * self._solve_fixed(part)).sum(axis=0) for part in parts])

    def first_collinear(self) -> int | None:
        """The first term that the fixed effects and the terms before it explain in full."""
        left = self.within.copy()
        for term in range(len(left)):
            if left[term, term] <= _COLLINEAR * self._full[term, term]:
                return term
            left -= np.outer(left[term], left[term]) / left[term, term]
        return None
