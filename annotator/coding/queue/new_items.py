"""Bringing a new item into the queue, from the random sample or from the model's ranking."""

import functools
import random
from collections.abc import Iterator

from annotator.core import plan as planning
from annotator.core import rounds
from annotator.core.coders import Coder
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import demand, items, sample, settings

BLOCK = 20
OWED = "random_turns_owed"
MOST_OWED = 40  # More missed turns are forgotten, or one draw would fill the queue for too long.


@functools.lru_cache(maxsize=8)
def _turns(seed: int, block: int) -> list[float]:
    """Evenly spread numbers in a shuffled order: the random share is kept, and no position reveals the draw."""
    shuffler = random.Random(f"{seed} {block}")
    turns = [(turn + shuffler.random()) / BLOCK for turn in range(BLOCK)]
    shuffler.shuffle(turns)
    return turns


def open_item(study: Study, plan: CodingPlan, coder: Coder, ranking: Iterator[int]) -> int | None:
    """Queue one more item of a draw that wants this coder. Call it inside a transaction.

    If one draw has no item, as before the first ranking, the other is used. The first draw then gets
    extra turns later, so that the plan's share of random items still holds.
    """
    db, current = study.db, rounds.current(study)
    if current.kind == "pilot":  # Its items were chosen when it started.
        return None
    block, turn = divmod(demand.opened(db), BLOCK)
    random_turn = _turns(study.seed, block)[turn] < plan.random_share
    owed = settings.read(db, OWED) or 0
    random_first = plan.random_share > 0 and (owed > 0 if owed else random_turn)
    for draw in ("random", "active") if random_first else ("active", "random"):
        if not plan.wants(draw, coder.expert):
            continue
        item = _next_random(study, plan) if draw == "random" else _next_active(study, current.id, ranking)
        if item is not None:
            planning.queue(study, [item], draw, current)
            owed_now = owed + random_turn - (draw == "random") if 0 < plan.random_share < 1 else 0
            if owed_now != owed and abs(owed_now) <= MOST_OWED:
                settings.write(db, OWED, owed_now)
            return item
    return None


def is_open_ended(study: Study, plan: CodingPlan, expert: bool) -> bool:
    """Whether the plan keeps bringing in new items for such a coder, so long as the study has any."""
    drawing = plan.wants("active", expert) or (plan.wants("random", expert) and not _sample_full(study, plan))
    return drawing and rounds.current(study).kind != "pilot"


def may_open_more(study: Study, plan: CodingPlan, expert: bool) -> bool:
    """Whether asking again could bring such a coder an item, say with the classifier's next ranking."""
    return is_open_ended(study, plan, expert) and demand.any_unqueued(study.db, rounds.current(study).id)


def _sample_full(study: Study, plan: CodingPlan) -> bool:
    return plan.sample_cap is not None and sample.size(study.db) >= plan.sample_cap


def _next_random(study: Study, plan: CodingPlan) -> int | None:
    return None if _sample_full(study, plan) else sample.grow(study.db, items.last_id(study.db))


def _next_active(study: Study, round_id: int, ranking: Iterator[int]) -> int | None:
    for item in ranking:
        found = items.row(study.db, item)
        if found and demand.is_new(study.db, round_id, item, planning.digest(found[0])):
            return item
    return None
