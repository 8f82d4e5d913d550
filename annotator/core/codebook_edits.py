"""Changes to a codebook in use. Each is a new version, and an earlier version can be brought back."""

import itertools
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from annotator.common.errors import UserError
from annotator.core import codings, labels, plan, rounds
from annotator.core.codebook import drafts, store
from annotator.core.codebook.book import Codebook, Condition
from annotator.core.codebook.changes import changes
from annotator.core.codebook.model import DEFAULT_VARIABLE, Category, Variable, normalised_name
from annotator.core.study import Study
from db import codebook as stored


@dataclass(frozen=True)
class Version:
    number: int
    saved: datetime
    changes: list[str]


def start(study: Study, name: str, categories: str, kind: str = "nominal") -> Codebook:
    """A first codebook of one variable, from category names on lines of their own or between commas."""
    lines = categories.strip().splitlines()
    names = [each.strip() for each in (lines if len(lines) > 1 else categories.split(",")) if each.strip()]
    if len(names) < 2:
        raise UserError("Name at least two categories, each on its own line.")
    return store.save(
        study, Codebook("", (Variable(name.strip() or DEFAULT_VARIABLE, kind, tuple(map(Category, names))),))
    )


def load(study: Study, draft: Codebook, add: bool = False) -> list[str]:
    """Save a file's or a template's codebook, or `add` its variables, and say in sentences what that did."""
    with study.write():
        before = store.current(study)
        book = store.save(study, extended(before, draft) if add else draft)
    notes = [f"The codebook is at version {book.version}: {', '.join(v.name for v in book.asked)}."]
    if retired := [v.name for v in before.asked if v.id not in {each.id for each in book.asked}]:
        kept = f"Retired, with any codings kept: {', '.join(retired)}."
        notes.insert(0, f"{kept} A codebook that names them brings them back.")
    return notes


def extended(book: Codebook, addition: Codebook) -> Codebook:
    """The codebook with the variables of a template or file after its own, and both their instructions."""
    addition = replace(
        addition, variables=tuple(each for each in addition.variables if each not in book.variables)
    )
    own = {normalised_name(variable.name) for variable in book.asked}
    if taken := [variable.name for variable in addition.variables if normalised_name(variable.name) in own]:
        raise UserError(f"The codebook has a variable {taken[0]} already; rename it first, or replace it.")
    added = {normalised_name(variable.name) for variable in addition.variables}
    kept = (variable for variable in book.variables if normalised_name(variable.name) not in added)
    instructions = "\n\n".join(dict.fromkeys(filter(None, (book.instructions, addition.instructions))))
    return Codebook(instructions, (*kept, *addition.variables), book.version)


def with_variable(book: Codebook, changed: Variable) -> Codebook:
    return replace(
        book, variables=tuple(changed if each.id == changed.id else each for each in book.variables)
    )


def merge(study: Study, variable: Variable, category: Category, into: Category | None) -> Codebook:
    """Count a category's codings for another one; with None, undo that."""
    return _change(study, category.id, merged_into=into.id if into else None)


def set_category_of_interest(study: Study, variable: Variable, name: str) -> Codebook:
    """Remember which category ratios are about. Coders never see this, so it makes no new version."""
    return _change(study, variable.id, of_interest=variable.category(name).id)


def add_example(study: Study, variable: Variable, name: str, text: str) -> Codebook:
    """Add a text to a category's examples, unless it is there already."""
    with study.write():
        now = store.current(study).variable(variable.id)
        (category,) = now.resolve([now.category(name).id])
        examples = dict.fromkeys((*category.examples, " ".join(text.split())))
        return _change(study, category.id, examples=tuple(filter(None, examples)))


def _change(study: Study, id: int, **values: object) -> Codebook:
    with study.write():
        return store.save(study, drafts.changed(store.current(study), id, **values))


def restore(study: Study, number: int) -> Codebook:
    """Make an earlier version the newest. Categories added since are retired, and keep their codings."""
    return store.save(study, replace(store.version(study, number), version=0))


def history(study: Study) -> list[Version]:
    """Every version, the newest first."""
    saved = stored.dates(study.db)
    # A restore skips numbers, so a version is compared with the one before it in the list.
    books = [Codebook(), *(store.version(study, number) for number in saved)]
    found = [
        Version(
            new.version,
            datetime.fromtimestamp(saved[new.version], UTC),
            changes(old, new) or ["Nothing changed; a backup was restored."],
        )
        for old, new in itertools.pairwise(books)
    ]
    return found[::-1]


def affected(study: Study, variable: Variable, category: Category | None) -> list[int]:
    """The items that anyone put in or under this category; with None, coded items that lack this variable."""
    if category is None:
        coded = {
            item for other in store.current(study).variables for item in codings.codings(study, other)["item"]
        }
        return sorted(coded - set(codings.answers(study, variable)["item"]))
    rows, settled = codings.codings(study, variable), labels.settled(study, variable)
    within = Condition(variable, (category, *variable.descendants(category)))
    chosen = rows["item"][within.met(labels.indicators(variable, rows["label"]))]
    return sorted({*chosen, *settled.index[within.met(labels.indicators(variable, settled))]})


def send_again(study: Study, variable: Variable, category: Category | None) -> int:
    """Open a recoding round for the affected items. Returns how many there are."""
    if items := affected(study, variable, category):
        with study.write():
            recoding = plan.recode(study, f"Recoding of {(category or variable).name}", items)
            rounds.set_subject(study, recoding, variable.id)
    return len(items)
