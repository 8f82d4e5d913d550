"""Test questions: items with a known answer, for practice, the qualifying test and checks during the work."""

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from annotator.coding.queue.answers import Answer
from annotator.core import codebook, items
from annotator.core.codebook import Codebook
from annotator.core.codebook.model import Category, Variable, label_text
from annotator.core.study import Study
from db import marks
from db import questions as stored


@dataclass(frozen=True)
class Question:
    item: int
    key: Mapping[Variable, tuple[Category, ...]]  # in today's codebook, so it follows renames and merges
    explanation: str
    sampled: bool
    problem: str  # why it is not asked now; "" if it is

    @property
    def answers(self) -> dict[Variable, str]:
        return {
            variable: label_text(tuple(category.name for category in categories)) or "none of them"
            for variable, categories in self.key.items()
        }


def _categories(variable: Variable, value: str) -> tuple[Category, ...]:
    return variable.resolve(variable.category_ids(value))


def _problem(study: Study, item: int, key: Mapping[Variable, tuple[Category, ...]]) -> str:
    if not key or any(c.retired for categories in key.values() for c in categories):
        return "its answer is no longer in the codebook"
    by_id = {variable.id: variable for variable in key}
    for id, value in stored.later_codings(study.db, item):
        if id in by_id and _categories(by_id[id], value) != key[by_id[id]]:
            return "it has since been coded otherwise"
    return ""


def every(study: Study, item: int | None = None) -> list[Question]:
    found = []
    rows = stored.find(study.db, item)
    asked = codebook.current(study).categorical if rows else ()
    for number, document, explanation, sampled, withdrawn in rows:
        values = json.loads(document)
        key = {v: _categories(v, values[str(v.id)]) for v in asked if str(v.id) in values}
        problem = "it is excluded or being recoded" if withdrawn else _problem(study, number, key)
        found.append(Question(number, key, explanation, bool(sampled), problem))
    return found


def usable(study: Study) -> list[Question]:
    return [question for question in every(study) if not question.problem]


def on(study: Study, item: int) -> Question | None:
    """The usable question on this item, if there is one."""
    return next((question for question in every(study, item) if not question.problem), None)


def is_right(question: Question, book: Codebook, answer: Answer) -> bool:
    """Whether the answer meets the key on every variable that `book` asked. "Unsure" and a skip do not."""
    if answer.state != "coded":
        return False
    given, asked = book.stored_values(answer.values), {variable.id for variable in book.asked}
    keyed = [variable for variable in question.key if variable.id in asked]
    return bool(keyed) and all(_categories(v, given.get(v.id, "")) == question.key[v] for v in keyed)


def explain(study: Study, explanations: Mapping[int, str]) -> None:
    """Set what practice says after each item's answer. Explained questions are the first choice for practice."""
    with study.write() as db:
        for item, explanation in explanations.items():
            stored.explain(db, item, explanation.strip())


def remove(study: Study, chosen: Sequence[int]) -> None:
    """Stop asking these, and take them out of everyone's accuracy."""
    with study.write() as db:
        stored.remove(db, chosen)
        marks.withdraw(db, chosen)


def put(study: Study, keys: Iterable[tuple[int, Mapping[Hashable, str]]]) -> None:
    """Make questions of items, each with its stored values by variable id."""
    with study.write() as db:
        stored.put(db, [(int(item), json.dumps(key)) for item, key in keys])


def table(study: Study) -> pd.DataFrame:
    """By `item`: id, text, answer, asked (how many workers), accuracy (theirs), status and explanation."""
    rows = pd.DataFrame(
        [
            (
                q.item,
                "; ".join(q.answers.values()),
                f"not asked, because {q.problem}" if q.problem else "in use",
                q.explanation,
            )
            for q in every(study)
        ],
        columns=["item", "answer", "status", "explanation"],
    ).set_index("item")
    results = marks.by_item(study.db).set_index("item").reindex(rows.index).astype(float)
    rows = rows.assign(asked=results["asked"].fillna(0).astype(int), accuracy=results["accuracy"])
    columns = ["id", "text", "answer", "asked", "accuracy", "status", "explanation"]
    return rows.join(items.table(study, rows.index)[["id", "text"]])[columns]
