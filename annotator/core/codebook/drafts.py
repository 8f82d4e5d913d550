"""A lead's unsaved edits of the codebook. They are kept in the study until they are saved or discarded.

New entries have negative ids until they are saved.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, TypeVar

from annotator.core.codebook import store
from annotator.core.codebook.book import Codebook
from annotator.core.codebook.model import LEVELS, Category, Variable, normalised_name
from annotator.core.study import Study

Entry = TypeVar("Entry", Category, Variable)
Edited = TypeVar("Edited", Category, Variable, Codebook)


@dataclass(frozen=True)
class StoredDrafts:
    """By lead: the saved codebook as it was at their last edit, and their draft of it, both as JSON."""

    KEY: ClassVar[str] = "codebook_drafts"
    by_lead: dict[str, list[str]] = field(default_factory=dict)


def current(study: Study, lead: str) -> Codebook:
    """The saved codebook with this lead's edits on top, also where it has changed since they made them."""
    saved = store.current(study)
    if not (stored := study.load(StoredDrafts).by_lead.get(lead)):
        return saved
    base, draft = map(store.from_json, stored)
    return draft if base == saved else _rebased(base, draft, saved)


def keep(study: Study, lead: str, draft: Codebook) -> None:
    with study.write():
        saved = store.current(study)
        by_lead = study.load(StoredDrafts).by_lead | {lead: [store.to_json(saved), store.to_json(draft)]}
        if draft == saved:
            del by_lead[lead]
        study.save(StoredDrafts(by_lead))


def discard(study: Study, lead: str) -> None:
    with study.write():
        keep(study, lead, store.current(study))


def save(study: Study, lead: str) -> Codebook:
    with study.write():
        book = store.save(study, finished(current(study, lead)))
        discard(study, lead)
    return book


def _rebased(base: Edited, mine: Edited, theirs: Edited) -> Edited:
    """Their entry, with each field that I changed."""
    changed: dict[str, Any] = {}
    for name in (each.name for each in fields(base)):
        before, after = getattr(base, name), getattr(mine, name)
        if before != after:
            nested = name in ("variables", "categories")
            changed[name] = _rebased_entries(before, after, getattr(theirs, name)) if nested else after
    return replace(theirs, **changed)


def _rebased_entries(
    base: tuple[Entry, ...], mine: tuple[Entry, ...], theirs: tuple[Entry, ...]
) -> tuple[Entry, ...]:
    old, own, other = ({entry.id: entry for entry in entries} for entries in (base, mine, theirs))
    reordered = [id for id in own if id in old] != list(old)
    found = []
    for id in own | other if reordered else other | own:
        if id in old and id in own and id in other:
            found.append(_rebased(old[id], own[id], other[id]))
        elif id in other or own[id] != old.get(id):
            found.append(other.get(id) or own[id])
    return tuple(found)


def _new_id(book: Codebook) -> int:
    return min([0, *book.ids]) - 1


def changed(book: Codebook, id: int, **values: Any) -> Codebook:
    """With these fields changed in the variable or category of that id; with the id 0, in the codebook."""

    def entry(old: Entry) -> Entry:
        return replace(old, **values) if old.id == id else old

    if not id:
        return replace(book, **values)
    variables = (
        replace(v, categories=tuple(map(entry, v.categories))) if v.columns([id]) else entry(v)
        for v in book.variables
    )
    return replace(book, variables=tuple(variables))


def add_category(book: Codebook, variable_id: int, parent: int | None = None) -> Codebook:
    added = Category("", id=_new_id(book), parent=parent)
    return changed(book, variable_id, categories=(*book.variable(variable_id).categories, added))


def add_variable(book: Codebook) -> Codebook:
    id = _new_id(book)
    added = Variable("", categories=(Category("", id=id - 1), Category("", id=id - 2)), id=id)
    return replace(book, variables=(*book.variables, added))


def move_up(book: Codebook, id: int) -> Codebook:
    """With a variable before the one above it, or a category before the sibling above it."""

    def swapped(entries: tuple[Entry, ...], siblings: tuple[Entry, ...]) -> tuple[Entry, ...]:
        place = [entry.id for entry in siblings].index(id)
        pair = siblings[max(place - 1, 0)], siblings[place]
        others = {pair[0].id: pair[1], pair[1].id: pair[0]}
        return tuple(others.get(entry.id, entry) for entry in entries)

    for variable in book.variables:
        if variable.id == id:
            return replace(book, variables=swapped(book.variables, book.variables))
        for category in (category for category in variable.standing if category.id == id):
            siblings = variable.children(variable.parent_of(category))
            return changed(book, variable.id, categories=swapped(variable.categories, siblings))
    return book


def search(variable: Variable, words: str) -> tuple[Category, ...]:
    """The categories that have all these words in their name, and then those that need their definition too."""
    wanted = normalised_name(words).split()

    def matching(text_of: Callable[[Category], str]) -> list[Category]:
        return [c for c in variable.standing if all(word in text_of(c).casefold() for word in wanted)]

    return tuple(dict.fromkeys(matching(lambda c: c.name) + matching(lambda c: f"{c.name} {c.definition}")))


def finished(book: Codebook) -> Codebook:
    """Without the new entries that were left blank or retired, and the fields that a variable's kind has no use for."""

    def wanted(entry: Category | Variable, *words: str) -> bool:
        return entry.id > 0 or (any(word.strip() for word in words) and not entry.retired)

    def tidied(variable: Variable) -> Variable:
        if variable.kind != "number":
            variable = replace(variable, level=LEVELS[0], minimum=None, maximum=None)
        if not variable.categorical:
            return replace(variable, categories=(), of_interest=0)
        filled = (c for c in variable.categories if wanted(c, c.name, c.definition, *c.examples))
        kept = {each.id for category in filled for each in variable.path(category)}
        return replace(variable, categories=tuple(c for c in variable.categories if c.id in kept))

    variables = map(tidied, book.variables)
    return replace(book, variables=tuple(v for v in variables if wanted(v, v.name, v.question, *v.names)))


def from_file(variable: Variable) -> Variable:
    """A variable as a file states it, in the codebook's own terms.

    The kinds "interval" and "ratio" are numbers. A name that a tree uses in several branches, as "Other"
    often is, gets its parent's after it in brackets.
    """
    kind = normalised_name(variable.kind) or "nominal"
    variable = (
        replace(variable, kind="number", level=kind) if kind in LEVELS else replace(variable, kind=kind)
    )
    times = Counter(map(normalised_name, variable.names))
    names: dict[int | None, str] = {}
    for c in variable.categories:
        repeated = c.parent in names and times[normalised_name(c.name)] > 1
        names[c.id] = f"{c.name} ({names[c.parent]})" if repeated else c.name
    return replace(variable, categories=tuple(replace(c, name=names[c.id]) for c in variable.categories))
