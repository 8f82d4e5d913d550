"""Storing what a coder answered. Call these inside a transaction."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.coding.queue.leases import LEASE_SECONDS
from annotator.common.errors import UserError
from annotator.core import codebook
from annotator.core.codebook import Codebook
from annotator.core.codebook.model import stored_value
from annotator.core.coders import Coder
from annotator.core.study import Study
from db import assignments, codings, rounds

ASSIGNMENT_STATES = {"coded": "coded", "unsure": "passed", "skipped": "passed", "undone": "leased"}
LONGEST_NOTE = 5_000
NOT_HANDED = "This item was not handed to you, or has been removed from the study."


@dataclass(frozen=True)
class Answer:
    """What a coder said about one item. If it is sent twice with the same key, it is stored once."""

    key: str
    tab: str
    round: int
    item: int
    state: str  # coded, unsure, skipped or undone
    version: int  # of the codebook that the coder saw
    values: Mapping[int, tuple[int, ...]] = field(default_factory=dict)  # category ids by variable id
    note: str = ""
    seconds: float | None = None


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
    blind = not (coder.role == "lead" and rounds.has_adjudicated(db, coder.id, answer.item))
    codings.add(db, coding_rows(codebook.version(study, answer.version), coder, answer, draw, blind))
    state = ASSIGNMENT_STATES[answer.state]
    lease = (answer.tab, now + LEASE_SECONDS) if state == "leased" else (None, None)
    assignments.put(db, [(answer.round, answer.item, coder.id, draw)], state, *lease)
    return True


def coding_rows(
    book: Codebook, coder: Coder, answer: Answer, draw: str, blind: bool = True
) -> list[codings.CodingRow]:
    """The answer as one coding for each variable that `book` asks."""
    if not book.asked or answer.state not in ASSIGNMENT_STATES or len(answer.note) > LONGEST_NOTE:
        raise UserError("This answer does not fit the study's codebook.")
    values = validated_values(book, answer.values) if answer.state == "coded" else {}
    timed = answer.seconds is not None and 0 <= answer.seconds < math.inf
    return [
        codings.CodingRow(
            answer.item,
            coder.id,
            answer.round,
            variable.id,
            "inapplicable" if answer.state == "coded" and variable.id not in values else answer.state,
            stored_value(values.get(variable.id, ())),
            draw,
            answer.version,
            answer.note,
            blind,
            answer.seconds if timed else None,
            answer.key,
        )
        for variable in book.asked
    ]


def validated_values(book: Codebook, values: Mapping[int, tuple[int, ...]]) -> dict[int, tuple[int, ...]]:
    """The values of the variables that apply, each a possible answer."""
    kept: dict[int, tuple[int, ...]] = {}
    for variable in book.asked:
        condition = book.condition(variable)
        if condition and not any(category.id in kept.get(condition[0].id, ()) for category in condition[1]):
            continue
        chosen = values.get(variable.id)
        offered = {category.id for category in variable.offered}
        if chosen is None or not offered.issuperset(chosen) or not (variable.multi or len(chosen) == 1):
            raise UserError(f"This answer does not fit the variable {variable.name}.")
        kept[variable.id] = chosen
    return kept
