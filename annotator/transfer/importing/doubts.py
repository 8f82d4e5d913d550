"""The questions that a variable's cells can raise: whether a mark is an answer, and whether a cell holds several."""

import re
from collections import Counter
from collections.abc import Collection

from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.names import listed
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.options import CodingOptions

_MISSING_CODE = re.compile(r"-?(9+[678]?|7{2,}|8{2,}|6{2,})|-[1-9]")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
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
        # A long scale has steps that nobody used, but 9 after 7 is as often a code for missing.
        next_to_it = low - 1 <= code <= high + (1 if high - low < 20 else (high - low) / 2)
        # Only below a scale that starts at 0 or 1 does a small negative number stand out.
        balanced = code < 0 and -code <= high and (low != 1 or high <= 2)
        if next_to_it or balanced:
            scale.add(code)
    return sorted((code for code in codes if scale and float(code) not in scale), key=float)


def check_thousands(variable: str, cells: Collection[str], options: CodingOptions) -> None:
    """1,250 is a little over one, or over a thousand. Another cell, such as 0,125 or 2,5, settles which."""
    marked = [cell for cell in sorted(cells) if re.search("[.,]", cell) and cell not in options.map_category]
    if not marked or not all(map(_THOUSANDS.fullmatch, marked)):
        return
    if all(cell.endswith("000") for cell in marked) and len(marked) == len(cells):
        return  # A statistics program has given every code three decimals.
    readings = {
        "thousands": {cell: re.sub("[.,]", "", cell) for cell in marked},
        "decimals": {cell: vocabulary.number(cell) or cell for cell in marked},
    }
    raise AmbiguousFile(
        f"Among the answers to {variable} is {marked[0]}. Does its mark set off thousands or decimals?",
        (
            Reading(
                f"It sets off {what}, so the number is {meant[marked[0]]}",
                {"map_category": {**options.map_category, **meant}},
            )
            for what, meant in readings.items()
        ),
    )


def _are_decimals(cells: list[str]) -> bool:
    """Whether numbers with a comma cannot be lists of two codes: all are halves, or one is like 0,7 or 2,2."""
    parts = [cell.split(",") for cell in cells]
    halves = all(after.rstrip("0") in ("", "5") for _, after in parts)
    return halves or any(before in ("", "0", after) or after.startswith("0") for before, after in parts)


def separator(
    variable: str, cells: Collection[str], categories: Collection[str], is_multi: bool
) -> str | None:
    """What stands between several answers in a cell, where the codebook shows it. If the cells only suggest it, ask."""
    known = set(map(vocabulary.key, categories))
    unknown = [
        cell for cell in cells if vocabulary.key(cell) not in known and not cell.startswith(("[", "{"))
    ]
    if all(map(vocabulary.number, unknown)) and _are_decimals([cell for cell in unknown if "," in cell]):
        return None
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
