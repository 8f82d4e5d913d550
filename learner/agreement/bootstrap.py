"""Intervals by the Bayesian bootstrap over items, widened by what one more item could show.

Resampling only the items seen cannot imagine a disagreement, or an agreement on a rare category, that the
sample happens to lack, and its intervals are then far too short. So each resample is evaluated three times:
as it is, with made-up items on which the coders guess, and with made-up items on which they all agree. The
interval spans all three. Made-up items take no part in the estimate.
"""

import numpy as np
from scipy import sparse

from learner.agreement.patterns import Features, Patterns, PatternSamples, dense, distinct_patterns
from learner.agreement.ratings import count

RESAMPLES = 2000
PRIOR_ITEMS = 1.0  # the weight of all made-up items of one kind together
MADE_UP = 120
BLOCKS = 1000  # beyond this many patterns, items are reweighted in random blocks


def resample(patterns: Patterns, seed: int, seats: int = 1) -> PatternSamples:
    """The data as they are, followed by three runs of resamples.

    With `seats=2` the columns are the first coder's values and then the second's.
    """
    rng = np.random.default_rng(seed)
    blocks, shape = _blocks(patterns, rng)
    weights = np.vstack([shape, rng.standard_gamma(shape, size=(RESAMPLES, len(shape)))])
    guessing, agreeing = (_made_up(patterns, seats, agree, rng) for agree in (False, True))
    guess_weights, agree_weights = (
        rng.standard_gamma(PRIOR_ITEMS * kind.frequency / MADE_UP, size=(RESAMPLES, len(kind.frequency)))
        for kind in (guessing, agreeing)
    )
    real, guessed = np.cumsum([len(patterns.frequency), len(guessing.frequency)])

    def total(features: Features) -> np.ndarray:
        features = features if isinstance(features, np.ndarray) else features.tocsr()
        seen, added = weights @ dense(blocks @ features[:real]), dense(features[real:])
        guesses, agreements = np.split(added, [guessed - real])
        return np.concatenate(
            [seen, seen[1:] + guess_weights @ guesses, seen[1:] + agree_weights @ agreements]
        )

    counts = sparse.vstack([patterns.counts, guessing.counts, agreeing.counts], format="csr")
    return PatternSamples(
        counts, total, np.pad(patterns.frequency * patterns.weight, (0, counts.shape[0] - real))
    )


def limits(value: float, resamples: np.ndarray) -> tuple[float, float]:
    """The span of the estimate and the central 95% of each run."""
    runs = [run[np.isfinite(run)] for run in resamples.reshape(-1, RESAMPLES)]
    ends = np.append([np.quantile(run, [0.025, 0.975]) for run in runs if len(run)], value)
    return float(ends.min()), float(ends.max())


def _blocks(patterns: Patterns, rng: np.random.Generator) -> tuple[sparse.sparray, np.ndarray]:
    """The units that get a random weight (units x patterns), and the shape of each one's gamma weight."""
    if len(patterns.frequency) <= BLOCKS:
        return sparse.diags_array(patterns.weight, format="csr"), patterns.frequency.astype(float)
    pattern = np.repeat(np.arange(len(patterns.frequency)), patterns.frequency)
    block = rng.permutation(len(pattern)) % BLOCKS
    shape = (BLOCKS, len(patterns.frequency))
    return sparse.csr_array((patterns.weight[pattern], (block, pattern)), shape=shape), np.ones(BLOCKS)


def _made_up(patterns: Patterns, seats: int, agree: bool, rng: np.random.Generator) -> Patterns:
    """Items with as many codings as the real ones have, which favour no value."""
    sizes, values = patterns.sizes, patterns.counts.shape[1] // seats
    sizes = rng.choice(sizes, MADE_UP, p=patterns.frequency * (sizes > 1) / patterns.pairable)
    item, place = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
    value = rng.permutation(values)[item % values] if agree else rng.integers(values, size=len(item))
    return distinct_patterns(
        count(item, value + values * (place % seats), (MADE_UP, seats * values)), np.ones(MADE_UP)
    )
