"""Items that wait for a coder whom the team does not have."""

import time
from dataclasses import dataclass, field

from annotator.coding.crowd import jobs, workers
from annotator.common.plurals import counted
from annotator.core import coders
from annotator.core.coders import Coder
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import assignments, demand


@dataclass(frozen=True)
class Stuck:
    """Everyone who could take these items has had them, has reached their limit or is the wrong kind of coder."""

    for_nobody: frozenset[int]
    for_owner: frozenset[int]  # Only the study's owner is left, who has a team and has not coded so far.
    alone: bool = field(default=False, compare=False)  # whether the owner has no team

    @property
    def items(self) -> frozenset[int]:
        return self.for_nobody | self.for_owner

    @property
    def sentences(self) -> list[str]:
        found = []
        if self.for_nobody and self.alone:
            found.append(
                f"The design asks for another coder on {counted(len(self.for_nobody), 'item')}. Invite one if you "
                "want to report agreement. You can also go on alone."
            )
        elif self.for_nobody:
            found.append(
                f"Nobody on the team can take {counted(len(self.for_nobody), 'waiting item')}, because each "
                "suitable coder has already seen them or has reached their limit. Invite another coder, or ask "
                "for fewer coders on each item."
            )
        if self.for_owner:
            found.append(
                f"Only the person who made this study can take {counted(len(self.for_owner), 'waiting item')}, and "
                "they have not coded yet. If they do not mean to, invite another coder."
            )
        return found


def find(study: Study) -> Stuck:
    db, plan, now = study.db, study.load(CodingPlan), time.time()

    def has_room(coder: Coder) -> bool:
        cap = plan.cap_of(coder)
        return cap is None or assignments.tally(db, coder.id)[0] < cap

    item_of = demand.free_entries(db)
    left, kept = set(item_of), set()
    team = [coder for coder in coders.reachable(study) if not coder.owner]
    if any(
        job.open and workers.places_taken(study, job, now) < job.most_workers for job in jobs.every(study)
    ):
        left -= demand.open_to(db, left, None, expert=False)
    for coder in (*team, *workers.at_work(study, now)):
        if not has_room(coder):
            kept |= {item for _, item, _ in assignments.reserved(db, coder.id, -1)}
        elif left:
            left -= demand.open_to(db, left, coder.id, coder.expert)
    owner = next((coder for coder in coders.every(study) if coder.owner), None)
    owners = (
        set()
        if owner and owner.set_aside
        else demand.open_to(db, left, owner.id if owner else None, expert=True)
    )
    owner_codes = owner is not None and assignments.tally(db, owner.id)[0] > 0
    return Stuck(
        frozenset(item_of[entry] for entry in left - owners) | kept,
        frozenset(item_of[entry] for entry in owners if team and not owner_codes),
        alone=not team and not jobs.every(study),
    )
