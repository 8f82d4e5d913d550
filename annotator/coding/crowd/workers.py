"""A job's workers: their places, and what a lead can do for one."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from annotator.coding.crowd import jobs
from annotator.coding.crowd.jobs import CrowdJob
from annotator.common.errors import UserError
from annotator.core import coders
from annotator.core.coders import Coder
from annotator.core.study import Study
from db import assignments, marks
from db import crowd as stored

DROP_OUT_SECONDS = 30 * 60
SEEN_EVERY = 5  # seconds; the last sign of life also ends the time on the payment sheet


@dataclass(frozen=True)
class CrowdWorker:
    id: int  # as a coder
    job: CrowdJob
    platform_id: str
    submission: str  # the platform's id for this piece of work
    stage: str
    ending: str | None  # finished, failed, stopped, replaced or closed
    code: str  # their own, and secret until the end: it also seeds which questions they meet where
    seen: float
    idle_since: float | None
    pardoned: int | None
    completion_code: str  # as given when the path ended, whatever becomes of the job
    return_url: str

    @property
    def farewell(self) -> tuple[str, str]:
        """The completion code and the return address, once the path has ended."""
        return (self.completion_code, self.return_url) if self.ending else ("", "")


def of(study: Study, coder: Coder) -> CrowdWorker | None:
    """This coder as a worker, if they came through a job."""
    row = stored.worker(study.db, coder.id) if coder.role == "crowd" else None
    return CrowdWorker(row[0], jobs.numbered(study, row[1]), *row[2:]) if row else None


def update(study: Study, worker: CrowdWorker, **values: Any) -> CrowdWorker:
    stored.update_worker(study.db, worker.id, **values)
    return replace(worker, **values)


def end(study: Study, worker: CrowdWorker, ending: str) -> CrowdWorker:
    assignments.release(study.db, worker.id)
    code, address = worker.job.farewell(ending, worker.code)
    for placeholder, value in (("{id}", worker.platform_id), ("{submission}", worker.submission)):
        address = address.replace(placeholder, quote(value, safe=""))
    return update(study, worker, ending=ending, completion_code=code, return_url=address)


def places_taken(study: Study, job: CrowdJob, now: float) -> int:
    """Workers who have finished or are at work. Failing, being stopped or dropping out frees a place."""
    return stored.places_taken(study.db, job.id, now - DROP_OUT_SECONDS)


def at_work(study: Study, now: float) -> list[Coder]:
    """The workers of all jobs who have neither reached an end nor dropped out."""
    ids = stored.at_work(study.db, now - DROP_OUT_SECONDS)
    return [coder for coder in coders.every(study) if coder.id in ids and not coder.set_aside]


def present(study: Study, worker: CrowdWorker, now: float) -> CrowdWorker:
    """Note a sign of life. A drop-out goes on only if a place is free."""
    if worker.ending or now - worker.seen < SEEN_EVERY:
        return worker
    dropped = now - worker.seen > DROP_OUT_SECONDS and worker.pardoned is None
    if dropped and places_taken(study, worker.job, now) >= worker.job.most_workers:
        return end(study, worker, "replaced")
    return update(study, worker, seen=now)


def known(study: Study, coder: Coder) -> CrowdWorker:
    worker = of(study, coder)
    if worker is None:
        raise UserError(f"{coder.name} did not come through a crowd job; see the Team page.")
    return worker


def let_back_in(study: Study, coder: Coder, token: str = "") -> str:
    """A token for a worker who lost their browser or their place. Their old browser is signed out."""
    with study.write():
        worker = known(study, coder)
        ending = None if worker.ending in ("replaced", "closed") else worker.ending
        update(study, worker, ending=ending, pardoned=worker.pardoned or 0)
        return coders.invite(study, coder.name, coder.role, token)


def overrule(study: Study, coder: Coder) -> None:
    """Let a worker who failed or was stopped code after all. Their codings count, and tests start afresh."""
    with study.write() as db:
        worker = known(study, coder)
        if worker.ending not in ("failed", "stopped"):
            raise UserError(f"{coder.name} has neither failed nor been stopped.")
        coders.set_aside(study, coder, False)
        marks.drop_unanswered(db, coder.id)
        update(study, worker, stage="before-coding", ending=None, idle_since=None, pardoned=marks.newest(db))
