"""Take an erased coder out of what imports left behind.

A file of codings that was also imported as items leaves its coders and answers in the items' own columns.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook, items
from annotator.core.codebook.model import SEPARATOR, normalised_name
from annotator.core.coders import ROLES
from annotator.core.study import Study
from annotator.files import names as headings
from annotator.transfer.importing import answers, vocabulary
from annotator.transfer.importing.layouts.layout import DETAILS
from db import coding_imports, undone_items
from db import items as stored_items

Given = dict[int, set[str]]
"""The names of the categories chosen for each item, and the notes on it."""

_NEARLY_ALL = 0.9
_PLATFORM_ID = re.compile(r"(?=.*\d)(?=.*[a-z]).{6,}|.+@.+")


def erase_from_items(study: Study, coder: int, names: Sequence[str]) -> None:
    """Clear the coder's names, answers and notes from the items' columns and from the names of files.

    Call it inside a transaction, before the coder's codings are deleted. It also works on a snapshot.
    """
    known = _forget_records(study, coder, [name for name in names if name.strip()])
    if not items.columns(study) or not items.count(study):
        return
    table = pd.concat(chunk.drop(columns=["id", "text"]) for chunk in items.chunks(study))
    theirs, everyones = _imported_answers(study, coder)
    others = {
        normalised_name(name) for id, name in coding_imports.coder_names(study.db).items() if id != coder
    }
    answer_names = _answer_names(study)
    copies = [name for name in table if _mostly(_repeats(table[name], everyones), table[name])]

    owned = [name for name in table if _heading_names(name, known, answer_names, name in copies)]
    people = [name for name in table if _lists_coders(table[name], known, others, theirs)]
    their_rows = table[people].apply(_is_among, among=known).any(axis=1)
    others_rows = table[people].apply(_is_among, among=others).any(axis=1)
    for name, column in table.items():
        if name in owned:
            _clear(study, coder, name, column != "", column, whole=True)
        elif name in people:
            _clear(study, coder, name, _is_among(column, known), column)
        elif not _heading_names(name, others, answer_names, name in copies):
            repeated = _repeats(column, theirs)
            answer = name in copies or headings.key(name) in answer_names
            unsigned = repeated & ~others_rows & (name in copies)
            _clear(study, coder, name, (their_rows & (repeated | answer)) | unsigned, column)


def _forget_records(study: Study, coder: int, names: list[str]) -> set[str]:
    """Take the coder out of the records of imports, and return every name that they went by."""
    documents = coding_imports.documents(study.db)
    for document in documents.values():
        names += document.get("renamed", {}).pop(str(coder), [])
    columns = {
        *items.columns(study),
        *(name for each in documents.values() for name in each.get("columns", ())),
    }
    theirs = [name for name in columns if _without_names(name, names) != name]
    for number, document in documents.items():
        if "columns" in document:
            document["columns"] = [name for name in document["columns"] if name not in theirs]
        coding_imports.rewrite(study.db, number, document)
    undone_items.forget_cells(study.db, theirs)
    coding_imports.rename_sources(study.db, lambda source: _without_names(source, names))
    return set(map(normalised_name, names))


def _without_names(source: str, people: Iterable[str]) -> str:
    """A file's name without these people's."""
    for name in people:
        if name.casefold() in source.casefold():
            source = re.sub(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", "(coder)", source)
    return source


def _imported_answers(study: Study, coder: int) -> tuple[Given, Given]:
    """What this coder answered in imported files, and what anyone did."""
    spelled = defaultdict(set)
    for version in range(1, codebook.current(study).version + 1):
        for variable in codebook.version(study, version).variables:
            for category in variable.categories:
                spelled[str(category.id)].add(normalised_name(category.name))
    theirs: Given = defaultdict(set)
    everyones: Given = defaultdict(set)
    for item, who, value, note in coding_imports.answers(study.db):
        words = {normalised_name(note)}.union(*(spelled.get(id, set()) for id in value.split(",")))
        everyones[item] |= words
        if who == coder:
            theirs[item] |= words
    return dict(theirs), dict(everyones)


def _answer_names(study: Study) -> set[str]:
    """What a column about an answer is called, as `headings.key` spells it."""
    variables = codebook.current(study).variables
    own = [
        name for each in variables for name in (each.name, *(category.name for category in each.categories))
    ]
    return {*map(headings.key, own), *headings.LABEL, *(name for usual in DETAILS.values() for name in usual)}


def _is_among(column: pd.Series, among: set[str]) -> pd.Series:
    return column.isin([cell for cell in column.unique() if normalised_name(vocabulary.plain(cell)) in among])


def _repeats(column: pd.Series, given: Given) -> pd.Series:
    """Which cells say what was answered on their item."""
    cells = column[column.index.isin(list(given)) & (column != "")]
    parts = {cell: _parts(cell) for cell in cells.unique()}
    same = [
        item
        for item, cell in cells.items()
        if normalised_name(cell) in given[item] or parts[cell] <= given[item]
    ]
    return pd.Series(column.index.isin(same), column.index)


def _parts(cell: str) -> set[str]:
    try:
        return set(map(normalised_name, answers.parse(cell, SEPARATOR))) or {cell}
    except UserError:  # A list of something other than categories.
        return {cell}


def _mostly(marked: pd.Series, column: pd.Series) -> bool:
    return bool(marked.any() and marked.sum() >= _NEARLY_ALL * (column != "").sum())


def _heading_names(heading: str, people: set[str], answer_names: set[str], is_copy: bool) -> bool:
    """Whether a column is one person's, as are "Anna", "Anna (expert)" and "tone_anna"."""
    for person in people:
        if person in normalised_name(heading) and (
            rest := _without_names(normalised_name(heading), [person])
        ) != normalised_name(heading):
            rest = headings.key(rest.replace("(coder)", ""))
            if is_copy or not rest or (not person.isdecimal() and rest in {*ROLES, "coder", *answer_names}):
                return True
    return False


def _lists_coders(column: pd.Series, known: set[str], others: set[str], theirs: Given) -> bool:
    """Whether a column says who coded. A speaker or a wave may merely share a coder's name or number."""
    if headings.key(str(column.name).removesuffix("_user")) in headings.CODER:
        return True
    if _is_among(column, set(filter(_PLATFORM_ID.fullmatch, known))).any():
        return True
    worded = {name for name in known | others if not name.isdecimal()}
    on_their_items = _is_among(column, known) & column.index.isin(list(theirs))
    return bool(on_their_items.any()) and _mostly(_is_among(column, worded), column)


def _clear(
    study: Study, coder: int, name: str, cells: pd.Series, column: pd.Series, whole: bool = False
) -> None:
    """Empty these cells, or remove the `whole` column."""
    place = items.position(study, name)
    if place in items.stratifying(study):
        # The sample's chances rest on this column's groups, so they stay, under neutral names.
        for number, value in enumerate(column[cells & (column != "")].unique(), 1):
            if cells[column == value].all():
                stored_items.rename_value(study.db, place, value, f"erased {coder}.{number}")
        if whole:
            stored_items.rename_column(study.db, place, f"erased {coder}.{place}")
    elif whole:
        stored_items.remove_column(study.db, place)
    elif cells.any():
        stored_items.clear_cells(study.db, place, column.index[cells])
    else:
        return
    items.note_change(study, ("erased", coder, place))
