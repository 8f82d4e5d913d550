"""The random sample, on which every headline figure rests.

A stratum's sample is its first n items in the order of their permanent random numbers. Membership
is stored; inclusion probabilities are derived, because they rise as the sample grows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from annotator.core import items, plan
from annotator.core.items import ItemImport
from annotator.core.study import Study, cached_per_revision
from db import items as stored_items
from db import sample as stored
from db import sample_progress
from db.sample import Stratum


@dataclass(frozen=True)
class EarlyItems:
    """Pairs of an item that was coded before it was drawn, and the uncoded one next to it in that draw."""

    KEY: ClassVar[str] = "sample_turns"
    pairs: Sequence[Sequence[int]] = ()


def members(study: Study) -> pd.Index:
    """The sampled items that are not excluded, coded or not."""
    every = pd.Index(stored.members(study.db), name="item", dtype=int)
    return every[~every.isin(list(items.exclusions(study)))]


@cached_per_revision
def early(study: Study) -> pd.Index:
    """The members that were coded before they were drawn, and whose turn has not come.

    They were chosen, by the model or by a person. Counted at once, they would make up most of a new
    draw's labels. So each waits until its neighbour in the draw has an answer.
    """
    pairs = np.array(study.load(EarlyItems).pairs, dtype=int).reshape(-1, 2)
    waiting = sample_progress.waiting(study.db) if len(pairs) else []
    return pd.Index(pairs[np.isin(pairs[:, 1], waiting), 0], name="item")


def counted_members(study: Study) -> pd.Index:
    """The members whose codings and labels count as random ones today."""
    every = members(study)
    return every[~every.isin(early(study))]


def _note_turns(study: Study, drawn: np.ndarray) -> None:
    """`drawn` is in the order in which the items go out."""
    coded, waiting = (
        np.flatnonzero(np.isin(drawn, find(study.db)))
        for find in (sample_progress.answered, sample_progress.waiting)
    )
    if len(coded) and len(waiting):
        neighbours = waiting.take(np.searchsorted(waiting, coded), mode="clip")
        study.save(
            EarlyItems([*study.load(EarlyItems).pairs, *np.c_[drawn[coded], drawn[neighbours]].tolist()])
        )


def _rows_of(study: Study, strata: Sequence[Stratum]) -> list[np.ndarray]:
    """For each stratum, the positions of its items among all items."""
    numbers = items.every(study).to_numpy()
    names = items.columns(study)
    groups = {}
    for position in {stratum.position for stratum in strata if stratum.position is not None}:
        values = items.column(study, names[position])
        groups[position] = values.groupby(values).indices
    found = []
    for stratum in strata:
        if stratum.position is None:
            rows = np.arange(len(numbers))
        else:
            rows = groups[stratum.position].get(stratum.value, np.arange(0))
        found.append(rows[(numbers[rows] >= stratum.first_item) & (numbers[rows] <= stratum.last_item)])
    return found


@cached_per_revision
def inclusion_probabilities(study: Study) -> pd.Series:
    """Each corpus item's chance of being in the sample, by `item`; 0 if it came after the last draw.

    All strata go by the same random numbers, so an item's chance is the highest cut among its strata,
    and a sample declared at import adds to that independently. Among items of equal chance the members
    are a simple random sample, so their share of those items is the exact figure. The chances in a
    column's stratum are then scaled to the number that it holds: groups are topped up or left alone
    according to their luck so far, and the lucky ones would otherwise count for too much.
    """
    every = items.every(study)
    cuts, missed = np.zeros(len(every)), np.ones(len(every))
    strata = stored.strata(study.db)
    positions = _rows_of(study, strata)
    for stratum, rows in zip(strata, positions, strict=True):
        if stratum.cut is not None:
            cuts[rows] = np.maximum(cuts[rows], stratum.cut)
        elif stratum.declared and len(rows):
            missed[rows] *= 1 - min(stratum.declared / len(rows), 1)
    taken = every.isin(stored.members(study.db))
    level, planned = pd.factorize(1 - (1 - cuts) * missed)
    shares = np.bincount(level, taken) / np.bincount(level)
    chances = np.where(shares > 0, shares, planned)[level]
    for stratum, rows in zip(strata, positions, strict=True):
        rows = rows[chances[rows] < 1]
        if stratum.position is not None and (held := taken[rows].sum()):
            chances[rows] = np.minimum(chances[rows] * held / chances[rows].sum(), 1)
    return pd.Series(chances, index=every, name="inclusion_probability").loc[items.corpus(study)]


def weights(study: Study, of: pd.Index) -> np.ndarray:
    """Inverse inclusion probabilities, scaled so that the largest is 1; 0 for an item that is not `in_turn`."""
    inverse = 1 / inclusion_probabilities(study).reindex(of[of.isin(counted_members(study))])
    return (inverse / inverse.max()).reindex(of).fillna(0).to_numpy()


def _draw(study: Study, strata: Sequence[Stratum], sizes: Sequence[int]) -> int:
    """Add so many items to each stratum's sample and queue them. Returns how many were added."""
    with study.write() as db:
        lots = items.random_numbers(study)
        numbers, values = lots.index.to_numpy(), lots.to_numpy()
        taken = lots.index.isin(stored.members(db))
        wanted = ~taken & ~lots.index.isin(list(items.exclusions(study)))
        added: list[np.ndarray] = []
        for stratum, rows, size in zip(strata, _rows_of(study, strata), sizes, strict=True):
            if size > 0 and len(free := np.sort(values[rows[wanted[rows]]])):
                cut = float(free[size - 1]) if size < len(free) else 1.0
                stored.add_stratum(db, stratum._replace(cut=cut))
                added.append(rows[(values[rows] <= cut) & ~taken[rows]])
            elif stratum.position is not None:
                stored.add_stratum(db, stratum._replace(cut=-1.0))
        rows = np.concatenate([np.arange(0), *added])
        rows = rows[np.argsort(values[rows])]
        stored.add(db, numbers[rows])
        _note_turns(study, numbers[rows])
        plan.queue(study, numbers[rows].tolist(), "random")
    return int(wanted[rows].sum())


def draw(study: Study, more: int, among: ItemImport | None = None) -> int:
    """Add `more` items at random, from the whole corpus or from one import, and queue them."""
    span = (among.first_item, among.last_item) if among else (0, stored_items.last_id(study.db))
    return _draw(study, [Stratum(*span)], [more])


def draw_stratified(study: Study, column: str, more: Mapping[str, int]) -> int:
    """Add so many more items at random for each value of a column, and queue them."""
    last, position = stored_items.last_id(study.db), items.position(study, column)
    return _draw(study, [Stratum(0, last, position, value) for value in more], list(more.values()))


def trim(study: Study, size: int) -> list[int]:
    """Take back the end of a simple random sample, down to `size` items. Returns those that left it.

    What remains is still the first items by lot, so the end is taken back only as far as the last item
    that someone has answered. A sample with several strata is left as it is. The caller takes the
    returned items out of the queue.
    """
    with study.write() as db:
        if any(each.first_item or each.position is not None or each.declared for each in stored.strata(db)):
            return []
        lots = items.random_numbers(study).loc[stored.members(db)].sort_values()
        kept = lots.loc[[*lots.index[lots.index.isin(members(study))][:size], *sample_progress.answered(db)]]
        cut = float(kept.max()) if len(kept) else -1.0
        dropped = lots.index[lots > cut].tolist()
        stored.cut_back(db, cut)
    return dropped


def declare(study: Study, sampled: Sequence[int], last_item: int | None = None) -> None:
    """Take the user's word that these are a simple random sample of the study's items, up to `last_item`.

    They are queued like any drawn item, so that the plan's other coders get them.
    """
    with study.write() as db:
        chosen, last = set(sampled), last_item or stored_items.last_id(db)
        before = [item for item in stored.members(db) if item <= last]
        every = int((items.every(study) <= last).sum())
        if new := chosen.difference(before):
            # Their rate among the items not yet sampled, so that a file which has grown is not counted twice.
            size = len(new) * every / (every - len(before))
            stored.add_stratum(db, Stratum(0, last, declared=size))
            stored.add(db, new)
            plan.queue(
                study, items.random_numbers(study).loc[list(new)].sort_values().index.tolist(), "random"
            )
        study.save(EarlyItems([pair for pair in study.load(EarlyItems).pairs if pair[0] not in chosen]))
