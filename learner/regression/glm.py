"""Linear and logit models by Newton's method, on rows whose weights may be negative.

The corrected estimating equation subtracts predicted rows from labelled ones, which the usual libraries
refuse. With positive weights the results are statsmodels'.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from learner.intervals import Floats
from learner.regression.design import Design, Information

MOST_STEPS = 25  # Separated log odds grow by about 1 a step, and double precision ends near 36.


class NotEstimable(Exception):
    """The data do not determine a coefficient. `term` is its number, or None for the fixed effects."""

    def __init__(self, term: int | None) -> None:
        self.term = term


class Collinear(NotEstimable):
    pass


class Separated(NotEstimable):
    pass


class Undetermined(NotEstimable):
    """The correction has left a term no variation, which only too few labels can do."""


class OneCluster(NotEstimable):
    """A single cluster decides the term, so nothing shows how much it varies between clusters."""


def mean_and_slope(linear: Floats, logit: bool) -> tuple[Floats, Floats]:
    """The expected outcome, and its derivative by the linear predictor."""
    if not logit:
        return linear, np.ones_like(linear)
    mean = expit(linear)
    return mean, mean * (1 - mean)


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    information: Information
    used: Floats  # for each row 1, or 0 if a logit left out its level of the fixed effects


def solve(design: Design, outcome: Floats, weights: Floats, logit: bool) -> Solution:
    """The root of Σ weight · x · (outcome − mean)."""
    used = _varying(design, outcome, weights) if logit else np.ones(len(outcome))
    weights = weights * used
    if (term := Information(design, np.abs(weights)).first_collinear()) is not None:
        raise Collinear(term)
    coefficients = np.zeros(design.width)
    for _ in range(MOST_STEPS):
        mean, slope = mean_and_slope(design @ coefficients, logit)
        information = Information(design, weights * slope)
        try:
            step = information.solve(design.sums(weights * (outcome - mean)))
        except np.linalg.LinAlgError:
            break
        move = np.abs(used * (design @ step)).max()
        coefficients += step / max(move / 5, 1) if logit else step
        if move <= 1e-7 * (1 if logit else max(np.abs(outcome).max(), 1e-300)):
            if (term := information.first_collinear()) is not None:
                raise (Undetermined if (weights < 0).any() else Separated)(term)
            return Solution(coefficients, information, used)
    slopes = np.abs(coefficients[: design.terms]) * np.ptp(design.dense, axis=0)
    raise Separated(int(slopes.argmax()))


def solve_ridge(design: Design, outcome: Floats, offset: Floats, ridge: float) -> Floats:
    """The coefficients of a logit that starts from `offset`, under a normal prior of precision `ridge`."""
    coefficients = np.zeros(design.width)
    for _ in range(MOST_STEPS):
        mean, slope = mean_and_slope(offset + design @ coefficients, logit=True)
        step = Information(design, slope, ridge).solve(design.sums(outcome - mean) - ridge * coefficients)
        move = np.abs(design @ step).max(initial=0)
        coefficients += step / max(move / 3, 1)
        if move < 1e-3:
            break
    return coefficients


def _varying(design: Design, outcome: Floats, weights: Floats) -> Floats:
    """0 for the rows of a level whose outcome is always the same: its effect is infinite, and it tells nothing.

    The same goes for a level whose corrected share lies beyond 0 or 1.
    """
    used = np.ones(len(outcome))
    while design.fixed.size:
        ones, zeros = (design.fixed.T @ (used * weights * side) for side in (outcome, 1 - outcome))
        now = used * (design.fixed @ (np.minimum(ones, zeros) <= 1e-9) == 0)
        if not (now * weights).any():
            raise Separated(None)
        if (now == used).all():
            break
        used = now
    return used
