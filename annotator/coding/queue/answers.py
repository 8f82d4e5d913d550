"""Storing what a coder answered. Call these inside a transaction."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from annotator.coding.queue.leases import LEASE_SECONDS
from annotator.common.errors import UserError
from annotator.core import codebook, evidence
from annotator.core.codebook import Codebook
from annotator.core.codebook.model import GivenAnswer
from annotator.core.coders import Coder
from annotator.core.language import translatable
from annotator.core.study import Study
from db import assignments, codings, items, rounds

ASSIGNMENT_STATES = {"coded": "coded", "unsure": "passed", "skipped": "passed", "undone": "leased"}
LONGEST_NOTE = 5_000
NOT_HANDED = translatable("This item was not handed to you, or has been removed from the study.")


@dataclass(frozen=True)
class Answer:
    """What a coder said about one item. If it is sent twice with the same key, it is stored once."""

    key: str
    tab: str
    round: int
    item: int
    state: str  # coded, unsure, skipped or undone
    version: int  # of the codebook that the coder saw
    values: Mapping[int, GivenAnswer] = field(default_factory=dict)  # by variable id
    note: str = ""
    seconds: float | None = None
    evidence: Mapping[int, Sequence[tuple[int, int]]] = field(default_factory=dict)  # spans by variable id


def record(study: Study, coder: Coder, answer: Answer, now: float) -> bool:
    """Store an answer to an item that this coder was handed, even if its lease has run out.

    Returns False if it was stored before.
    """
    db = study.db
    if codings.has_answer(db, coder.id, answer.key):
        return False
    draw = assignments.draw_of(db, answer.round, answer.item, coder.id)
    if draw is None:
        raise UserError(NOT_HANDED)
    revealed = rounds.is_revealed(db, answer.item, coder.id)
    blind = not (revealed or (coder.role == "lead" and rounds.has_adjudicated(db, coder.id, answer.item)))
    text = items.row(db, answer.item)[0] if answer.evidence else ""
    codings.add(db, coding_rows(codebook.version(study, answer.version), coder, answer, draw, blind, text))
    state = ASSIGNMENT_STATES[answer.state]
    lease = (answer.tab, now + LEASE_SECONDS) if state == "leased" else (None, None)
    assignments.put(db, [(answer.round, answer.item, coder.id, draw)], state, *lease)
    return True


def coding_rows(
    book: Codebook, coder: Coder, answer: Answer, draw: str, blind: bool = True, text: str = ""
) -> list[codings.CodingRow]:
    """The answer as one coding for each variable that `book` asks. Evidence is kept if the `text` is given."""
    if not book.asked or answer.state not in ASSIGNMENT_STATES or len(answer.note) > LONGEST_NOTE:
        raise UserError(translatable("This answer does not fit the study's codebook."))
    values = book.stored_values(answer.values) if answer.state == "coded" else {}
    timed = answer.seconds is not None and 0 <= answer.seconds < math.inf
    return [
        codings.CodingRow(
            answer.item,
            coder.id,
            answer.round,
            variable.id,
            "inapplicable" if answer.state == "coded" and variable.id not in values else answer.state,
            values.get(variable.id, ""),
            draw,
            answer.version,
            answer.note,
            blind,
            answer.seconds if timed else None,
            answer.key,
            evidence.stored(answer.evidence.get(variable.id, ()), text)
            if text and variable.evidence and variable.id in values
            else "",
        )
        for variable in book.asked
    ]
