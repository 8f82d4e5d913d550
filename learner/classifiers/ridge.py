"""Ridge regression on texts' vectors, solved in the dual at a cost that is linear in the labels."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve, cholesky
from scipy.linalg.lapack import strtri

from learner.features.space import Vectors

EXACT_UP_TO = 1500  # labels
LANDMARKS = 700
TOLERANCE = 0.01  # of a text's residual, where right and wrong are 1 apart
MOST_ITERATIONS = 60
TINY = 1e-30
FEW_COLUMNS = 4
CACHED = 64  # rows whose floats fit the processor's cache


@dataclass(eq=False)
class Linear:
    """Weights with a column for each output.

    The labelled texts hold few of a corpus's n-grams, so `places` may give each n-gram its row of `ngrams`.
    """

    ngrams: np.ndarray
    dense: np.ndarray
    intercept: np.ndarray
    places: np.ndarray | None = None

    def __call__(self, vectors: Vectors) -> np.ndarray:
        """Texts x outputs."""
        weights = np.asfortranarray(self.dense * np.float32(vectors.step).reshape(-1, 1))
        scores = self.of_ngrams(vectors.ngrams) + self.intercept
        for start in range(0, len(vectors), CACHED):
            steps = vectors.steps[start : start + CACHED].astype(np.float32)
            # One product a row: the rounding of a matrix product depends on the other rows.
            scores[start : start + CACHED] += (steps[:, None] @ weights)[:, 0]
        return scores

    def outputs(self, kept: slice) -> "Linear":
        return Linear(
            self.ngrams[:, kept].copy(), self.dense[:, kept].copy(), self.intercept[kept], self.places
        )

    def of_ngrams(self, ngrams: sparse.csr_array) -> np.ndarray:
        if self.places is not None:
            ngrams = _renumbered(ngrams, self.places, len(self.ngrams))
        return _product(ngrams, self.ngrams)


def ridge(vectors: Vectors, wanted: np.ndarray, noise: np.ndarray) -> Linear:
    """The weights whose dual solves (kernel + 1 + diag(noise)) dual = wanted. Unseen n-grams have place 0."""
    compact, places = _compacted(vectors)
    if len(vectors) <= EXACT_UP_TO:
        dual = cho_solve(cho_factor(compact.kernel() + 1 + np.diag(noise)), wanted)
    else:
        dual = _conjugate_gradients(compact, wanted, noise)
    return replace(_primal(compact, dual), places=places)


def leave_one_out(vectors: Vectors, wanted: np.ndarray, noise: float) -> tuple[Linear, np.ndarray]:
    """The exact weights, and each text's fitted value had it been left out. It holds one square matrix."""
    compact, places = _compacted(vectors)
    matrix = compact.kernel(compact).T  # LAPACK works in place on columns.
    matrix += 1
    matrix[np.diag_indices(len(vectors))] += noise
    inverse_root = strtri(
        cholesky(matrix, lower=True, overwrite_a=True, check_finite=False), 1, overwrite_c=1
    )[0]
    dual = inverse_root.T @ (inverse_root @ wanted.astype(np.float32))
    left_out = wanted - dual / np.einsum("ij,ij->j", inverse_root, inverse_root)[:, None]
    return replace(_primal(compact, dual), places=places), left_out


def _compacted(vectors: Vectors) -> tuple[Vectors, np.ndarray]:
    """Without the sparse columns that none of the texts has, and each column's new place."""
    used = np.zeros(vectors.ngrams.shape[1], dtype=bool)
    used[vectors.ngrams.indices] = True
    places = np.cumsum(used, dtype=np.int32) * used
    return replace(vectors, ngrams=_renumbered(vectors.ngrams, places, used.sum() + 1)), places


def _renumbered(ngrams: sparse.csr_array, places: np.ndarray, width: int) -> sparse.csr_array:
    return sparse.csr_array(
        (ngrams.data, places.take(ngrams.indices), ngrams.indptr), (ngrams.shape[0], width)
    )


def _product(rows: sparse.csr_array, columns: np.ndarray) -> np.ndarray:
    """SciPy multiplies by a few columns up to three times quicker one by one."""
    if columns.shape[1] > FEW_COLUMNS:
        return rows @ columns
    return np.array([rows @ column for column in columns.T]).T


def _primal(vectors: Vectors, dual: np.ndarray) -> Linear:
    single = dual.astype(np.float32)
    dense = np.zeros((vectors.steps.shape[1], dual.shape[1]), dtype=np.float32)
    for start in range(0, len(vectors), CACHED):
        rows = slice(start, start + CACHED)
        dense += vectors.steps[rows].astype(np.float32).T @ single[rows]
    return Linear(
        _product(vectors.ngrams.T, single), dense * np.float32(vectors.step).reshape(-1, 1), dual.sum(axis=0)
    )


def _conjugate_gradients(vectors: Vectors, wanted: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """All outputs at once, since one pass over the texts serves them all."""
    precondition = _preconditioner(vectors, noise)
    dual, residual = np.zeros(wanted.shape), wanted
    direction = preconditioned = precondition(residual)
    size = (residual * preconditioned).sum(axis=0) + TINY
    for _ in range(MOST_ITERATIONS):
        image = _primal(vectors, direction)(vectors) + noise[:, None] * direction
        length = size / ((direction * image).sum(axis=0) + TINY)
        dual, residual = dual + length * direction, residual - length * image
        if np.sqrt((residual**2).sum() / wanted.shape[0]) < TOLERANCE:
            break
        preconditioned = precondition(residual)
        size, before = (residual * preconditioned).sum(axis=0) + TINY, size
        direction = preconditioned + size / before * direction
    return dual


def _preconditioner(vectors: Vectors, noise: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """The inverse of a Nyström approximation to the kernel, plus a diagonal for what that leaves out."""
    landmarks = vectors[np.random.default_rng(0).permutation(len(vectors))[:LANDMARKS]]
    root = np.linalg.cholesky(landmarks.kernel() + 1 + 0.01 * np.eye(len(landmarks)))
    whitening = np.linalg.inv(root).T.astype(np.float32)
    # Labels x landmarks is the largest array of a fit, so it is worked on in place.
    factor, left_out = vectors.kernel(landmarks), np.empty(len(vectors))
    for rows, part in vectors.chunks():
        factor[rows] = (factor[rows] + 1) @ whitening
        left_out[rows] = (part.dense**2).sum(1) + (part.ngrams**2).sum(1) + 1 - (factor[rows] ** 2).sum(1)
    scale = ((np.maximum(left_out, np.median(left_out)) + noise) ** -0.5)[:, None]
    factor *= scale
    core = cho_factor(np.eye(len(landmarks)) + factor.T @ factor)

    def precondition(residual: np.ndarray) -> np.ndarray:
        scaled = scale * residual
        explained = cho_solve(core, factor.T @ scaled.astype(np.float32))
        return scale * (scaled - factor @ explained.astype(np.float32))

    return precondition
