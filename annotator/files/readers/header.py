"""Where a grid of cells has its column names: under a title, in two rows, or nowhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, zip_longest
from statistics import median_high

from annotator.files import names

Row = Sequence[str]

BETWEEN_ROWS = " / "  # in the name of a column that has two rows of names
_TITLE_ROWS = 30
_USUAL = {*names.TEXT, *names.CODED_ITEM, *names.CODER, *names.LABEL}
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_GAP = re.compile(r"\W?|NA")
# What SurveyMonkey writes under a question that has no options of its own.
_SURVEY_RESPONSES = ("Response", "Open-Ended Response")


@dataclass(frozen=True)
class Header:
    """`names` are "" where a column has none. They take `size` rows from the row at `place`."""

    names: list[str]
    place: int
    size: int


def find_header(head: Sequence[Row], size: int | None = None) -> Header | None:
    """The header among a table's first rows. `size` is its number of rows, if the user has said."""
    place = header_place(head)
    if place is None:
        return None
    first, body = head[place], [row for row in head[place + 1 :] if span(row)]
    if size in (None, 2):
        for top in (place - 1, place):
            if 0 <= top < len(head) - 1 and _is_two_rows(head[top], head[top + 1], head[top + 2 :]):
                return Header(_joined(head[top], head[top + 1]), top, 2)
    if size == 2 and body:
        top = place - 1 if place and span(head[place - 1]) else place
        return Header(_joined(head[top], head[top + 1]), top, 2)
    if size == 0 or (size is None and _is_data(first, body)):
        return Header([""] * len(first), place, 0)
    return Header(["", *first] if _has_row_names(first, body) else list(first), place, 1)


def usual_names(row: Row) -> int:
    return sum(len(cell) < 40 and names.key(cell) in _USUAL for cell in row)


def span(row: Row) -> int:
    """How far to the right a row has anything."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def header_place(head: Sequence[Row]) -> int | None:
    """Which of a table's first rows is its header: the first that is about as wide as the table.

    A later row wins if it has usual column names and what stands above it looks like a title.
    """
    spans = [span(row) for row in head]
    if not any(spans):
        return None
    width = median_high([size for size in spans if size][-len(head) // 2 :])
    wide = [
        place for place, size in enumerate(spans) if size * 2 > width or size and usual_names(head[place]) > 1
    ]
    first = wide[0]
    named = usual_names(head[first])
    for place in wide[1:_TITLE_ROWS] if named < 2 else ():
        below_title = not spans[place - 1] or _filled(head[place]) > max(map(_filled, head[:place]))
        better = (below_title or not named) and usual_names(head[place]) > (named if below_title else 1)
        if better and not _holds_values(head[place], head):
            return place
    return next((place for place in wide if _filled(head[place]) > 1 or usual_names(head[place])), first)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _holds_values(row: Row, head: Sequence[Row]) -> bool:
    """Categories may be called "comment" or "statement". Unlike names, they recur or follow a row's number."""
    usual = [(at, cell) for at, cell in enumerate(row) if usual_names([cell])]
    recur = any(other != row and other[at : at + 1] == [cell] for other in head for at, cell in usual)
    return recur or row[0].strip().isdecimal() or len({cell for _, cell in usual}) < len(usual)


def _is_two_rows(upper: Row, lower: Row, body: Sequence[Row]) -> bool:
    """Whether names in `upper` each span several names in `lower`, as Tone does Anna and Ben."""
    pairs = [(above.strip(), below.strip()) for above, below in zip_longest(upper, lower, fillvalue="")]
    if not span(upper) or not span(lower) or (all(pairs[0]) and pairs[0][0] != pairs[0][1]):
        return False
    if not pairs[0][1] and set(lower) & set(_SURVEY_RESPONSES):
        return True
    own = [(at, below) for at, (above, below) in enumerate(pairs) if below and below != above]
    # Coders may be called 1 and 2, but only a row that names no item can be told from data then.
    names_no_item = bool(pairs[0][0]) and any(not pairs[at][0] for at, _ in own)
    if not names_no_item and any(_NUMBER.fullmatch(below) or _recurs(at, lower, body) for at, below in own):
        return False
    groups = _spread(upper, len(pairs))
    widths = [len(list(run)) for name, run in groupby(groups[at] for at, _ in own) if name]
    return sum(width > 1 for width in widths) >= (1 if pairs[0][0] else 2)


def _spread(upper: Row, width: int) -> list[str]:
    """A merged cell has its name in its first column only."""
    cells = [*(cell.strip() for cell in upper), *[""] * (width - len(upper))]
    return [*accumulate(cells, lambda before, cell: cell or before, initial="")][1:]


def _joined(upper: Row, lower: Row) -> list[str]:
    width = max(len(upper), len(lower))
    joined = []
    for group, above, below in zip_longest(_spread(upper, width), upper, lower, fillvalue=""):
        if below.strip() in ("", group, _SURVEY_RESPONSES[0]):
            joined.append(above)
        else:
            joined.append(f"{group}{BETWEEN_ROWS}{below.strip()}" if group else below)
    return joined


def _recurs(at: int, row: Row, body: Sequence[Row]) -> bool:
    """Whether a cell is one of several values in its column. A header that is merely repeated does not count."""
    column = {other[at] for other in body if other != row and at < len(other)}
    return row[at] in column and len(column - {""}) > 1


def _is_data(first: Row, body: Sequence[Row]) -> bool:
    """Whether a table has no header, so that taking one would cost it an item."""
    if usual_names(first):
        return False
    cells = [cell.strip() for cell in first]
    filled = [at for at, cell in enumerate(cells) if not _GAP.fullmatch(cell)]
    if len(cells) > 1 and cells == [str(at) for at in range(len(cells))]:  # As pandas numbers columns.
        return False
    numbered = all(row[0].strip().isdecimal() for row in (first, *body))
    sentence = len(first) <= 3 and re.search(r"\s.*[.!]$", max(cells, key=len)) is not None
    numbers = 0 in filled and all(_NUMBER.fullmatch(cells[at]) for at in filled)
    answers = [at for at in filled if at > 0]
    recurring = bool(cells[0] and answers) and all(_recurs(at, first, body) for at in answers)
    return sentence or numbered or numbers or recurring


def _has_row_names(header: Row, body: Sequence[Row]) -> bool:
    """R's write.table leaves the column of row names out of the header."""
    # A space after the extra separator gives away an unquoted comma in a sentence instead.
    fits = all(len(row) == len(header) + 1 and row[0].isdecimal() and row[-1][:1] != " " for row in body)
    return fits and len(body) > 1 and any(row[-1] for row in body)
