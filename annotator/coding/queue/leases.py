"""Handing items to a coder. Call these inside a transaction."""

from collections.abc import Iterator, Sequence

from annotator.coding.queue import new_items
from annotator.core.coders import Coder
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import assignments, demand
from db.demand import Offer

LEASE_SECONDS = 180.0
MOST_OPENINGS = 200  # Sampled items may all be coded already; the next request looks further.
LARGEST_TASK = 1_000  # More free places than this are not counted in every exchange.

Place = tuple[int, int]
"""A round and an item."""


class Hand:
    """What one tab of a coder holds. Making it renews those leases, and ends all that have run out."""

    def __init__(self, study: Study, plan: CodingPlan, coder: Coder, tab: str, now: float) -> None:
        self.study, self.plan, self.coder, self.tab = study, plan, coder, tab
        self.expires = now + LEASE_SECONDS
        assignments.renew(study.db, coder.id, tab, self.expires - LEASE_SECONDS / 4, self.expires)
        assignments.release_expired(study.db, now)
        self.held: list[Place] = assignments.held(study.db, coder.id, tab)
        self.answered, leased = assignments.tally(study.db, coder.id)
        self.elsewhere = leased - len(self.held)  # in their other tabs

    @property
    def taken(self) -> int:
        """How many items the coder has answered or holds."""
        return self.answered + self.elsewhere + len(self.held)

    def room(self, size: int, cap: int | None) -> int:
        """How many more it takes to hold `size`, within the coder's cap."""
        missing = size - len(self.held)
        return missing if cap is None else min(missing, cap - self.taken)

    def take(self, offers: Sequence[Offer]) -> int:
        if offers:
            rows = [(round_id, item, self.coder.id, draw) for round_id, item, draw in offers]
            assignments.put(self.study.db, rows, "leased", self.tab, self.expires)
            self.held.extend(offer[:2] for offer in offers)
        return len(offers)

    def fill(self, more: int, ranking: Iterator[int]) -> bool:
        """Take `more` items, and tell whether there were so many.

        First come items kept for this coder, then free places on queued items, then new items: from the
        random sample or from the model's `ranking`, which is consumed.
        """
        db, coder = self.study.db, self.coder
        if more > 0:
            more -= self.take(assignments.reserved(db, coder.id, more))
        if more > 0:
            more -= self.take(demand.free(db, coder.id, coder.expert, more))
        for _ in range(MOST_OPENINGS):
            if more <= 0 or (item := new_items.open_item(self.study, self.plan, coder, ranking)) is None:
                break
            if offer := demand.free_on(db, item, coder.id, coder.expert):
                more -= self.take([offer])
        return more <= 0


def hand(study: Study, coder: Coder, tab: str, size: int, ranking: Iterator[int], now: float) -> list[Place]:
    """Renew what this tab holds and fill it up to `size`."""
    held = Hand(study, study.load(CodingPlan), coder, tab, now)
    held.fill(held.room(size, held.plan.cap_of(coder)), ranking)
    return held.held


def reserve(
    study: Study, coder: Coder, tab: str, count: int, ranking: Iterator[int], now: float
) -> list[Place]:
    """Lease up to `count` items to a tab for as long as it takes, as a packet needs. Quotas and the cap hold."""
    held = Hand(study, study.load(CodingPlan), coder, tab, now)
    opened = None
    while opened != (opened := demand.opened(study.db)):
        held.fill(held.room(count, held.plan.cap_of(coder)), ranking)
    keep(study, coder, tab)
    return held.held


def keep(study: Study, coder: Coder, tab: str) -> None:
    """What this tab holds stays reserved until `assignments.release` names the tab, or its round is over."""
    assignments.pin(study.db, coder.id, tab)


def task_progress(study: Study, plan: CodingPlan, coder: Coder) -> tuple[int, int | None]:
    """How many items the coder has done, and how many their task has: None if it has no fixed end.

    A fixed task, such as a pilot or a sample of a set size, is counted from the start of its round.
    """
    db, cap = study.db, plan.cap_of(coder)
    answered = assignments.tally(db, coder.id)[0]
    if new_items.is_open_ended(study, plan, coder.expert):
        return answered, cap
    done, left = assignments.in_progress(db, coder.id)
    free = len(demand.free(db, coder.id, coder.expert, LARGEST_TASK + 1))
    if free > LARGEST_TASK:
        return answered, cap
    left = left + free if cap is None else min(left + free, max(cap - answered, 0))
    return done, done + left or None
