"""The deck's exchange for a job's workers, with hidden test questions. Call it inside a transaction."""

import random
from collections.abc import Iterator
from dataclasses import replace

from annotator.coding.crowd import questions, quiz, worker_stages, workers
from annotator.coding.crowd.workers import CrowdWorker
from annotator.coding.queue import answers, new_items
from annotator.coding.queue import exchange as queue
from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import LARGEST_HAND, DeckReply, DeckRequest, build_reply
from annotator.coding.queue.leases import Hand
from annotator.core import codebook, rounds
from annotator.core.coders import Coder
from annotator.core.language import translatable
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import assignments, demand, marks

PATIENCE_SECONDS = 30
LOOKING = translatable(
    "Looking for more items. If none comes within half a minute, you are done and get your code."
)
ELSEWHERE = translatable(
    "Your remaining items are open in another tab. Finish them there, or close it and wait here."
)


def exchange(
    study: Study, coder: Coder, request: DeckRequest, ranking: Iterator[int], now: float
) -> DeckReply:
    worker = workers.known(study, coder)
    practice = rounds.practice(study).id

    def record(answer: Answer) -> None:
        if answer.round == practice:
            quiz.record(study, coder, worker, answer)
        elif answers.record(study, coder, answer, now):
            _mark(study, worker, answer)

    refused = queue.store_codings(study, coder, request, record)
    if request.previous:
        assignments.release(study.db, coder.id, request.previous)
    now_at = workers.present(study, worker, now)
    if request.answers and now_at.stage == "coding" and not now_at.ending:
        now_at = worker_stages.judge(study, coder, now_at, request.answers[-1].item)
    feedback = quiz.feedback(study, coder, request) if worker.stage != "coding" else {}
    return replace(_deal(study, coder, now_at, request, ranking, now), refused=refused, feedback=feedback)


def _mark(study: Study, worker: CrowdWorker, answer: Answer) -> None:
    """Mark an answer to one of the worker's hidden questions. An undo leaves the mark until the next answer."""
    hidden = marks.stage_of(study.db, worker.id, answer.item) == "coding"
    if (
        hidden
        and answer.state != "undone"
        and not worker.ending
        and (question := questions.on(study, answer.item))
    ):
        right = questions.is_right(question, codebook.version(study, answer.version), answer)
        marks.mark(study.db, worker.id, answer.item, right)


def _deal(
    study: Study, coder: Coder, worker: CrowdWorker, request: DeckRequest, ranking: Iterator[int], now: float
) -> DeckReply:
    plan = study.load(CodingPlan)
    state = queue.state_of(study, plan)
    if not worker.ending and coder.set_aside:
        worker = workers.end(study, worker, "stopped")
    elif not worker.ending and state == "closed":
        worker = worker_stages.close(study, coder, worker)
    if worker.ending or worker.stage not in worker_stages.DECKS:
        assignments.release(study.db, coder.id)
        return replace(build_reply(study, request, "moved", [], 0, None), progress="")
    if state == "open" and worker.stage in worker_stages.QUIZZES:
        return quiz.deal(study, coder, worker, request)
    cap = min(worker.job.items_each, worker.job.items_each if plan.coder_cap is None else plan.coder_cap)
    if state != "open" or request.want <= 0:
        assignments.release(study.db, coder.id, request.tab)
        return build_reply(study, request, state, [], assignments.tally(study.db, coder.id)[0], cap)
    hand = Hand(study, plan, coder, request.tab, now)
    for _ in range(hand.room(min(request.want, LARGEST_HAND), cap)):
        if not (_take_test(hand, worker) or hand.fill(1, ranking) or _take_wanted_test(hand)):
            break
    found = build_reply(study, request, "open", hand.held, hand.answered, cap)
    if hand.held or hand.elsewhere:
        if worker.idle_since is not None:
            workers.update(study, worker, idle_since=None)
        return found if hand.held else replace(found, message=ELSEWHERE)
    if hand.answered < cap and new_items.may_open_more(study, plan, expert=False):
        if worker.idle_since is None:
            workers.update(study, worker, idle_since=now)
        if worker.idle_since is None or now - worker.idle_since < PATIENCE_SECONDS:
            return replace(found, message=LOOKING)
    worker_stages.close(study, coder, worker)
    return replace(found, state="moved", message="")


def _take_test(hand: Hand, worker: CrowdWorker) -> bool:
    """One place in each run of `test_every` holds a question; the worker's secret code decides which place."""
    every = worker.job.test_every
    if not every:
        return False
    run, place = divmod(hand.taken, every)
    if random.Random(f"{worker.code} {run}").randrange(every) != place:
        return False
    study = hand.study
    if (item := worker_stages.next_hidden(study, worker)) is None:
        return False
    # Where the item still wants a crowd coder, the answer is a test and a coding at once.
    offer = demand.free_on(study.db, item, worker.id, expert=False)
    beside = hand.held[-1][0] if hand.held else rounds.current(study).id
    return bool(hand.take([offer or (beside, item, "test")]))


def _take_wanted_test(hand: Hand) -> bool:
    """When nothing else is left, a question that was kept for later still gets the crowd coder that it wants."""
    db, coder = hand.study.db, hand.coder.id
    offers = (demand.free_on(db, item, coder, expert=False) for item in marks.still_hidden(db, coder))
    return any(offer and hand.take([offer]) for offer in offers)
