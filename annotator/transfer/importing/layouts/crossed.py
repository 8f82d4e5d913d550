"""Headings that each name a coder and a variable, as anna_tone does, or Tone merged above Anna and Ben."""

from collections.abc import Sequence
from dataclasses import replace

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.readers.header import BETWEEN_ROWS
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.layout import Layout

_SHAPES = ("coder-variable", "variable-coder")  # by the part of a heading that is the coder


def crossed(clues: Clues, found: Layout, answers: Sequence[str]) -> Layout | None:
    """None if these headings are not of that kind."""
    pairs = headings.pairs(answers)
    sides = [list(dict.fromkeys(pair[side] for pair in pairs.values())) for side in (0, 1)]
    if not pairs or _number_people(*sides) or _number_people(*reversed(sides)):
        return None

    def names_say_coders(side: int) -> bool:
        people = [*headings.people(sides[side], clues.known), *filter(str.isdecimal, sides[side])]
        variables = [name for name in sides[1 - side] if headings.is_variable(name, clues.known)]
        return len(people) * 2 >= len(sides[side]) or len(variables) * 2 >= len(sides[1 - side])

    def could_be_coders(side: int) -> bool:
        by_variable = ([h for h, pair in pairs.items() if pair[1 - side] == name] for name in sides[1 - side])
        return all(vocabulary.share_answers(clues.cells(each)) for each in by_variable)

    # Any names may happen to have two parts. Two rows of them, or every combination, are meant that way.
    is_grid = BETWEEN_ROWS in answers[0] or len(pairs) == len(sides[0]) * len(sides[1])
    for test in (names_say_coders, could_be_coders) if is_grid else (names_say_coders,):
        if test(0) != test(1):
            return replace(found, shape=_SHAPES[test(1)], answers=tuple(answers))
    if not is_grid:
        return None
    readings = [
        Reading(
            f"The coders are {names.listed(sides[side], 5)} and the variables are "
            f"{names.listed(sides[1 - side], 5)}",
            {"shape": _SHAPES[side], "column": tuple(answers)},
        )
        for side in (1, 0)
    ]
    raise AmbiguousFile(
        f"Each heading in {clues.name} has two parts. Which of them is the coder?",
        [
            *readings,
            Reading("Neither: each column is a variable", {"shape": "long", "column": tuple(answers)}),
        ],
    )


def _number_people(titles: list[str], marks: list[str]) -> bool:
    """expert_1, expert_2, crowd_1 and crowd_2 are four people."""
    numbered = all(len(mark) == 1 or mark.isdecimal() for mark in marks)
    return numbered and all(map(headings.CODER_WORD.search, titles))
