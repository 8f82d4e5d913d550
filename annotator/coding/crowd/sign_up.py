"""Becoming a worker. Nothing is stored, and no place taken, until someone has agreed to take part."""

import re
import secrets
from collections.abc import Mapping

from annotator.coding.crowd import jobs, workers
from annotator.coding.crowd.jobs import CrowdJob
from annotator.coding.queue.exchange import state_of
from annotator.common.errors import UserError
from annotator.core import coders
from annotator.core.coders import Coder
from annotator.core.language import translatable
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import crowd as stored

ID_PARAMETERS = ("PROLIFIC_PID", "workerId", "id")
SUBMISSION_PARAMETERS = ("SESSION_ID", "assignmentId")
PLATFORM_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@+-]{0,99}")
PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
# Counted by job and not by address, since all workers may arrive through one proxy.
MOST_SIGN_UPS = {60: 300, 3600: 2000}


class Busy(UserError):
    def __init__(self) -> None:
        super().__init__(
            translatable("Very many people are starting right now. Please try again in a minute.")
        )


def passed(query: Mapping[str, str], names: tuple[str, ...]) -> str:
    """The id that a platform put in the address, or "". An unfilled placeholder is none."""
    return next((query[name] for name in names if PLATFORM_ID.fullmatch(query.get(name, ""))), "")


def check_open(study: Study, job: CrowdJob, now: float) -> None:
    """Refuse, in words for a worker, unless the job can take one more."""
    state = state_of(study, study.load(CodingPlan))
    if not job.open or state == "closed":
        raise UserError(translatable("This task takes no more workers. Thank you for your interest."))
    if workers.places_taken(study, job, now) >= job.most_workers:
        raise UserError(
            translatable("All places in this task are taken at present. Thank you for your interest.")
        )
    if any(stored.joined_since(study.db, job.id, now - span) >= most for span, most in MOST_SIGN_UPS.items()):
        raise Busy
    if state != "open" or jobs.shortage(study, job):
        raise UserError(translatable("This task is paused. Please come back later."))


def check_same(study: Study, job: CrowdJob, coder: Coder, platform_id: str) -> None:
    """Refuse unless the coder as whom a browser is signed in is the worker whom the link names."""
    worker = workers.of(study, coder)
    if worker is None:
        raise UserError(
            translatable(
                "This browser is signed in as a member of the study's team. To try the link, use a private window."
            )
        )
    if worker.job.id != job.id or platform_id.casefold() not in ("", worker.platform_id.casefold()):
        raise UserError(
            translatable("This browser has taken part in this study already, and each person can do so once.")
        )


def sign_up(
    study: Study, job: CrowdJob, platform_id: str, token: str, now: float, submission: str = ""
) -> Coder:
    """Make a worker who signs in with `token`. Asking twice with one token, as a double click does, makes one."""
    platform_id = platform_id.strip()
    if not PLATFORM_ID.fullmatch(platform_id):
        raise UserError(
            translatable(
                "That is no worker id. Please go back and copy it from your platform's profile page."
            )
        )
    with study.write() as db:
        if coder := coders.with_token(study, token):
            check_same(study, job, coder, platform_id)
            return coder
        if stored.has_worker(db, platform_id):
            raise UserError(
                translatable(
                    "This worker id has started already. Please go on in the browser in which you began, or ask "
                    "the researcher to let you back in."
                )
            )
        check_open(study, job, now)
        name = f"Worker {stored.next_coder(db)}"
        while coders.named(study, name):
            name += "+"
        coders.invite(study, name, "crowd", token)
        coder = coders.add(study, name, "crowd")
        stored.add_worker(
            db,
            coder_id=coder.id,
            job_id=job.id,
            platform_id=platform_id,
            submission=submission,
            stage="instructions",
            code="".join(secrets.choice(CODE_LETTERS) for _ in range(8)),
            consent=job.consent,
            joined=now,
            seen=now,
        )
    return coder
