"""One exchange between a deck and the study: answers in, items out. Call it inside a transaction."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from annotator.coding.queue import answers, cards
from annotator.coding.queue.answers import Answer
from annotator.coding.queue.leases import Hand, Place, task_progress
from annotator.common.errors import UserError
from annotator.core import codebook, coders, language
from annotator.core.codebook.changes import changes
from annotator.core.coders import Coder
from annotator.core.language import translatable
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from db import answers as stored_answers
from db import assignments, codings

LARGEST_HAND = 40
MESSAGES = {
    "unready": translatable("The codebook is not ready yet. This page starts by itself when it is."),
    "paused": translatable("Coding is paused. This page goes on by itself when it resumes."),
    "closed": translatable("Coding has ended. Thank you."),
    "done": translatable("You have finished: all your items are coded. Thank you."),
    "open": translatable("There is nothing to code right now. New items appear here by themselves."),
}


@dataclass(frozen=True)
class DeckRequest:
    coder: int
    tab: str
    answers: tuple[Answer, ...] = ()
    have: tuple[str, ...] = ()  # the cards that the deck holds
    want: int = 0  # how many it would like to hold; 0 when it is closing
    version: int = 0  # of the codebook that it shows; 0 if none yet
    seen: int = 0  # the last version that this coder was shown
    previous: str | None = None  # the tab that this one replaces after a reload


@dataclass(frozen=True)
class DeckReply:
    state: str  # a key of MESSAGES, or "moved": the page around the deck has something new to show
    message: str  # shown while the deck has no card
    held: list[str]
    cards: list[dict[str, Any]]  # those held that the deck does not have yet
    progress: str = ""
    fraction: float | None = None
    refused: dict[str, str] = field(default_factory=dict)  # reasons by answer key; the others are stored
    feedback: dict[str, list[str]] = field(default_factory=dict)  # a title and lines, by `practice` card
    codebook: dict[str, Any] | None = None


def store_each(request: DeckRequest, record: Callable[[Answer], object]) -> dict[str, str]:
    """Record each answer, and return the reasons for refusals by key. One refusal does not block the others."""
    refused = {}
    for answer in request.answers:
        try:
            record(answer)
        except UserError as error:
            refused[answer.key] = str(error)
    return refused


def store_codings(
    study: Study, coder: Coder, request: DeckRequest, record: Callable[[Answer], object]
) -> dict[str, str]:
    """As `store_each`. Once coding has ended, answers on their way are kept, but stored ones are final."""
    final = set()
    if request.answers and study.load(CodingPlan).state == "closed":
        places = {(answer.round, answer.item) for answer in request.answers}
        final = {place for place in places if stored_answers.exists(study.db, *place, coder.id)}

    def unless_final(answer: Answer) -> None:
        if (answer.round, answer.item) in final and not codings.has_answer(study.db, coder.id, answer.key):
            raise UserError(translatable("Coding has ended, so earlier answers can no longer be changed."))
        record(answer)

    return store_each(request, unless_final)


def codebook_update(study: Study, request: DeckRequest, _: language.Translator) -> dict[str, Any] | None:
    """The codebook, if the deck shows another, with what changed since the coder last saw it."""
    book = codebook.current(study)
    if book.version == request.version:
        return None
    seen = request.seen if 0 < request.seen < book.version else book.version
    return cards.codebook_for_deck(book) | {"changes": changes(codebook.version(study, seen), book, _)}


def unsent(request: DeckRequest, held: list[Place]) -> list[Place]:
    return [place for place in held if cards.card_id(place) not in request.have]


def state_of(study: Study, plan: CodingPlan) -> str:
    return plan.state if codebook.current(study).asked or plan.state == "closed" else "unready"


def build_reply(
    study: Study, request: DeckRequest, state: str, held: list[Place], done: int, of: int | None
) -> DeckReply:
    _ = language.translator(study, coders.numbered(study, request.coder))
    progress = _("{done} of {total} done") if of and done <= of else _("{done} done")
    return DeckReply(
        state,
        MESSAGES.get(state, ""),
        [cards.card_id(place) for place in held],
        cards.cards(study, unsent(request, held)),
        progress=progress.format(done=done, total=of),
        fraction=min(done / of, 1) if of else None,
        codebook=codebook_update(study, request, _),
    )


def exchange(
    study: Study, coder: Coder, request: DeckRequest, ranking: Iterator[int], now: float
) -> DeckReply:
    refused = store_codings(study, coder, request, lambda answer: answers.record(study, coder, answer, now))
    if request.previous:
        assignments.release(study.db, coder.id, request.previous)
    plan = study.load(CodingPlan)
    state = "closed" if coder.set_aside else state_of(study, plan)
    held: list[Place] = []
    if request.want <= 0 or state != "open":
        assignments.release(study.db, coder.id, request.tab)
    else:
        hand = Hand(study, plan, coder, request.tab, now)
        hand.fill(hand.room(min(request.want, LARGEST_HAND), plan.cap_of(coder)), ranking)
        held = hand.held
    done, total = task_progress(study, plan, coder)
    if state == "open" and total is not None and done >= total:
        state = "done"
    return replace(build_reply(study, request, state, held, done, total), refused=refused)
