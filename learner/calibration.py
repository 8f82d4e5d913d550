"""From a classifier's scores to probabilities that hold in the corpus."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from learner.intervals import effective_size

OFFSET_SCALE = 0.5


@dataclass(frozen=True, eq=False)
class Calibration:
    """p = softmax(slope * score + offset), or the logistic function of each column if `multi`."""

    slope: np.ndarray
    offset: np.ndarray
    multi: bool

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        logits = scores * self.slope + self.offset
        return expit(logits) if self.multi else softmax(logits, axis=1)


def calibrate(scores: np.ndarray, y: np.ndarray, multi: bool, sampled: np.ndarray) -> Calibration:
    """Fit to scores that were made without the row's own label. `sampled` are `Target.sample_weights`."""
    weights = _weights(sampled)
    if not multi:
        slope, offset = _fit(scores, y, weights)
        return Calibration(np.full(y.shape[1], slope), offset, multi)
    slopes, offsets = np.transpose([_fit_one(*each, weights) for each in zip(scores.T, y.T, strict=True)])
    return Calibration(slopes, offsets, multi)


def _fit_one(scores: np.ndarray, chosen: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Where a category was never chosen, or always, nothing shows that its scores tell anything."""
    if chosen.all() or not chosen.any():
        return 0.0, float(np.log((chosen.sum() + 0.1) / ((~chosen).sum() + 0.1)))
    slope, offsets = _fit(np.c_[-scores, scores] / 2, np.c_[~chosen, chosen], weights)
    return slope, offsets[1] - offsets[0]


def _weights(sampled: np.ndarray) -> np.ndarray:
    """Chosen rows steady a small random sample, and give way to it as it grows."""
    size, chosen = effective_size(sampled), sampled == 0
    each_chosen = min(0.5, 10_000 / (size + 10) / max(chosen.sum(), 1))
    return np.where(chosen, each_chosen, sampled * size / (sampled.sum() or 1))


def _fit(scores: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The posterior mode. The offsets' Cauchy prior ignores noise, yet lets a rare category sink far."""

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        log_slope, offset = parameters[0], parameters[1:]
        logs = log_softmax(np.exp(log_slope) * scores + offset, axis=1)
        errors = weights[:, None] * (np.exp(logs) - y)
        penalty = log_slope**2 / 2 + np.log1p((offset / OFFSET_SCALE) ** 2).sum()
        gradient = np.r_[
            np.exp(log_slope) * (errors * scores).sum() + log_slope,
            errors.sum(axis=0) + 2 * offset / (OFFSET_SCALE**2 + offset**2),
        ]
        return penalty - weights @ (logs * y).sum(axis=1), gradient

    bounds = [(-8, 4)] + [(-30, 30)] * y.shape[1]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(np.exp(best[0])), best[1:]
