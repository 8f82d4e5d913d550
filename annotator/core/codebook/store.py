"""Saving a codebook as a new version, and reading versions back."""

import dataclasses
import functools
import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core.codebook.book import Codebook
from annotator.core.codebook.checks import check
from annotator.core.codebook.model import Category, Variable, normalised_name
from annotator.core.study import Study
from db import codebook as stored
from db import codings

DEFAULT_KEYS = "1234567890abcdefghijklmnopqrstuvwxyz"
MOST_WITH_KEYS = 10
Named = TypeVar("Named", Category, Variable)


@functools.lru_cache(maxsize=32)
def from_json(document: str) -> Codebook:
    book = json.loads(document)
    for entry in book["variables"]:
        entry["only_if"] = tuple(entry["only_if"])
        entry["categories"] = tuple(
            Category(**c | {"examples": tuple(c["examples"])}) for c in entry["categories"]
        )
    return Codebook(**book | {"variables": tuple(Variable(**entry) for entry in book["variables"])})


def to_json(book: Codebook) -> str:
    def as_dict(entry: Any) -> dict[str, Any]:
        return {field.name: getattr(entry, field.name) for field in dataclasses.fields(entry)}

    return json.dumps(book, default=as_dict, ensure_ascii=False)


def version(study: Study, number: int) -> Codebook:
    document = stored.document(study.db, number)
    return Codebook() if document is None else from_json(document)


def current(study: Study) -> Codebook:
    return version(study, stored.newest(study.db))


def variable(study: Study, name: str | None = None) -> Variable:
    """The variable of that name, or the first one."""
    book = current(study)
    if not book.variables:
        raise UserError("The study has no codebook yet; write one or load a template first.")
    for candidate in (*book.asked, *book.variables):
        if name is None or normalised_name(candidate.name) == normalised_name(name):
            return candidate
    raise UserError(
        f"There is no variable {name}; the study has: {', '.join(v.name for v in book.variables)}."
    )


def categorical_variable(study: Study, name: str | None = None) -> Variable:
    """As `variable`, for what needs categories: the classifier and shares."""
    found = variable(study, name)
    if name is None:
        found = next(iter(current(study).categorical), found)
    if not found.categorical:
        raise UserError(f"This needs a variable with categories, and {found.name} takes a {found.kind}.")
    return found


def save(study: Study, draft: Codebook) -> Codebook:
    """Store the draft. It becomes a new version if it changes anything that coders see."""
    with study.write() as db:
        old, book = current(study), as_saved(study, draft)
        if _for_coders(book) != _for_coders(old):
            book = replace(book, version=old.version + 1)
        if book != old:
            stored.put(db, book.version, to_json(book))
    return book


def as_saved(study: Study, draft: Codebook) -> Codebook:
    """What saving the draft would make of it, under the current version's number. Nothing is stored.

    A new entry has the id 0, or a negative one if other entries refer to it. It takes the id of the saved
    entry with its name, or a fresh one. What the draft leaves out is kept as retired if anyone may have
    used it, so that no coding loses its meaning.
    """
    old = current(study)
    if draft.version not in (0, old.version):
        raise UserError("Someone changed the codebook while you were editing; reload it and try again.")
    fresh = _unused_ids(study)
    used = codings.any_handed_out(study.db)
    before = {entry.id: entry for entry in old.variables}
    variables = []
    given: dict[int, int] = {}
    for entry in _identified(draft.variables, old.variables, fresh, used):
        if entry.id in before and _answer_type(before[entry.id]) != _answer_type(entry):
            _check_unanswered(study, before[entry.id])
            entry = replace(entry, id=next(fresh))  # An answer that waits in a browser is of the old type.
        earlier = before[entry.id].categories if entry.id in before else ()
        categories = _identified(entry.categories, earlier, fresh, used, entry.find)
        given |= {a.id: b.id for a, b in zip(entry.categories, categories, strict=False) if a.id < 0}
        entry = _in_tree_order(_relinked(replace(entry, categories=tuple(categories)), given))
        variables.append(_with_keys(entry, had_keys=any(category.key for category in earlier)))
    book = Codebook(draft.instructions.strip(), tuple(variables), old.version)
    check(book)
    for entry in book.variables:
        if entry.id in before and before[entry.id].multi and not entry.multi:
            _check_single_answers(study, entry)
    return book


def _for_coders(book: Codebook) -> Codebook:
    return replace(book, variables=tuple(replace(each, of_interest=0) for each in book.variables))


def _answer_type(variable: Variable) -> str:
    return "categories" if variable.categorical else variable.kind


def _check_unanswered(study: Study, variable: Variable) -> None:
    if codings.any_answer(study.db, variable.id):
        raise UserError(
            f"{variable.name} has answers already, which another kind of answer would make unreadable. "
            "Add a new variable instead."
        )


def _check_single_answers(study: Study, variable: Variable) -> None:
    counts = codings.value_counts(study.db, variable.id)
    if several := sum(count for value, count in counts.items() if not variable.fits(value)):
        raise UserError(
            f"{variable.name} must stay multi-label, because it has {counted(several, 'answer')} with several "
            "categories or none. Add a new variable instead."
        )


def _unused_ids(study: Study) -> Iterator[int]:
    """Ids that no version has had. The versions are read only once one is needed."""
    books = (version(study, number) for number in stored.dates(study.db))
    yield from itertools.count(max((id for book in books for id in book.ids), default=0) + 1)


def _is_merged(entry: Category | Variable) -> bool:
    return isinstance(entry, Category) and entry.merged_into is not None


def _identified(
    drafts: Sequence[Named],
    old: Sequence[Named],
    fresh: Iterator[int],
    keep: bool,
    find: Callable[[str], Named | None] = lambda name: None,
) -> list[Named]:
    """The drafts with their permanent ids, and after them the old entries that must be kept.

    `find` gives the draft that an old name stands for, so that "301" can become "301 Health".
    """
    claimed = {entry.id for entry in drafts}
    unclaimed: dict[str, list[Named]] = {}
    for entry in old:
        if entry.id not in claimed:
            unclaimed.setdefault(normalised_name((find(entry.name) or entry).name), []).append(entry)

    def id_of(draft: Named) -> int:
        if draft.id > 0:
            return draft.id
        # A category can take the name of one that was merged into it.
        namesakes = unclaimed.get(normalised_name(draft.name), [])
        namesakes.sort(key=lambda entry: (_is_merged(entry) != _is_merged(draft), entry.name != draft.name))
        return namesakes.pop(0).id if namesakes else next(fresh)

    entries = [replace(entry, name=entry.name.strip(), id=id_of(entry)) for entry in drafts]
    present = {entry.id for entry in entries}
    taken = {normalised_name(entry.name) for entry in entries}
    for entry in (entry for entry in old if keep and entry.id not in present):
        if not _is_merged(entry):
            entry = replace(entry, retired=True)
            while normalised_name(entry.name) in taken:
                entry = replace(entry, name=f"{entry.name} (retired)")
            taken.add(normalised_name(entry.name))
        entries.append(entry)
    return entries


def _relinked(variable: Variable, given: dict[int, int]) -> Variable:
    """The variable with its references to new categories changed to the ids that those were given."""

    def link(id: Any) -> Any:
        return given.get(id, id)

    return replace(
        variable,
        only_if=tuple(map(link, variable.only_if)),
        of_interest=link(variable.of_interest),
        categories=tuple(
            replace(c, merged_into=link(c.merged_into), parent=link(c.parent)) for c in variable.categories
        ),
    )


def _in_tree_order(variable: Variable) -> Variable:
    """With each category followed by those under it. Siblings keep their order."""
    places = {category.id: at for at, category in enumerate(variable.categories)}
    ordered = sorted(variable.categories, key=lambda c: [places[each.id] for each in variable.path(c)])
    return replace(variable, categories=tuple(ordered))


def _with_keys(variable: Variable, had_keys: bool) -> Variable:
    """Give each offered category without a key the first free one; the others hold none.

    Trees and long lists get no keys unless they had some, since coders find their categories by typing.
    """
    keys = [None if c.retired or c.merged_into else c.key.strip().lower() for c in variable.categories]
    wanted = variable.depth == 1 and (had_keys or len(variable.offered) <= MOST_WITH_KEYS)
    free = (key for key in DEFAULT_KEYS if wanted and key not in keys)
    categories = (
        replace(category, key="" if key is None else key or next(free, ""))
        for category, key in zip(variable.categories, keys, strict=True)
    )
    return replace(variable, categories=tuple(categories))
