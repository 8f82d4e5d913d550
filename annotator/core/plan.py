"""Who codes what: the lead's quotas, batches and rounds."""

import hashlib
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from annotator.common.errors import UserError
from annotator.core import rounds
from annotator.core.coders import Coder
from annotator.core.rounds import Round
from annotator.core.study import Study
from db import assignments, demand
from db import items as stored_items
from db import rounds as stored_rounds

STATES = ("open", "paused", "closed")
PILOT_SIZE = 50


@dataclass(frozen=True)
class CodingPlan:
    """Where a draw asks for no experts and no crowd, a coder of either kind will do."""

    KEY: ClassVar[str] = "plan"
    random_share: float = 0.25
    second_share: float = 0.5  # of random items for any one coder, the share that goes to a second
    random_experts: int = 0
    random_crowd: int = 0
    active_experts: int = 0
    active_crowd: int = 0
    sample_cap: int | None = None  # the queue stops growing the random sample at this size
    coder_cap: int | None = None  # the most items that one coder gets
    state: str = "open"
    random_coders: int = 1  # on each random item, where either kind will do

    def quota(self, draw: str, lot: float) -> tuple[int, int, int]:
        """How many experts, crowd coders and coders of either kind see an item."""
        experts, crowd = self._named(draw)
        if experts or crowd:
            return experts, crowd, 0
        if draw != "random":
            return 0, 0, 1
        # The lot's later digits are independent of whether the item is sampled.
        return 0, 0, max(self.random_coders, 1 + (lot * 2**30 % 1 < self.second_share))

    def wants(self, draw: str, expert: bool) -> bool:
        """Whether new items of that draw are for an expert, or else for the crowd."""
        if draw == "active" and self.random_share == 1:
            return False
        experts, crowd = self._named(draw)
        return not (experts or crowd) or bool(experts if expert else crowd)

    def cap_of(self, coder: Coder) -> int | None:
        return None if coder.role == "lead" else self.coder_cap

    def _named(self, draw: str) -> tuple[int, int]:
        return (
            (self.random_experts, self.random_crowd)
            if draw == "random"
            else (self.active_experts, self.active_crowd)
        )


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=7).digest())


def queue(study: Study, chosen: Sequence[int], draw: str, into: Round | None = None) -> None:
    """Put items in the queue with the plan's quota. Call it inside a transaction.

    In a pilot they go to everyone, and the random sample waits for the main round.
    """
    into = into or rounds.current(study)
    if into.kind != "pilot":
        _queue(study, dict.fromkeys(chosen, draw), into)
    elif draw != "random":
        _queue(study, dict.fromkeys(chosen, draw), into, demand.EVERYONE)


def _queue(study: Study, draws: Mapping[int, str], into: Round, anyone: int = 0) -> None:
    texts = stored_items.texts(study.db, draws)
    if len(texts) < len(draws):
        raise UserError("Some of these items are no longer in the study; select them again.")
    rows = ((int(item), draw, digest(texts[item])) for item, draw in draws.items())
    demand.put(study.db, into.id, rows, anyone)
    _apply_quotas(study, draws)
    demand.refresh(study.db, draws)


def _apply_quotas(study: Study, among: Iterable[int] | None = None) -> list[int]:
    """Give queued items the plan's quotas, and take back leases where one has fallen. Returns those changed."""
    plan, changed = study.load(CodingPlan), {}
    for entry in demand.entries(study.db, among):
        quota = plan.quota("random" if entry.sampled else "active", entry.lot)
        if entry.draw == "active" and not entry.sampled and plan.random_share == 1:
            quota = (0, 0, 0)
        if quota != entry.quota:
            changed[entry] = quota
    demand.set_quotas(study.db, ((*quota, entry.id) for entry, quota in changed.items()))
    if fallen := [
        entry.item for entry, quota in changed.items() if any(map(operator.lt, quota, entry.quota))
    ]:
        assignments.release_items(study.db, fallen)
    return [entry.item for entry in changed]


def queue_sample(study: Study) -> None:
    """Queue the sampled items that are missing, and take back those that have left the sample."""
    with study.write() as db:
        assignments.release_items(db, demand.drop_unsampled(db))
        queue(study, demand.unqueued_sample(db, rounds.current(study).id), "random")


def set_plan(study: Study, plan: CodingPlan) -> None:
    """Store the plan and apply it to the whole sample, to all items in the queue and to those that coders hold."""
    numbers = (plan.random_experts, plan.random_crowd, plan.active_experts, plan.active_crowd)
    if min(*numbers, plan.sample_cap or 0, plan.coder_cap or 0) < 0:
        raise UserError("Numbers of coders and items cannot be negative.")
    if plan.random_coders < 1:
        raise UserError("Each item of the random sample needs at least one coder.")
    if not (0 <= plan.random_share <= 1 and 0 <= plan.second_share <= 1):
        raise UserError("A share lies between 0 and 1.")
    with study.write() as db:
        if plan.coder_cap not in (None, study.load(CodingPlan).coder_cap):
            assignments.release_all(db)
        study.save(plan)
        set_state(study, plan.state)
        demand.refresh(db, _apply_quotas(study))
        queue_sample(study)


def set_state(study: Study, state: str) -> None:
    """Open, pause or close the coding. Answers that are on their way are still kept."""
    if state not in STATES:
        raise UserError(f"Coding cannot be {state}; use one of: {', '.join(STATES)}.")
    with study.write():
        study.save(replace(study.load(CodingPlan), state=state))


def send(study: Study, chosen: Sequence[int], to: Sequence[Coder] = ()) -> int:
    """Put items at the head of the queue, or keep them for the named coders. Returns how many now wait.

    An item whose quota is met goes to one more coder. Nobody gets an item that they have had in this
    round: `recode` is for that. With several named coders, an item counts once for each.
    """
    for coder in to:
        if not coder.person or coder.set_aside:
            raise UserError(
                f"{coder.name} is set aside or is a model, and cannot be given items; choose another coder."
            )
    with study.write() as db:
        round_id = rounds.current(study).id
        if to:
            return sum(assignments.reserve(db, round_id, chosen, coder.id) for coder in to)
        queue(study, chosen, "picked")
        return demand.ask_again(db, round_id, list(chosen))


def start_round(
    study: Study,
    name: str,
    kind: str = "main",
    counts: bool = True,
    size: int = PILOT_SIZE,
    to: Sequence[Coder] = (),
) -> Round:
    """End the current round and start a main one, or a pilot of `size` fresh items for these coders or for all."""
    if kind not in ("pilot", "main"):
        raise UserError(f"A new round cannot be of the kind {kind}; use pilot or main.")
    with study.write() as db:
        number = 1 + sum(each.kind == kind for each in rounds.every(study))
        stored_rounds.update(db, rounds.current(study).id, open=False)
        stored_rounds.add(db, name.strip() or f"{kind.title()} {number}", kind, counts)
        _carry_over(study)
        if kind == "pilot":
            _fill_pilot(study, size, to)
    return rounds.current(study)


def _fill_pilot(study: Study, size: int, to: Sequence[Coder]) -> None:
    if size < 1:
        raise UserError("A pilot needs at least one item.")
    if not (fresh := stored_rounds.fresh_items(study.db, size)):
        raise UserError("No text is left that a pilot has not shown already; import more texts first.")
    _queue(study, dict.fromkeys(fresh, "picked"), rounds.current(study), 0 if to else demand.EVERYONE)
    if to:
        send(study, fresh, to)


def set_counts(study: Study, round: Round, counts: bool) -> None:
    """Keep a round's codings out of the final data, or take them back in."""
    with study.write() as db:
        stored_rounds.update(db, round.id, counts=counts)
        _carry_over(study)


def _carry_over(study: Study) -> None:
    """The sample goes out in every main round. One that counts also finishes the work of earlier ones that do."""
    db, current = study.db, rounds.current(study)
    assignments.release_withdrawn(db)
    queue_sample(study)
    if current.counts and current.kind == "main":
        queued = set(demand.queued_items(db, current.id))
        _queue(study, {item: draw for item, draw in demand.pooled(db) if item not in queued}, current)
    demand.refresh(db)


def recode(study: Study, name: str, chosen: Sequence[int]) -> Round:
    """Send items out again in a round of their own, whose codings replace the earlier ones."""
    with study.write() as db:
        stored_rounds.add(db, name, "recoding", counts=True)
        recoding = rounds.every(study)[-1]
        queue(study, chosen, "picked", recoding)
    return recoding


def end_recoding(study: Study, recoding: Round) -> None:
    """Hand out no more of a recoding's items. Those not yet recoded keep their earlier codings."""
    if recoding.kind != "recoding":
        raise UserError(f"{recoding.name} is not a recoding, so it ends when the next round starts.")
    with study.write() as db:
        stored_rounds.update(db, recoding.id, open=False)
        assignments.release_withdrawn(db)
        demand.refresh(db, demand.queued_items(db, recoding.id))


def waiting(study: Study) -> tuple[int, int]:
    """How many items wait for an expert, and how many for a crowd coder."""
    return demand.waiting(study.db)
