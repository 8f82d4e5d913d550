"""The bias that a corrected logit has because its sample is small.

The corrected equation is unbiased, but log odds are a curved function of it, so its root lies a little too far
from 0. This is the second-order term of that root's expansion. docs/methods/regression.md has the formula.
"""

import numpy as np

from learner.intervals import Floats
from learner.regression.data import RegressionData
from learner.regression.design import Design
from learner.regression.glm import Solution, mean_and_slope

ROWS_AT_ONCE = 5000


def sampling_bias(
    data: RegressionData, design: Design, outcome: Floats, weights: Floats, solution: Solution, trust: float
) -> Floats:
    """For each term. The rows are every item as predicted, and then the labelled ones as they are."""
    mean, slope = mean_and_slope(design @ solution.coefficients, logit=True)
    residual, slope = (outcome - mean) * solution.used, slope * solution.used
    sides = [(np.arange(len(data.table), len(outcome)), 1.0), (data.answered, -trust)]
    noise = data.weights[data.answered] * (data.weights[data.answered] - 1)
    errors = sum(sign * residual[rows, None] * design[rows].toarray() for rows, sign in sides)
    moves = solution.information.solve(np.transpose(errors)).T  # what each label's error does to the root
    covariance = moves.T @ (noise[:, None] * moves)

    def along(rows: np.ndarray, vectors: Floats) -> Floats:
        return (design[rows].toarray() * vectors).sum(axis=1)

    parts = np.array_split(np.arange(len(outcome)), 1 + len(outcome) // ROWS_AT_ONCE)
    variances = np.concatenate([along(rows, design[rows] @ covariance) for rows in parts])
    pulls = weights * slope * (0.5 - mean) * variances
    for rows, sign in sides:
        pulls[rows] += sign * noise * slope[rows] * along(rows, moves)
    bias = -solution.information.solve(design.sums(pulls))[: design.terms]
    # The expansion fails close to separation, where it would give a bias of several standard errors.
    return bias / (1 + (bias**2 / np.maximum(np.diag(covariance)[: design.terms], 1e-300)).max())
