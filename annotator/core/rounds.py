"""Rounds: a pilot, the main run, a recoding. Practice and adjudication are rounds kept apart."""

from dataclasses import dataclass, field
from typing import ClassVar

import pandas as pd

from annotator.core.study import Study, cached_per_revision
from db import rounds as stored


@dataclass(frozen=True)
class Round:
    id: int
    name: str
    kind: str  # pilot, main, recoding, practice or adjudication
    counts: bool  # whether its codings are part of the final data
    open: bool


@dataclass(frozen=True)
class Subjects:
    """The id of the variable that a recoding is for, by the round's id. One without an entry is for all."""

    KEY: ClassVar[str] = "recoding_subjects"
    variables: dict[str, int] = field(default_factory=dict)


def every(study: Study) -> list[Round]:
    return [
        Round(id, name, kind, bool(counts), bool(open))
        for id, name, kind, counts, open in stored.every(study.db)
    ]


def current(study: Study) -> Round:
    """The round in which new items go out. Recodings run beside it."""
    return [each for each in every(study) if each.kind in ("pilot", "main")][-1]


def adjudication(study: Study) -> Round:
    return next(each for each in every(study) if each.kind == "adjudication")


def practice(study: Study) -> Round:
    return next(each for each in every(study) if each.kind == "practice")


def sizes(study: Study) -> list[tuple[Round, int, int]]:
    """Each pilot, main round and recoding, with how many items have an answer and how many wait."""
    counted = stored.answered(study.db)
    return [(each, *counted[each.id]) for each in every(study) if each.id in counted]


@cached_per_revision
def piloted(study: Study) -> pd.Index:
    """The items that a person has seen in a pilot, and others with their texts. The team may have discussed them."""
    return pd.Index(stored.piloted(study.db), dtype=int, name="item")


def set_subject(study: Study, recoding: Round, variable_id: int) -> None:
    study.save(Subjects(study.load(Subjects).variables | {str(recoding.id): variable_id}))


def recodings_of_others(study: Study, variable_id: int) -> list[int]:
    return [int(id) for id, subject in study.load(Subjects).variables.items() if subject != variable_id]
