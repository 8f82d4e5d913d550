"""Which studies of a workspace have a learner's process. Each takes hundreds of megabytes, so few run at once."""

import logging
import os
import threading
import time
from dataclasses import dataclass

from annotator.common.errors import UserError
from annotator.core.study import Study
from annotator.model.training.status import status
from annotator.runtime import learner_process, process

RESTS_AFTER = 15 * 60  # seconds without a visit or an answer, unless it is fine-tuning
IDLE_AFTER = 10  # From then on a study gives up its learner to one in which somebody works.
LONGEST_TURN = 120  # Where more studies are being coded than there are learners, they take turns.
LONGEST_PAUSE = 30


def most_learners() -> int:
    given = os.environ.get("INTERCODER_LEARNERS") or "2"
    if not given.isdecimal() or not int(given):
        raise UserError(f"INTERCODER_LEARNERS is {given}; set it to a whole number above 0.")
    return int(given)


@dataclass(eq=False)
class Demand:
    """One study's need for a learner. Times are those of `time.monotonic`."""

    study: Study
    wanted: float
    child: process.Child | None = None
    started: float = float("-inf")
    pause: float = 0.0  # between two starts


def chosen(demands: list[Demand], most: int, now: float) -> list[Demand]:
    """The studies that should have a learner now."""

    def priority(demand: Demand) -> tuple[int, float]:
        if now - demand.wanted > IDLE_AFTER:
            return 2, -demand.wanted
        if demand.child and now - demand.started < LONGEST_TURN:
            return 0, demand.started
        return 1, demand.started  # Whoever last had a turn longest ago comes first.

    def has_work(demand: Demand) -> bool:
        return now - demand.wanted < RESTS_AFTER or bool(
            demand.child and status(demand.study).tuned is not None
        )

    return sorted(filter(has_work, demands), key=priority)[:most]


class Learners:
    def __init__(self) -> None:
        self._most = most_learners()
        self._demands: dict[Study, Demand] = {}
        self._lock, self._stopping = threading.Lock(), threading.Event()
        threading.Thread(target=self._keep, name="learners", daemon=True).start()

    def add(self, study: Study) -> Demand:
        """Set `wanted` on the result whenever somebody works on the study."""
        with self._lock:
            return self._demands.setdefault(study, Demand(study, float("-inf")))

    def remove(self, study: Study) -> None:
        with self._lock:
            if (demand := self._demands.pop(study, None)) and demand.child:
                process.stop(demand.child)

    def stop(self) -> None:
        self._stopping.set()

    def _keep(self) -> None:
        while not self._stopping.wait(0.1):
            with self._lock:
                self._tend(list(self._demands.values()), time.monotonic())

    def _tend(self, demands: list[Demand], now: float) -> None:
        running = chosen(demands, self._most, now)
        for demand in demands:
            if demand.child and ((died := demand.child.poll() is not None) or demand not in running):
                process.stop(demand.child)
                # A learner that keeps dying young is started ever more slowly.
                young = died and now - demand.started < LONGEST_PAUSE
                demand.child, demand.pause = None, min(2 * demand.pause + 0.5, LONGEST_PAUSE) * young
        for demand in running:
            if demand.child is None and demand.started + demand.pause <= now:
                demand.started = now
                try:
                    demand.child = learner_process.start(demand.study)
                except OSError as error:
                    demand.pause = LONGEST_PAUSE
                    logging.getLogger(__name__).error("%s gets no learner: %s", demand.study.name, error)
