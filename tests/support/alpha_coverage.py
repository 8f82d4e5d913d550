"""How often the 95% interval for alpha holds the true value, beside the plain percentile bootstrap.

Items have a true class, one of which has a share of 5%, and coders err independently given that class, so
the population's alpha is known exactly.
"""

import numpy as np
import pandas as pd

from learner.agreement.alpha import alpha
from learner.agreement.coefficients import estimate
from learner.agreement.distances import Level
from learner.agreement.patterns import PatternSamples, dense, distinct_patterns
from learner.agreement.ratings import Ratings

# Name: level, class shares, and where a wrong answer goes.
DESIGNS: dict[str, tuple[Level, list[float], str]] = {
    "2 classes": ("nominal", [0.95, 0.05], "shares"),
    "4 classes": ("nominal", [0.5, 0.3, 0.15, 0.05], "anywhere"),
    "3 levels": ("ordinal", [0.75, 0.2, 0.05], "nearby"),
    "5 levels": ("ordinal", [0.15, 0.3, 0.3, 0.2, 0.05], "nearby"),
}


def error_matrix(shares: np.ndarray, mistakes: str, noise: float) -> np.ndarray:
    k = len(shares)
    gaps = np.abs(np.subtract.outer(np.arange(k), np.arange(k)))
    guess = {"shares": np.tile(shares, (k, 1)), "anywhere": np.ones((k, k)), "nearby": 0.4**gaps}[mistakes]
    return (1 - noise) * np.eye(k) + noise * guess / guess.sum(axis=1, keepdims=True)


def true_alpha(shares: np.ndarray, errors: np.ndarray, level: Level) -> float:
    joint = errors.T @ np.diag(shares) @ errors
    margin = joint.sum(axis=0)
    ranks = margin.cumsum() - margin / 2
    distance = 1 - np.eye(len(shares)) if level == "nominal" else np.subtract.outer(ranks, ranks) ** 2
    return float(1 - (joint * distance).sum() / (margin @ distance @ margin))


def simulate(
    shares: np.ndarray, errors: np.ndarray, items: int, coders: int, rng: np.random.Generator
) -> Ratings:
    k = len(shares)
    thresholds = errors.cumsum(axis=1)[rng.choice(k, items, p=shares), :-1]
    value = (rng.random((items, coders, 1)) > thresholds[:, None]).sum(axis=2)
    item, coder = np.indices(value.shape).reshape(2, -1)
    names = pd.RangeIndex(items), pd.RangeIndex(coders), tuple(range(k))
    return Ratings(item, coder, value.ravel(), *names, np.eye(k, dtype=bool), False, np.ones(items))


def percentile(ratings: Ratings, level: Level, rng: np.random.Generator) -> np.ndarray:
    patterns = distinct_patterns(ratings.counts(), ratings.weight)
    n = len(ratings.items)
    weights = rng.multinomial(n, patterns.frequency / n, size=500)
    values = alpha(
        PatternSamples(patterns.counts, lambda features: weights @ dense(features)), ratings, level
    )
    return np.nanquantile(values, [0.025, 0.975])


def coverage(
    design: str, noise: float, items: int, coders: int, runs: int, seed: int, baseline: bool
) -> dict:
    level, share_list, mistakes = DESIGNS[design]
    shares = np.array(share_list)
    errors = error_matrix(shares, mistakes, noise)
    truth = true_alpha(shares, errors, level)
    rng = np.random.default_rng([seed, items, coders, len(shares), int(noise * 100)])
    ours, plain = [], []
    for run in range(runs):
        ratings = simulate(shares, errors, items, coders, rng)
        [result] = estimate(ratings, [f"alpha_{level}"], seed=run)
        if not result.reason:
            ours.append((result.low, result.high))
            if baseline:
                plain.append(percentile(ratings, level, np.random.default_rng(run)))

    def covered(limits: list) -> float:
        return float(np.mean([low <= truth <= high for low, high in limits])) if limits else np.nan

    return {
        "design": design,
        "alpha": truth,
        "items": items,
        "coders": coders,
        "undefined": 1 - len(ours) / runs,
        "coverage": covered(ours),
        "width": np.diff(ours).mean(),
        "percentile": covered(plain),
    }
