"""The random sample, on which every headline figure rests.

A stratum's sample is its first n items in the order of their permanent random numbers. Membership
is stored; inclusion probabilities are derived, because they rise as the sample grows.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from annotator.core import cache, items, plan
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


@dataclass(frozen=True)
class LastDraw:
    """The latest draw, so that it can be taken back while `strata` is still the `_strata_summary`."""

    KEY: ClassVar[str] = "last_draw"
    items: Sequence[int] = ()  # in the order in which they go out
    coded_before: Sequence[int] = ()
    strata_added: int = 0
    strata: str = ""


def members(study: Study) -> pd.Index:
    """The sampled items that are not excluded, coded or not."""
    every = pd.Index(stored.members(study.db), name="item", dtype=int)
    return every[~every.isin(list(items.exclusions(study)))]


@cached_per_revision
def early(study: Study) -> pd.Index:
    """The members that were coded before they were drawn, and that do not count as random yet.

    They were chosen, by the model or by a person. Counted at once, they would make up most of a new
    draw's labels. So each waits until its neighbour in the draw has an answer.
    """
    pairs = np.array(study.load(EarlyItems).pairs, dtype=int).reshape(-1, 2)
    waiting = np.isin(pairs[:, 1], sample_progress.waiting(study.db) if len(pairs) else [])
    while (further := ~waiting & np.isin(pairs[:, 1], pairs[waiting, 0])).any():
        waiting |= further  # The neighbour was sent ahead of its turn as well.
    return pd.Index(np.unique(pairs[waiting, 0]), name="item")


def counted_members(study: Study) -> pd.Index:
    """The members whose codings and labels count as random ones today."""
    every = members(study)
    return every[~every.isin(early(study))]


def hold_back(study: Study, chosen: Sequence[int]) -> None:
    """Members that a lead sends ahead of their turn count as random ones only once that turn has come."""
    waiting = items.random_numbers(study).loc[sample_progress.waiting(study.db)].sort_values().index
    waiting = waiting[~waiting.isin(early(study))].to_numpy()
    _note_early_items(study, waiting, ahead=np.isin(waiting, chosen), waiting=~np.isin(waiting, chosen))


def _note_early_items(study: Study, order: np.ndarray, ahead: np.ndarray, waiting: np.ndarray) -> None:
    """Pair each item that is `ahead` with the next `waiting` one, in the order in which they go out."""
    if ahead.any() and waiting.any():
        places = np.flatnonzero(waiting)
        neighbours = places.take(np.searchsorted(places, np.flatnonzero(ahead)), mode="clip")
        pairs = np.c_[order[ahead], order[neighbours]].tolist()
        study.save(EarlyItems([*study.load(EarlyItems).pairs, *pairs]))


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
        if stratum.listed is not None:
            rows = items.every(study).get_indexer(json.loads(stratum.listed))
            found.append(rows[rows >= 0])
            continue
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
    group's stratum are then scaled to the number that it holds: groups are topped up or left alone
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
    latest = np.full(len(every), -1)
    for number, (stratum, rows) in enumerate(zip(strata, positions, strict=True)):
        latest[rows] = number if stratum.listed else latest[rows]
    for number, (stratum, rows) in enumerate(zip(strata, positions, strict=True)):
        rows = rows[(chances[rows] < 1) & (latest[rows] <= number)]
        if stratum.is_group and (held := taken[rows].sum()):
            chances[rows] = np.minimum(chances[rows] * held / chances[rows].sum(), 1)
    return pd.Series(chances, index=every, name="inclusion_probability").loc[items.corpus(study)]


def weights(study: Study, of: pd.Index) -> np.ndarray:
    """Inverse inclusion probabilities, scaled so that the largest is 1; 0 outside `counted_members`."""
    inverse = 1 / inclusion_probabilities(study).reindex(of[of.isin(counted_members(study))])
    return (inverse / inverse.max()).reindex(of).fillna(0).to_numpy()


def _draw(study: Study, strata: Sequence[Stratum], sizes: Sequence[int]) -> int:
    """Add so many items to each stratum's sample and queue them. Returns how many were added."""
    with study.write() as db:
        lots = items.random_numbers(study)
        numbers, values = lots.index.to_numpy(), lots.to_numpy()
        taken = lots.index.isin(stored.members(db))
        wanted = ~taken & ~lots.index.isin(list(items.exclusions(study)))
        before, added, places = len(stored.strata(db)), [np.arange(0)], [np.zeros(0)]
        for stratum, rows, size in zip(strata, _rows_of(study, strata), sizes, strict=True):
            if size > 0 and len(free := np.sort(values[rows[wanted[rows]]])):
                cut = float(free[size - 1]) if size < len(free) else 1.0
                stored.add_stratum(db, stratum._replace(cut=cut))
                new = rows[(values[rows] <= cut) & ~taken[rows]]
                added.append(new[np.argsort(values[new])])
                places.append((np.arange(len(new)) + 0.5) / len(new))
            elif stratum.is_group:
                stored.add_stratum(db, stratum._replace(cut=-1.0))
        # The strata go out side by side, so that a draw which is half coded is half of each.
        rows = np.concatenate(added)
        rows = rows[np.lexsort((values[rows], np.concatenate(places)))]
        drawn = numbers[rows]
        stored.add(db, drawn)
        coded = np.isin(drawn, sample_progress.answered(db))
        _note_early_items(study, drawn, coded, np.isin(drawn, sample_progress.waiting(db)))
        plan.queue(study, drawn.tolist(), "random")
        study.save(
            LastDraw(
                drawn.tolist(), drawn[coded].tolist(), len(stored.strata(db)) - before, _strata_summary(study)
            )
        )
    return int(wanted[rows].sum())


def _strata_summary(study: Study) -> str:
    return cache.fingerprint([(stratum.cut, stratum.declared) for stratum in stored.strata(study.db)])


def uncoded_end(study: Study) -> list[int]:
    """The items of the latest draw after the last one that has been answered since: what `take_back` removes."""
    last = study.load(LastDraw)
    if not last.items or last.strata != _strata_summary(study):
        return []
    answered = np.setdiff1d(sample_progress.answered(study.db), last.coded_before)
    return list(last.items[np.flatnonzero(np.isin(last.items, answered)).max(initial=-1) + 1 :])


def take_back(study: Study) -> int:
    """Undo as much of the latest draw as nobody has come to. Returns how many items left the sample.

    Items go out in order of their lots, so what remains is the draw that a smaller size would have given.
    """
    with study.write() as db:
        if not (dropped := uncoded_end(study)):
            return 0
        last, lots = study.load(LastDraw), items.random_numbers(study)
        kept_lots = lots.where(lots.index.isin(last.items[: -len(dropped)]), -1).to_numpy()
        strata = stored.strata(db)[-last.strata_added :]
        stored.remove_last_strata(db, last.strata_added)
        if len(dropped) < len(last.items):
            for stratum, rows in zip(strata, _rows_of(study, strata), strict=True):
                stored.add_stratum(db, stratum._replace(cut=float(kept_lots[rows].max(initial=-1))))
        stored.remove(db, dropped)
        gone = set(dropped)
        study.save(EarlyItems([pair for pair in study.load(EarlyItems).pairs if pair[0] not in gone]))
        study.save(LastDraw())
        plan.queue_sample(study)
    return len(dropped)


def draw(study: Study, more: int, among: ItemImport | None = None) -> int:
    """Add `more` items at random, from the whole corpus or from one import, and queue them."""
    span = (among.first_item, among.last_item) if among else (0, stored_items.last_id(study.db))
    return _draw(study, [Stratum(*span)], [more])


def draw_stratified(study: Study, column: str, more: Mapping[str, int]) -> int:
    """Add so many more items at random for each value of a column, and queue them."""
    last, position = stored_items.last_id(study.db), items.position(study, column)
    return _draw(study, [Stratum(0, last, position, value) for value in more], list(more.values()))


def draw_from_strata(study: Study, strata: Sequence[Sequence[int]], more: Sequence[int], by: str) -> int:
    """Add so many items at random from each list of items, and queue them. `by` says what sets the lists apart."""
    return _draw(study, [Stratum.of_items(each, by) for each in strata], more)


def trim(study: Study, size: int) -> list[int]:
    """Take back the end of a simple random sample, down to `size` items. Returns those that left it.

    What remains is still the first items by lot, so the end is taken back only as far as the last item
    that someone has answered. A sample with several strata is left as it is. The caller takes the
    returned items out of the queue.
    """
    with study.write() as db:
        if any(each.first_item or each.is_group or each.declared for each in stored.strata(db)):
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
