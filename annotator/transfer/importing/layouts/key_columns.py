"""Find a table's columns of ids, texts, coders and variables, by the user's word, their names or its structure."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.layout import BY_HEADING, DETAILS, Layout

Finder = Callable[[Clues, Layout, list[str]], str | None]
"""Chooses one of the columns that have no job yet."""

_FEW_REPEATS = 0.05  # So many rows may be corrections of earlier ones.


def key_columns(clues: Clues) -> Layout:
    """A layout without answers: the columns of the id, text, coder and variable, and those left out."""
    options = clues.options
    given = {
        "id": options.id,
        "text": options.text,
        "coder": "" if options.shape in BY_HEADING else options.coder_column,
        "variable": options.variable_column,
    }
    if options.shape == "by-coder":
        given |= {"id": "", "text": ""}
    settled = {job: clues.column(name) if name else None for job, name in given.items() if name is not None}
    left_out = tuple(map(clues.column, options.leave_out))
    taken = {*settled.values(), *left_out, *map(clues.column, options.column)}
    found = replace(clues.declared or Layout(), answers=(), left_out=left_out)
    jobs: dict[str, Any] = {job: None for job in given if getattr(found, job) in taken} | settled
    found = replace(found, **jobs)
    for job, finder in () if clues.declared else _FINDERS:
        if job not in settled and getattr(found, job) is None:
            free = [name for name in found.unused(clues.table.columns) if name not in taken]
            jobs[job] = finder(clues, found, free)
            found = replace(found, **jobs)
    return found


def undisputed_key_columns(clues: Clues) -> Layout:
    """As much of `key_columns` as raises no question."""
    try:
        return key_columns(clues)
    except AmbiguousFile:
        return key_columns(replace(clues, options=replace(clues.options, coder_column="")))


def telling_apart(clues: Clues, key: list[str], free: list[str]) -> list[str]:
    """The columns of few values that, together with `key`, hardly ever repeat."""
    table = clues.table
    return [
        name
        for name in free
        if table[name].nunique() <= max(len(table) / 2, 2)
        and table.duplicated([*key, name]).mean() <= _FEW_REPEATS
    ]


def _id_by_name(clues: Clues, _: Layout, free: list[str]) -> str | None:
    id, text = names.find(free, names.CODED_ITEM), names.find(free, ["text"])
    if id and text and names.key(id) not in ("id", "itemid") and clues.varies_within(id, text):
        return None  # A "case" or "doc_id" that groups several texts.
    return id


def _coder_by_name(_: Clues, __: Layout, free: list[str]) -> str | None:
    """Beside Coder and Coder.1, neither says who coded the row."""
    coder = names.find(free, names.CODER)
    twins = [name for name in free if coder and names.key(name).rstrip("0123456789") == names.key(coder)]
    return coder if len(twins) == 1 else None


def _variable_by_name(_: Clues, __: Layout, free: list[str]) -> str | None:
    return names.find(free, ["variable"])


def _text(clues: Clues, found: Layout, free: list[str]) -> str | None:
    # Long names of categories can look like texts, and so can reasons, though a "comment" may be the text.
    reasons = [name for name in DETAILS["note"] if not name.startswith("comment")]
    answering = {names.find(free, names.LABEL), *headings.titled_coders(free), *reasons}
    free = [name for name in free if name not in answering and not headings.is_variable(name, clues.known)]
    if exact := names.find(free, ["text"]):
        return exact
    if not free:
        return None
    table = once = clues.table  # Texts are judged with each item once.
    if found.id:
        once = table.drop_duplicates(found.id)
    elif found.coder:
        once = table[(table[found.coder] == table[found.coder].iloc[0]).to_numpy()]
    text = columns.propose_text(once[free], prose_only=True)
    if not text or found.id and clues.varies_within(found.id, text):
        return None  # What differs between coders is their comment.
    repeats = not found.coder and any(
        (table[text] == table[name]).mean() > 0.5 for name in free if name != text
    )
    return None if repeats and names.key(text) not in names.TEXT else text


def _id_by_structure(clues: Clues, found: Layout, free: list[str]) -> str | None:
    """A column named like an id, or else the first, if no coder has one of its values twice."""
    table = clues.table
    if found.text:  # As an import of items would choose.
        return columns.propose_id(table[[*free, found.text]], found.text)
    if not free or (len(free) < 2 and not clues.options.column):
        return None
    if found.coder and table[found.coder].is_unique:
        return None
    if named := next(filter(columns.ID_NAME.search, [] if clues.headless else free), None):
        return named
    first = free[0]
    if headings.is_variable(first, clues.known) or headings.TIME.search(first):
        return None
    if not found.coder and (headings.is_person(first, clues.known) or headings.PERSON_WORD.search(first)):
        return None
    if clues.headless and len(table) < 5 and vocabulary.share_answers(clues.cells(free)):
        return None
    key = [name for name in (first, found.coder, found.variable) if name]
    return first if table.duplicated(key).mean() <= _FEW_REPEATS else None


def _coder_by_structure(clues: Clues, found: Layout, free: list[str]) -> str | None:
    """Where items repeat, the one column with which each pair of item and coder occurs once."""
    table = clues.table
    if clues.options.shape == "by-coder":
        return next(iter(free), None)
    item = found.id or found.text
    if item is None:
        people = [name for name in free[:3] if headings.PERSON_WORD.search(name) and table[name].is_unique]
        return people[0] if people and len(free) > 2 else None
    key = [name for name in (item, found.variable) if name]
    if (
        table.duplicated(key).mean() <= _FEW_REPEATS
        or len(free) + len(clues.options.column) < 2
        or len(headings.titled_coders(free)) > 1
    ):
        return None
    fitting = [
        name for name in telling_apart(clues, key, free) if not headings.is_variable(name, clues.known)
    ]
    people = [
        name for name in fitting if headings.PERSON_WORD.search(name) or headings.CODER_WORD.search(name)
    ]
    if len(people) == 1 or not found.id:
        return next(iter(people), None)
    fitting = [
        name for name in fitting if not headings.FACT.search(name) and not headings.REMARK.search(name)
    ]
    if not fitting:
        return None
    if len(fitting) == 1 and _answer_alike(clues, fitting[0], [name for name in free if name != fitting[0]]):
        return fitting[0]
    raise AmbiguousFile(
        f"{clues.name} has several rows for each item. What tells them apart?",
        [
            *(Reading(f"“{name}” names the coder", {"coder_column": name}) for name in fitting[:3]),
            Reading(
                f"“{fitting[0]}” names the variable", {"variable_column": fitting[0], "coder_column": ""}
            ),
        ],
    )


def _answer_alike(clues: Clues, coder: str, others: list[str]) -> bool:
    """Groups of rows that have no answers in common are variables rather than coders."""
    label = names.find(others, names.LABEL) or next(iter([*clues.options.column, *reversed(others)]))
    groups = [answers for _, answers in clues.table.groupby(coder)[clues.column(label)]]
    return len(clues.table) < 10 or vocabulary.share_answers(groups[:20])


# Names come before structure, and each finder may build on those above it.
_FINDERS: tuple[tuple[str, Finder], ...] = (
    ("id", _id_by_name),
    ("coder", _coder_by_name),
    ("variable", _variable_by_name),
    ("text", _text),
    ("id", _id_by_structure),
    ("coder", _coder_by_structure),
)
