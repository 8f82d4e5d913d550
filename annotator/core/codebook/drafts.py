"""A lead's unsaved edits of the codebook. They are kept in the study until they are saved or discarded.

New entries have negative ids until they are saved.
"""

from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, TypeVar

from annotator.core.codebook import store
from annotator.core.codebook.model import Category, Codebook, Variable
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
    variables = (entry(replace(v, categories=tuple(map(entry, v.categories)))) for v in book.variables)
    return replace(book, variables=tuple(variables))


def add_category(book: Codebook, variable_id: int) -> Codebook:
    added = Category("", id=_new_id(book))
    return changed(book, variable_id, categories=(*book.variable(variable_id).categories, added))


def add_variable(book: Codebook) -> Codebook:
    id = _new_id(book)
    added = Variable("", categories=(Category("", id=id - 1), Category("", id=id - 2)), id=id)
    return replace(book, variables=(*book.variables, added))


def move_up(book: Codebook, variable_id: int, category_id: int) -> Codebook:
    """With the category before the one that is shown above it."""
    entries = list(book.variable(variable_id).categories)
    shown = [at for at, entry in enumerate(entries) if entry.merged_into is None]
    for above, at in zip(shown, shown[1:], strict=False):
        if entries[at].id == category_id:
            entries[above], entries[at] = entries[at], entries[above]
    return changed(book, variable_id, categories=tuple(entries))


def finished(book: Codebook) -> Codebook:
    """Without the new entries that were left blank or retired."""

    def wanted(entry: Category | Variable, *words: str) -> bool:
        return entry.id > 0 or (any(word.strip() for word in words) and not entry.retired)

    variables = [
        replace(v, categories=tuple(c for c in v.categories if wanted(c, c.name, c.definition, *c.examples)))
        for v in book.variables
    ]
    return replace(book, variables=tuple(v for v in variables if wanted(v, v.name, v.question, *v.names)))
