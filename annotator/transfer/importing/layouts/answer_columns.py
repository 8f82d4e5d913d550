"""Which of the columns that are no key columns can hold answers."""

from collections.abc import Sequence

from annotator.files import names
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.layout import DETAILS, OWN_DETAILS, Layout

_DETAIL_NAMES = {name for usual in DETAILS.values() for name in usual}


def possible(clues: Clues, found: Layout) -> list[str]:
    return [name for name in found.unused(clues.table.columns) if _is_possible(clues, found, name)]


def named(clues: Clues, found: Layout) -> list[str]:
    """The columns named for the codebook's variables, or else the one called label or the like.

    A "rating" or "category" is only one variable among several if coders differ on other columns too.
    """
    rest = found.unused(clues.table.columns)
    if variables := [name for name in rest if clues.known.is_variable(name) and not found.variable]:
        return variables
    label = names.find(rest, names.LABEL)
    if label and names.key(label) != "label" and not found.variable:
        others = [name for name in possible(clues, found) if name != label]
        if any(_differs_between_coders(clues, found, name) for name in others):
            return [name for name in rest if name == label or name in others]
    return [label] if label else []


def of_shape(clues: Clues, found: Layout) -> list[str]:
    """The columns of answers in a table whose shape is known."""
    rest, table = found.unused(clues.table.columns), clues.table
    if found.shape == "by-coder":
        items = [name for name in rest if names.key(name) != "role" and not headings.TIME.search(name)]
        return [name for name in items if vocabulary.is_categorical(table[name])]
    if found.shape == "indicators":
        return [name for name in rest if vocabulary.is_indicator(table[name])]
    if found.shape == "long":
        return named(clues, found) or possible(clues, found)
    if clues.is_own_export:
        return [name for name in rest if name not in OWN_DETAILS]
    answers = possible(clues, found)
    titled = headings.titled_coders(answers)
    return titled if len(titled) > 1 else answers


def are_ticks(clues: Clues, answers: Sequence[str]) -> bool:
    return all(map(vocabulary.is_indicator, clues.cells(answers)))


def are_categories(clues: Clues, ticks: Sequence[str]) -> bool:
    """Whether 0/1 columns can only be categories: one is marked in each row, or nothing ever says no."""
    cells = clues.table[list(ticks)]
    marks, filled = vocabulary.ticked(cells), (cells != "").to_numpy()
    one_each = (marks.sum(axis=1)[filled.any(axis=1)] == 1).all()
    only_ticks = (marks == filled).all() and not filled.all()
    return clues.known.are_categories(ticks) or bool(one_each or only_ticks)


def _is_possible(clues: Clues, found: Layout, name: str) -> bool:
    column = clues.table[name]
    if clues.known.is_variable(name):
        return True
    no_answers = (headings.REMARK, headings.SUMMARY, headings.SITTING)
    if names.key(name) in _DETAIL_NAMES or any(pattern.search(name) for pattern in no_answers):
        return False
    if headings.FACT.search(
        name
    ):  # A source or a party may also be what was coded, or a fact about the coder.
        coded = _differs_between_coders(clues, found, name) and clues.varies_within(found.coder or "", name)
        return coded and vocabulary.is_categorical(column)
    if vocabulary.is_categorical(column):
        return True
    if headings.is_person(name, clues.known):
        return bool(vocabulary.values(column))
    return vocabulary.is_measure(column) and _differs_between_coders(clues, found, name)


def _differs_between_coders(clues: Clues, found: Layout, name: str) -> bool:
    item = found.id or found.text
    return bool(found.coder and item) and clues.varies_within(item or "", name)
