"""Percent agreement and the coefficients of the form (observed − chance) / (1 − chance).

Items may have any number of codings, as in Gwet's R package irrCAC: an item with a single coding counts
towards the categories' shares, but not towards observed agreement.
"""

import numpy as np

from learner.agreement.patterns import PatternSamples


def percent_agreement(samples: PatternSamples) -> np.ndarray:
    """The share of an item's pairs of codings that agree, averaged over items."""
    sizes = samples.counts.sum(axis=1)
    agreeing = (samples.counts.power(2).sum(axis=1) - sizes) / (sizes * (sizes - 1)).clip(1)
    return samples.total(agreeing) / samples.total((sizes > 1).astype(float))


def specific_agreement(samples: PatternSamples) -> np.ndarray:
    """For yes/no data: given that one coder said yes, the chance that another did too."""
    no, yes = samples.counts.toarray().T
    sizes = no + yes
    both = yes * (yes - 1) / (sizes * (sizes - 1)).clip(1)
    return samples.total(both) / samples.total(yes * (sizes > 1) / sizes.clip(1))


def fleiss_kappa(samples: PatternSamples) -> np.ndarray:
    """Fleiss (1971): chance is Σ p². With two coders this is Scott's pi."""
    return _beyond_chance(percent_agreement(samples), (_shares(samples) ** 2).sum(axis=1))


def gwet_ac1(samples: PatternSamples) -> np.ndarray:
    """Gwet (2008): chance is Σ p(1 − p) / (categories − 1)."""
    shares = _shares(samples)
    chance = (shares * (1 - shares)).sum(axis=1) / (shares.shape[1] - 1)
    return _beyond_chance(percent_agreement(samples), chance)


def cohen_kappa(samples: PatternSamples, distance: np.ndarray) -> np.ndarray:
    """Cohen (1960, 1968). A pattern holds the first coder's answer, then the second's, each one-hot."""
    first, second = samples.counts[:, : len(distance)], samples.counts[:, len(distance) :]
    rows, columns = samples.total(first), samples.total(second)
    expected = ((rows @ distance) * columns).sum(axis=1) / rows.sum(axis=1)
    return 1 - samples.total(distance[first.indices, second.indices]) / expected


def _shares(samples: PatternSamples) -> np.ndarray:
    totals = samples.total(samples.counts.multiply(1 / samples.counts.sum(axis=1).clip(1)[:, None]))
    return totals / totals.sum(axis=1, keepdims=True)


def _beyond_chance(observed: np.ndarray, chance: np.ndarray) -> np.ndarray:
    return (observed - chance) / (1 - chance)
