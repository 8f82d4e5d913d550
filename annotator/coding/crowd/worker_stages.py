"""A worker's path. Between two decks there is always a screen, so that no deck runs on into the next.

instructions → background → practice → before-test → test (→ before-retest → retest) → before-coding → coding
"""

import json
import random
from collections.abc import Mapping

from annotator.coding.crowd import questions, workers
from annotator.coding.crowd.questions import Question
from annotator.coding.crowd.workers import CrowdWorker
from annotator.core import coders
from annotator.core.coders import Coder
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import crowd as stored
from db import marks

QUIZZES = ("practice", "test", "retest")
DECKS = (*QUIZZES, "coding")
FEWEST_MISSES = 3  # Nobody is stopped for a slip or two.
LONGEST_ANSWER = 1000


def unmet(study: Study, worker: CrowdWorker) -> list[Question]:
    """The questions that this worker has not met, in an order of their own."""
    pool, met = questions.usable(study), marks.met(study.db, worker.id)
    random.Random(worker.code).shuffle(pool)
    return [question for question in pool if question.item not in met]


def go_on(
    study: Study, coder: Coder, stage: str, now: float, background: Mapping[str, str] | None = None
) -> None:
    """Leave the screen of that stage, if the worker is still on it."""
    with study.write() as db:
        worker = workers.of(study, coder)
        if worker is None or worker.stage != stage or stage in DECKS:
            return
        worker = workers.present(study, worker, now)
        if not worker.ending and study.load(CodingPlan).state == "closed":
            worker = close(study, coder, worker)
        if worker.ending:
            return
        job = worker.job
        if stage == "background":
            given = {
                q: a[:LONGEST_ANSWER] for q in job.background_questions if (a := (background or {}).get(q))
            }
            stored.update_worker(db, worker.id, background=json.dumps(given, ensure_ascii=False))
        if stage.startswith("before-"):
            following = stage.removeprefix("before-")
        elif stage == "instructions" and job.background_questions:
            following = "background"
        else:
            following = "practice" if job.practice else "before-test" if job.test_size else "coding"
        workers.update(study, worker, stage=following)
        if following in DECKS:
            _deal(study, worker, following)


def _deal(study: Study, worker: CrowdWorker, stage: str) -> None:
    """The hidden questions are dealt at the start too, so that the queue does not use them up as ordinary items."""
    job, pool = worker.job, unmet(study, worker)
    if stage != "coding":
        # Whoever meets an item in a quiz cannot code it, and the random sample needs its coders most.
        pool.sort(key=lambda question: (stage == "practice" and not question.explanation, question.sampled))
    dealt = pool[: {"practice": job.practice, "coding": job.hidden_questions}.get(stage, job.test_size)]
    marks.deal(study.db, worker.id, [question.item for question in dealt], stage)
    if stage == "retest" and dealt:
        marks.discount(study.db, worker.id, "test")


def next_hidden(study: Study, worker: CrowdWorker) -> int | None:
    """The worker's next hidden question. A new one stands in if those dealt are used up or were removed."""
    for item in marks.still_hidden(study.db, worker.id):
        if questions.on(study, item):
            return item
    for question in unmet(study, worker):
        marks.deal(study.db, worker.id, [question.item], "coding")
        return question.item
    return None


def _under(worker: CrowdWorker, right: int, asked: int) -> bool:
    return asked > 0 and right / asked < worker.job.threshold - 1e-9


def conclude(study: Study, worker: CrowdWorker) -> CrowdWorker:
    """Move on from a quiz whose questions are all answered. Its marks are final from here."""
    if worker.stage == "practice":
        return workers.update(study, worker, stage="before-test" if worker.job.test_size else "before-coding")
    right, asked = score(study, worker)
    if not _under(worker, right, asked):
        return workers.update(study, worker, stage="before-coding")
    if worker.stage == "test":
        return workers.update(study, worker, stage="before-retest")
    return workers.end(study, worker, "failed")


def judge(study: Study, coder: Coder, worker: CrowdWorker, last_item: int | None = None) -> CrowdWorker:
    """Stop a worker who misses too many hidden questions, and set their codings aside.

    The answer to `last_item` does not count yet, so that a slip of the finger can be undone.
    """
    asked, right = marks.hidden_score(study.db, worker.id, worker.pardoned or 0, last_item)
    if asked - right < FEWEST_MISSES or not _under(worker, right, asked):
        return worker
    coders.set_aside(study, coder)
    return workers.end(study, worker, "stopped")


def close(study: Study, coder: Coder, worker: CrowdWorker) -> CrowdWorker:
    """End the path because no work is left. Only a worker who qualified, and stayed accurate, has finished."""
    if worker.stage not in ("before-coding", "coding"):
        return workers.end(study, worker, "closed")
    worker = judge(study, coder, worker)
    return worker if worker.ending else workers.end(study, worker, "finished")


def score(study: Study, worker: CrowdWorker) -> tuple[int, int]:
    """How many questions of the last attempt were right, and how many it had."""
    asked, right = marks.test_score(study.db, worker.id)
    return right, asked
