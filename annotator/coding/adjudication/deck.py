"""The adjudication deck. The page hands it the cards, so that storing a decision is as quick as an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotator.coding.adjudication import cases
from annotator.coding.queue import answers, cards
from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import LARGEST_HAND, DeckReply, DeckRequest, store_each
from annotator.common.errors import UserError
from annotator.core import codebook, labels, rounds
from annotator.core.codebook import Codebook, Variable
from annotator.core.coders import Coder
from annotator.core.study import Study
from db import answers as stored_answers
from db import codings, items

LONGEST_HISTORY = 50  # how far back the deck can page


@dataclass(frozen=True)
class Worklist:
    cards: list[dict[str, Any]]  # the next items of a list
    more: int  # how many follow them
    codings: dict[int, cases.AnswerTable]  # of those items and of the ones just decided


def worklist(study: Study, lead: Coder, variable: Variable, kind: str, answered: Sequence[int]) -> Worklist:
    """What is left of one of `cases.LISTS` for a lead who has just gone through the `answered` items."""
    found = cases.cases(study, variable)[kind]
    left: list[int] = found[~found.isin(answered)].tolist()
    round_id, upcoming = rounds.adjudication(study).id, left[:LARGEST_HAND]
    decided = labels.decisions(study, variable)

    def with_decision(card: dict[str, Any]) -> dict[str, Any]:
        """If the lead's own decision sets the label, the deck needs it to undo a change."""
        own = stored_answers.coded(study.db, round_id, card["item"], lead.id, variable.id)
        if own is None or variable.label(own.value) != decided.get(card["item"]):
            return card
        values = {
            variable.id: variable.category_ids(own.value)
            if variable.categorical
            else variable.label(own.value)
        }
        return card | {
            "decided": {"state": "coded", "values": values, "version": own.version, "note": own.note}
        }

    return Worklist(
        [with_decision(card) for card in cards.cards(study, [(round_id, item) for item in upcoming])],
        len(left) - len(upcoming),
        cases.answer_tables(study, variable, kind, [*upcoming, *answered[-LONGEST_HISTORY:]]),
    )


def _only_variable(book: Codebook, variable_id: int) -> Codebook:
    """A lead decides one variable at a time, whatever it depends on, and selects no evidence."""
    return replace(
        book,
        variables=tuple(
            replace(v, only_if=(), evidence=False) for v in book.variables if v.id == variable_id
        ),
    )


def exchange(study: Study, lead: Coder, request: DeckRequest, variable_id: int) -> DeckReply:
    """Store a lead's decisions on one variable. Call it inside a transaction."""
    db, round_id = study.db, rounds.adjudication(study).id

    def decide(answer: Answer) -> None:
        if answer.round != round_id or items.row(db, answer.item) is None:
            raise UserError("This item is not in the study any more.")
        if not codings.has_answer(db, lead.id, answer.key):
            book = _only_variable(codebook.version(study, answer.version), variable_id)
            codings.add(db, answers.coding_rows(book, lead, answer, "picked", blind=False))

    reply, book = DeckReply("open", "", [], [], refused=store_each(request, decide)), codebook.current(study)
    if book.version == request.version:
        return reply
    return replace(
        reply, codebook=cards.codebook_for_deck(_only_variable(book, variable_id)) | {"changes": []}
    )
