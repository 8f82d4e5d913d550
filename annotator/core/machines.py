"""Machines: LLM coders and imported `model` coders. Their answers are evidence, and never a label.

An answer is an ordinary coding, with the reason as its note. Where a machine gave no answer, the coding is
`skipped` and the note gives the cause. Each version of an LLM coder that has been run is a coder of its own.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any

import pandas as pd

from annotator.core import coders, items
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from db import machines as stored


@dataclass(frozen=True)
class Prompt:
    """Everything that decides what an LLM is asked. A change to any of it makes a new version."""

    model: str
    host: str
    instructions: str  # written from the codebook, unless `edited`
    answer_format: str
    schema: dict[str, Any]
    columns: list[str]  # sent with each text, as coders see them
    temperature: float
    max_tokens: int
    codebook_version: int = field(compare=False)
    edited: bool = field(compare=False)

    @property
    def text(self) -> str:
        """The system message."""
        return f"{self.instructions}\n\n{self.answer_format}"


@dataclass(frozen=True)
class PromptVersion:
    """One version of an LLM coder. `id` is 0 until it is stored."""

    name: str
    number: int
    prompt: Prompt
    id: int = 0
    coder_id: int | None = None  # None until it is run
    reported_model: str = ""  # what the endpoint called the model in its replies
    accepted: dict[str, Any] = field(default_factory=dict)  # the settings that the endpoint took


@dataclass(frozen=True)
class Machine:
    """A `model` coder. One whose answers were imported has no `version`, tokens or dates."""

    coder: str
    set_aside: bool
    answered: int  # items
    unanswered: int  # items that it was asked about, and on which an answer is missing
    version: PromptVersion | None = None
    tokens_in: int = 0
    tokens_out: int = 0
    first_date: date | None = None
    last_date: date | None = None


def _named(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    names = {coder.id: coder.name for coder in coders.every(study)}
    rows = rows.astype({"item": int}).drop_duplicates(["item", "coder_id"], keep="last")
    return rows.assign(coder=rows["coder_id"].map(names).astype("str"))


@cached_per_revision
def answers(study: Study, variable: Variable) -> pd.DataFrame:
    """Columns item, coder, label, confidence (NaN if unknown) and blind; one row for each machine and item.

    Excluded items and machines that are set aside are left out. `blind` is false where the prompt quotes the text.
    """
    rows = _named(study, stored.answers(study.db, variable.id))
    fitting = [value for value in rows["value"].unique() if variable.fits(value)]
    rows = rows[rows["value"].isin(fitting) & ~rows["item"].isin(list(items.exclusions(study)))]
    codes, values = pd.factorize(rows["value"])
    labels = pd.Series([variable.label(value) for value in values], dtype=object).to_numpy()
    rows = rows.assign(label=labels[codes]).astype({"confidence": float, "blind": bool})
    return rows[["item", "coder", "label", "confidence", "blind"]].reset_index(drop=True)


def reasons(study: Study, variable: Variable, of: Iterable[int]) -> pd.DataFrame:
    """Columns item, coder and reason for these items. Where an answer is missing, `reason` is the cause."""
    rows = _named(study, stored.notes(study.db, variable.id, [int(item) for item in of]))
    return rows[["item", "coder", "reason"]].astype({"reason": "str"})


def versions(study: Study, name: str | None = None) -> list[PromptVersion]:
    """Of one LLM coder or of all, trials included. Of one name, the version in use comes last."""
    return [
        PromptVersion(
            row["name"],
            row["version"],
            Prompt(**json.loads(row["document"])),
            row["id"],
            row["coder_id"],
            row["reported_model"],
            json.loads(row["accepted"]),
        )
        for row in stored.prompts(study.db)
        if name in (None, row["name"])
    ]


@cached_per_revision
def described(study: Study) -> list[Machine]:
    """Every `model` coder, in the order in which they joined."""
    models = [coder for coder in coders.every(study) if not coder.person]
    counts = stored.item_counts(study.db) if models else {}
    by_coder = {version.coder_id: version for version in versions(study)}
    found = []
    for coder in models:
        facts = (coder.name, coder.set_aside, *counts.get(coder.id, (0, 0)))
        if version := by_coder.get(coder.id):
            _, tokens_in, tokens_out, *times = stored.usage(study.db, version.id)
            first, last = (datetime.fromtimestamp(time, UTC).date() if time else None for time in times)
            found.append(Machine(*facts, version, tokens_in, tokens_out, first, last))
        else:
            found.append(Machine(*facts))
    return found
