"""The whole layout of a table: its key columns first, then its answers and what their headings name."""

from dataclasses import replace

from annotator.common.errors import UserError
from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.transfer.importing.layouts import answer_columns, headings, shapes
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.crossed import crossed
from annotator.transfer.importing.layouts.details import with_details
from annotator.transfer.importing.layouts.key_columns import key_columns, telling_apart
from annotator.transfer.importing.layouts.layout import Layout


def propose_layout(clues: Clues) -> Layout:
    """It has no answers if no column could hold any. Raises AmbiguousFile where the clues leave doubt."""
    found, options = key_columns(clues), clues.options
    rest, chosen = found.unused(clues.table.columns), tuple(map(clues.column, options.column))
    if options.variable and not (chosen or found.variable) and options.shape in (None, "long"):
        chosen = tuple(filter(None, [names.find(rest, [names.key(options.variable)])]))
    if clues.declared:
        answers = chosen or tuple(name for name in clues.declared.answers if name in rest)
        return replace(found, shape=options.shape or clues.declared.shape, answers=answers)
    if options.shape:
        found = _in_shape(clues, found, options.shape, chosen)
    elif len(chosen) > 1 and not found.coder:
        found = shapes.shaped(clues, found, chosen, all_count=True)
    elif chosen:
        found = replace(found, answers=chosen)
    else:
        found = _with_coder_column(clues, found) if found.coder else _without_coder_column(clues, found)
    _check_headings(found)
    return with_details(clues, found)


def _in_shape(clues: Clues, found: Layout, shape: str, chosen: tuple[str, ...] = ()) -> Layout:
    found = replace(found, shape=shape)
    return replace(found, answers=chosen or tuple(answer_columns.of_shape(clues, found)))


def _with_coder_column(clues: Clues, found: Layout) -> Layout:
    rest, coder = found.unused(clues.table.columns), found.coder or ""
    if not found.id and not found.text:
        if clues.table[coder].is_unique and len(rest) > 1:
            return _in_shape(clues, found, "by-coder")
        likely = telling_apart(clues, [coder], rest) or rest[:3]
        raise AmbiguousFile(
            f"{clues.name} does not say which item each row is about. Which column does?",
            (Reading(f"“{name}” is the item's id", {"id": name}) for name in likely),
        )
    if named := answer_columns.named(clues, found):
        return replace(found, answers=tuple(named))
    possible = answer_columns.possible(clues, found)
    if len(possible) > 1 and answer_columns.are_ticks(clues, possible):
        if answer_columns.are_categories(clues, possible):
            return replace(found, shape="indicators", answers=tuple(possible))
        if not any(headings.is_variable(name, clues.known) for name in possible):
            raise shapes.question(clues, possible, shapes.readings(possible, ["long", "indicators"]))
    return replace(found, answers=tuple(possible))


def _without_coder_column(clues: Clues, found: Layout) -> Layout:
    if clues.is_own_export:
        return _in_shape(clues, found, "wide")
    rest, possible = found.unused(clues.table.columns), answer_columns.possible(clues, found)
    people = headings.people(possible, clues.known)
    in_two_parts = [name for name in possible if headings.pairs([name], recurring=False)]
    for group in (possible, in_two_parts, people):
        if both := crossed(clues, found, group):
            return both
    if len(people) < 2:
        if not (found.id or found.text) and (long := shapes.long_readings(clues, rest)):
            rows = Reading(
                "Each row is an item, coded by one person", {"id": "", "coder_column": "", "shape": "long"}
            )
            raise shapes.question(clues, rest, [*long, *shapes.readings(possible, ["wide"]), rows])
        if named := answer_columns.named(clues, found):
            return replace(found, answers=tuple(named))
    if len(headings.titled_coders(possible)) > 1:
        return shapes.titled(clues, found, possible)
    return shapes.shaped(clues, found, possible, all_count=False)


def _check_headings(layout: Layout) -> None:
    listed = names.listed(layout.answers)
    if "variable" in layout.shape and not headings.pairs(layout.answers, recurring=False):
        raise UserError(
            f"Not every one of {listed} names both a coder and a variable, as anna_tone does.", "shape"
        )
    if layout.shape == "pairs" and len(layout.answers) % 2:
        raise UserError(
            f"The columns {listed} do not come in pairs; choose an even number of them.", "column"
        )
