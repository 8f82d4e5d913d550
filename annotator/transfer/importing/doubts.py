"""The questions that a variable's cells can raise: whether a mark is an answer, and whether a cell holds several."""

import re
from collections import Counter
from collections.abc import Collection

from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.names import listed
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.options import CodingOptions

_MISSING_CODE = re.compile(r"-?(9+[678]?|7{2,}|8{2,}|6{2,})|-[1-9]")
_MISSING_WORDS = {"not coded", "uncoded", "no answer", "fehlend", "keine angabe"}
_SEPARATORS = {
    ",": "commas",
    ";": "semicolons",
    "#": "# signs",
    "\n": "line breaks",
    "/": "slashes",
    "+": "plus signs",
    " ": "spaces",
}


def missing_marks(
    variable: str,
    cells: Collection[str],
    categories: Collection[str],
    is_full_grid: bool,
    options: CodingOptions,
) -> list[str]:
    """The cells that mean no answer. Among numbers a mark such as NA can mean nothing else; among words it can."""
    settled = {vocabulary.key(name) for name in (*categories, *options.map_category, *options.order)}
    marks = {cell for cell in cells if cell in vocabulary.MISSING_NUMBER or cell.casefold() in _MISSING_WORDS}
    answers = set(cells) - marks
    marks = {
        mark
        for mark in marks
        if vocabulary.key(mark) not in settled and not (mark in "--" and "+" in answers)
    }
    numbers = all(map(vocabulary.number, answers))
    sure = (
        marks
        if numbers or categories
        else marks & (vocabulary.MISSING if is_full_grid else vocabulary.MISSING - {"NA"})
    )
    doubtful = sorted(marks - sure)
    if numbers and not categories:
        doubtful += [code for code in _far_codes(answers) if vocabulary.key(code) not in settled]
    if doubtful:
        named, mapped = listed(doubtful), dict(options.map_category)
        raise AmbiguousFile(
            f"Among the answers to {variable} is {named}, which often marks a missing answer. What does it mean here?",
            [
                Reading(
                    f"{named} means that there is no answer",
                    {"map_category": mapped | dict.fromkeys(doubtful, "")},
                ),
                Reading(
                    f"{named} is an answer like the others",
                    {"map_category": mapped | {code: code for code in doubtful}},
                ),
            ],
        )
    return sorted(sure)


def _far_codes(cells: Collection[str]) -> list[str]:
    """The usual codes for missing, such as 99 and -9, that lie well off the scale of the other numbers."""
    numbers = {vocabulary.number(cell) or "" for cell in cells}
    codes = set(filter(_MISSING_CODE.fullmatch, numbers))
    codes |= numbers & {"8"} if "9" in codes else set()
    scale = {float(number) for number in numbers - codes}
    for code in sorted(map(float, codes), key=abs) if scale else ():
        low, high = min(scale), max(scale)
        next_to_it = low - 1 <= code <= high + max(2, (high - low) / 2)
        # Only below a scale that starts at 0 or 1 does a small negative number stand out.
        balanced = code < 0 and -code <= high and (low != 1 or high <= 2)
        if next_to_it or balanced:
            scale.add(code)
    return sorted((code for code in codes if scale and float(code) not in scale), key=float)


def separator(
    variable: str, cells: Collection[str], categories: Collection[str], is_multi: bool
) -> str | None:
    """What stands between several answers in a cell, where the codebook shows it. If the cells only suggest it, ask."""
    known = set(map(vocabulary.key, categories))
    unknown = [
        cell for cell in cells if vocabulary.key(cell) not in known and not cell.startswith(("[", "{"))
    ]
    if all(re.fullmatch(r"[+-]?\d+(,50?|,00?)?", cell) for cell in unknown):
        return None  # Halves with a decimal comma.
    alone = known | set(map(vocabulary.key, cells))
    for mark, described in _SEPARATORS.items():
        split = {
            cell: [vocabulary.key(part) for part in cell.split(mark)] for cell in unknown if mark in cell
        }
        split = {cell: parts for cell, parts in split.items() if all(parts)}
        if split and is_multi and all(known.issuperset(parts) for parts in split.values()):
            return mark
        uses = Counter(part for parts in split.values() for part in set(parts))
        for cell, parts in split.items():
            recurring = all(part in alone or uses[part] > 1 for part in parts)
            if mark in ",;#\n" and not vocabulary.number(cell):
                likely = (
                    recurring or any(part in alone for part in parts) or all(map(vocabulary.number, parts))
                )
            else:
                likely = alone.issuperset(parts) and "0" not in parts
            if likely:
                raise AmbiguousFile(
                    f"A cell of {variable} says “{cell[:60]}”. Is that one answer or several?",
                    [
                        Reading(f"Several answers, with {described} between them", {"separator": mark}),
                        Reading("Each cell is one answer", {"separator": ""}),
                    ],
                )
    return None
