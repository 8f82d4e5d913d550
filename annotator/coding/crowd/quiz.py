"""A worker's deck during practice and the qualifying test. Call these inside a transaction."""

from dataclasses import replace

from annotator.coding.crowd import questions, worker_stages
from annotator.coding.crowd.workers import CrowdWorker
from annotator.coding.queue import answers, cards
from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import LARGEST_HAND, DeckReply, DeckRequest, build_reply
from annotator.common.errors import UserError
from annotator.core import codebook, rounds
from annotator.core.coders import Coder
from annotator.core.language import translatable
from annotator.core.study import Study
from db import codings, marks


def record(study: Study, coder: Coder, worker: CrowdWorker, answer: Answer) -> None:
    """Store an answer in the practice round. It moves the mark only while its quiz is under way."""
    db = study.db
    stage = marks.stage_of(db, coder.id, answer.item)
    if stage not in worker_stages.QUIZZES:
        raise UserError(answers.NOT_HANDED)
    if codings.has_answer(db, coder.id, answer.key):
        return
    book = codebook.version(study, answer.version)
    codings.add(db, answers.coding_rows(book, coder, answer, "test"))
    if stage == worker.stage and not worker.ending and (question := questions.on(study, answer.item)):
        right = None if answer.state == "undone" else questions.is_right(question, book, answer)
        marks.mark(db, coder.id, answer.item, right)


def feedback(study: Study, coder: Coder, request: DeckRequest) -> dict[str, list[str]]:
    """The key of each practice question that this request has answered, again if it is sent again."""
    found: dict[str, list[str]] = {}
    practice = rounds.practice(study).id
    answered = [answer for answer in request.answers if answer.round == practice]
    marked = dict(marks.of_stage(study.db, coder.id, "practice")) if answered else {}
    for answer in answered:
        if answer.item in marked:
            question, right = questions.on(study, answer.item), marked[answer.item]
            lines = [translatable("On to the next one.")]
            if question and right is not None:
                keys = [f"{v.question or v.name} → {key}" for v, key in question.answers.items()]
                lines = [
                    translatable("Right.") if right else translatable("The experts answered otherwise."),
                    *keys,
                    question.explanation,
                ]
            found[cards.card_id((answer.round, answer.item))] = list(filter(None, lines))
    return found


def deal(study: Study, coder: Coder, worker: CrowdWorker, request: DeckRequest) -> DeckReply:
    """The quiz's open questions, or word that it is over."""
    dealt = marks.of_stage(study.db, coder.id, worker.stage)
    open_items = [item for item, right in dealt if right is None and questions.on(study, item)]
    done = len(dealt) - len(open_items)
    if not open_items:
        worker_stages.conclude(study, worker)
        return build_reply(study, request, "moved", [], done, len(dealt))
    practice = rounds.practice(study).id
    held = [(practice, item) for item in open_items[: LARGEST_HAND if request.want > 0 else 0]]
    found = build_reply(study, request, "open", held, done, len(dealt))
    if worker.stage == "practice":
        return replace(found, cards=[card | {"practice": True} for card in found.cards])
    return found
