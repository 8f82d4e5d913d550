"""Where a further draw should go: how many items to take from each stratum.

An item's new chance is in proportion to its aim (Neyman's allocation), and never below the chance that it
has. A stratum is the items of one group whose aims are alike, so that each has a simple random sample.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups, divide
from learner.intervals import Floats

EVEN_PART = 0.25  # of an aimed draw. It bounds the weights, and with them the harm that a wrong model can do.
MOST_BANDS = 8
ITEMS_PER_BAND = 20  # sampled items that a group needs for each band of aims
FEWEST_PER_STRATUM = 2

Enough = Callable[[Floats], NDArray[np.bool_]]
"""Given every item's chance, whether each group's sample is large enough; or one answer for all groups."""


@dataclass(frozen=True, eq=False)
class Allocation:
    """`more` has a number of items for each of the `strata`, and `group` the group that it lies in."""

    strata: Groups
    group: NDArray[np.intp]
    more: NDArray[np.int64]
    aimed: bool
    considered: NDArray[np.bool_]  # the strata that the draw would have topped up, had they been short

    @property
    def total(self) -> int:
        return int(self.more.sum())


def aims(variances: Floats, groups: Groups) -> Floats:
    """Each item's aim from the variance of its error, with a mean of 1 in each group."""
    spread = np.sqrt(variances)
    relative = np.nan_to_num(divide(spread, groups.means(spread)[groups.codes, 0]), nan=1)
    return EVEN_PART + (1 - EVEN_PART) * relative


def allocate(
    evidence: Evidence, groups: Groups, enough: Enough, aim: Floats | None = None, rates: Floats | None = None
) -> Allocation:
    """The smallest draw that is enough: an aimed one if that saves items, and else an even one.

    `rates` sets the groups' chances in proportion to each other, where they serve one figure together.
    """
    held = _held_chances(evidence, groups)
    scale = np.ones(len(held)) if rates is None else rates[groups.codes]
    chances = _lowest_chances(held, scale, groups, enough)
    even = _whole_items(evidence, groups, groups, chances - held, scale)
    if aim is None:
        return even
    bands = np.clip(groups.sums(chances)[:, 0] // ITEMS_PER_BAND, 1, MOST_BANDS)
    strata = _banded(groups, aim, np.where(even.more > 0, bands, 1))
    chances = _lowest_chances(held, scale * strata.means(aim)[strata.codes, 0], groups, enough)
    aimed = _whole_items(evidence, groups, strata, chances - held, scale)
    return aimed if aimed.total < 0.97 * even.total else even


def allocate_number(evidence: Evidence, number: int, aim: Floats | None) -> Allocation:
    """A draw of so many items from the whole corpus."""
    whole = Groups.whole(len(evidence.sampled))
    held = _held_chances(evidence, whole)
    bands = np.clip([(held.sum() + number) // ITEMS_PER_BAND], 1, 1 if aim is None else MOST_BANDS)
    aim = np.ones(len(held)) if aim is None else aim
    strata = _banded(whole, aim, bands)
    scale = strata.means(aim)[strata.codes, 0]
    chances = _lowest_chances(held, scale, whole, lambda new: (new - held).sum() >= number - 0.5)
    return _whole_items(evidence, whole, strata, chances - held, scale, fewest=0)


def _held_chances(evidence: Evidence, groups: Groups) -> Floats:
    """The share sampled among a group's items of equal chance: luck gave some groups more than others."""
    level, chances = pd.factorize(evidence.inclusion)
    cells = _numbered(groups.codes * len(chances) + level)
    return cells.means(evidence.sampled)[cells.codes, 0]


def _numbered(keys: NDArray) -> Groups:
    distinct, codes = np.unique(keys, return_inverse=True)
    return Groups(codes, len(distinct))


def _banded(groups: Groups, aim: Floats, bands: Floats) -> Groups:
    """Each group cut into its number of bands of equal size, by aim. Equal aims stay together."""
    place = pd.Series(aim).groupby(groups.codes).rank(method="min").to_numpy() - 1
    band = place / groups.sizes()[groups.codes, 0] * bands[groups.codes]
    return _numbered(groups.codes * MOST_BANDS + band.astype(int))


def _lowest_chances(held: Floats, scale: Floats, groups: Groups, enough: Enough) -> Floats:
    """By bisection on the logarithm of each group's rate. Where nothing is enough, everything is drawn."""
    scale = scale / scale.max()

    def chances(log_rates: Floats) -> Floats:
        return np.clip(np.exp(log_rates)[groups.codes] * scale, held, 1)

    low = np.full(groups.count, np.log(0.1 / len(held)))
    high = np.full(groups.count, -np.log(scale[scale > 0].min()))
    done = np.broadcast_to(enough(held), groups.count)
    while (high - low).max() > 0.2 / max(len(held), 1000):
        middle = (low + high) / 2
        fits = enough(chances(middle))
        low, high = np.where(fits, low, middle), np.where(fits, middle, high)
    return np.where(done[groups.codes], held, chances(high))


def _whole_items(
    evidence: Evidence,
    groups: Groups,
    strata: Groups,
    rises: Floats,
    scale: Floats,
    fewest: int = FEWEST_PER_STRATUM,
) -> Allocation:
    group = np.zeros(strata.count, dtype=np.intp)
    group[strata.codes] = groups.codes
    # Rounding the running sum keeps each group's total.
    running = np.ceil(pd.Series(strata.sums(rises)[:, 0]).groupby(group).cumsum() - 1e-6)
    more = running.groupby(group).diff().fillna(running).to_numpy()
    sampled, topped_up = strata.sums(evidence.sampled)[:, 0], np.bincount(group, more)[group] > 0
    more = np.minimum(np.maximum(more, (fewest - sampled) * topped_up), strata.sizes()[:, 0] - sampled)
    return Allocation(
        strata, group, more.astype(np.int64), strata.count > groups.count, strata.sums(scale)[:, 0] > 0
    )
