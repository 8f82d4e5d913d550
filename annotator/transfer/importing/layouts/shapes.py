"""What the headings of the answers name, in a table that has no column of coders.

Names choose a reading. The answers can only rule one out, or turn it into a question.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import pandas as pd

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.layouts import answer_columns, headings
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.crossed import crossed
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.options import SHAPES


def shaped(clues: Clues, found: Layout, answers: Sequence[str], all_count: bool) -> Layout:
    """Unless `all_count`, as when the user has named them, some of the `answers` may be none."""
    found, people = replace(found, answers=tuple(answers)), headings.people(answers, clues.known)
    if len(answers) < 2:
        machine = any(map(headings.MACHINE.search, answers)) and not clues.options.coder
        return replace(found, shape="wide" if people or machine else "long")
    if both := crossed(clues, found, answers):
        return both
    cells = clues.cells(answers)
    ticks, alike = answer_columns.are_ticks(clues, answers), vocabulary.share_answers(cells)
    unnamed = not people and not clues.headless
    if ticks and (
        clues.known.are_categories(answers) or unnamed and answer_columns.are_categories(clues, answers)
    ):
        return replace(found, shape="indicators")
    if clues.headless and _differ_by_pairs(cells):
        raise question(clues, answers, readings(answers, ["pairs", "wide"]))
    if clues.headless and alike:  # As ReCal lays out one variable.
        return replace(found, shape="wide")
    if coders := _coders_among(clues, answers, people, all_count):
        return replace(found, shape="wide", answers=coders)
    if all(headings.is_variable(name, clues.known) for name in answers):
        return found
    if not people and (clues.one_coder and not ticks or all_count and _are_apart(cells)):
        return found

    likely = readings(people, ["wide"] * (1 < len(people) < len(answers)))
    likely += readings(answers, ["wide", "long", *["indicators"] * ticks] if alike else ["long", "wide"])
    if alike and found.id and not found.text:
        rows = Reading(
            f"Each row is a coder, named in “{found.id}”, and each column is an item",
            {"shape": "by-coder", "coder_column": found.id, "column": tuple(answers)},
        )
        likely.insert(0 if len(answers) > len(clues.table) else len(likely), rows)
    if not (all_count or alike):
        likely += [Reading(f"Only “{name}” holds answers", {"column": (name,)}) for name in answers[:4]]
    raise question(clues, answers, likely)


def titled(clues: Clues, found: Layout, answers: Sequence[str]) -> Layout:
    """Beside Coder 1 and Coder 2, a column with the same answers under another name may be a third coder.

    In a table that also sums its coders up, such columns are taken for more of that.
    """
    people = headings.people(answers, clues.known)
    theirs = vocabulary.values(pd.concat(clues.cells(people)))
    others = [
        name
        for name in answers
        if name not in people
        and not headings.is_variable(name, clues.known)
        and not name.startswith(("is_", "has_"))
        and len(own := vocabulary.values(clues.table[name])) > 1
        and own <= theirs
    ]
    if others and not any(map(headings.SUMMARY.search, clues.table.columns)):
        everyone = [name for name in answers if name in people + others]
        raise question(clues, others, readings(everyone, ["wide"]) + readings(people, ["wide"]))
    return replace(found, shape="wide", answers=tuple(people))


def long_readings(clues: Clues, rest: list[str]) -> list[Reading]:
    """Where no name helps: two of the leading columns, if each pair of their values occurs once."""
    table = clues.table
    if len(rest) < 3 or len(table) < 4 or clues.headless and vocabulary.share_answers(clues.cells(rest)):
        return []
    unnamed = [name for name in rest[:4] if not headings.is_variable(name, clues.known)]
    pairs = [sorted(pair, key=lambda name: table[name].nunique()) for pair in combinations(unnamed, 2)]
    return [
        Reading(f"“{id}” is the item's id and “{coder}” names the coder", {"id": id, "coder_column": coder})
        for coder, id in pairs
        if not table.duplicated([id, coder]).any() and not table[id].is_unique
    ][:2]


def readings(answers: Sequence[str], shapes: Sequence[str]) -> list[Reading]:
    listed = names.listed(answers, 8)
    return [
        Reading(f"{SHAPES[shape]}: {listed}", {"shape": shape, "column": tuple(answers)}) for shape in shapes
    ]


def question(clues: Clues, columns: Sequence[str], likely: Sequence[Reading]) -> AmbiguousFile:
    listed = names.listed(columns, 8)
    return AmbiguousFile(
        f"The names of the columns {listed} in {clues.name} do not say what they are. Which is right?", likely
    )


def _coders_among(
    clues: Clues, answers: Sequence[str], people: list[str], all_count: bool
) -> tuple[str, ...]:
    """The people, and beside them whoever has a nickname or answers in their words. Nothing if doubt remains."""
    cells = clues.cells(people)
    if not people or all(map(str.isupper, people)) and not vocabulary.share_answers(cells):
        return ()  # Initials may as well be short names of variables.
    theirs = pd.concat(cells)
    others = [
        name for name in answers if name not in people and (all_count or not name.startswith(("is_", "has_")))
    ]
    alike = [name for name in others if vocabulary.share_answers([clues.table[name], theirs])]
    # Any two columns may share small numbers, or yes and no.
    by_chance = [name for name in alike if len(name) > 3 and not _holds_words(clues.table[name])]
    if by_chance or any(
        headings.is_variable(name, clues.known) or headings.NO_PERSON.search(name) for name in others
    ):
        return ()
    if len(people + alike) < 2 or len(others) - len(alike) > (0 if all_count else 1):
        return ()
    return tuple(name for name in answers if name in people + alike)


def _holds_words(column: pd.Series) -> bool:
    return not all(map(vocabulary.number, vocabulary.values(column) - vocabulary.YES - vocabulary.NO))


def _are_apart(cells: Sequence[pd.Series]) -> bool:
    """Whether no answer is in two columns, which rules out that they are coders of one variable."""
    used = [vocabulary.values(column) for column in cells]
    return sum(map(len, used)) == len(set().union(*used))


def _differ_by_pairs(cells: Sequence[pd.Series]) -> bool:
    """ReCal2 takes two columns for each variable. Then one pair often has an answer that another never has."""
    if len(cells) < 4 or len(cells) % 2:
        return False
    pairs = list(zip(cells[::2], cells[1::2], strict=True))
    used = [vocabulary.values(pd.concat(pair)) for pair in pairs]
    usual = [
        set.intersection(*(vocabulary.values(each[each.duplicated()]) for each in pair)) for pair in pairs
    ]
    return bool(set().union(*usual) - set.intersection(*used))
