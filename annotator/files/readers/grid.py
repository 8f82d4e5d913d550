"""Rows of cells, as a CSV or a sheet has them, into frames: find the header and pass over blank rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median_high

import pandas as pd

from annotator.files import limits, names
from annotator.files.readers import non_data_rows
from annotator.files.readers.source_file import SourceFile

HEAD_ROWS = 200
_TITLE_ROWS = 30
_USUAL = {*names.TEXT, *names.CODED_ITEM, *names.CODER, *names.LABEL}


def usual_names(row: Sequence[str]) -> int:
    return sum(len(cell) < 40 and names.key(cell) in _USUAL for cell in row)


def header_place(head: Sequence[Sequence[str]]) -> int | None:
    """Which of a table's first rows is its header: the first that is about as wide as the table.

    A later row wins if it has usual column names and what stands above it looks like a title.
    """
    spans = [_span(row) for row in head]
    if not any(spans):
        return None
    width = median_high([span for span in spans if span][-len(head) // 2 :])
    wide = [
        place for place, span in enumerate(spans) if span * 2 > width or span and usual_names(head[place]) > 1
    ]
    first = wide[0]
    named = usual_names(head[first])
    for place in wide[1:_TITLE_ROWS] if named < 2 else ():
        below_title = not spans[place - 1] or _filled(head[place]) > max(map(_filled, head[:place]))
        better = (below_title or not named) and usual_names(head[place]) > (named if below_title else 1)
        if better and not _holds_values(head[place], head):
            return place
    return next((place for place in wide if _filled(head[place]) > 1 or usual_names(head[place])), first)


def frames(rows: Iterator[list[str]], request: SourceFile) -> Iterator[pd.DataFrame]:
    """The table in `rows`, which are all the file's rows from its first."""
    head = list(islice(rows, HEAD_ROWS))
    place = header_place(head)
    if place is None:
        return
    header, body = head[place], [row for row in head[place + 1 :] if _span(row)]
    if _is_data(header, body):
        header, place = [""] * len(header), place - 1
    elif _has_row_names(header, body):
        header = ["", *header]
    limits.check_columns(len(header), request.path.name)
    columns, width = names.tidy(header), len(header)
    unused = [name for at, name in enumerate(columns) if not header[at].strip()]

    def frame(last: bool) -> pd.DataFrame:
        table = pd.DataFrame(batch, columns=columns, index=pd.Index(numbers, dtype=int), dtype="str")
        units, totals = (
            non_data_rows.units_row(table) if at_top else [],
            non_data_rows.summary_rows(table) if last else [],
        )
        for number in units + totals:
            request.bad_row(number, "gives units" if number in units else "sums up the rows above")
        table = table.drop(index=units + totals) if units or totals else table
        return table.drop(columns=[name for name in unused if not table[name].str.strip().any()])

    batch: list[list[str]] = []
    numbers: list[int] = []
    at_top = True
    for number, row in enumerate(chain(head[place + 1 :], rows), place + 2):
        if not row or (not row[0].strip() and not _span(row)) or (row == header and width > 1):
            continue
        if len(row) != width:
            if _span(row) > width:
                request.bad_row(number, f"has {_span(row)} cells under {width} column names")
                continue
            row = (row + [""] * width)[:width]
        if len(batch) == request.rows:
            yield frame(last=False)
            batch, numbers, at_top = [], [], False
        batch.append(row)
        numbers.append(number)
    yield frame(last=True)


def _span(row: Sequence[str]) -> int:
    """How far to the right a row has anything."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _holds_values(row: Sequence[str], head: Sequence[Sequence[str]]) -> bool:
    """Categories may be called "comment" or "statement". Unlike names, they recur or follow a row's number."""
    usual = [(at, cell) for at, cell in enumerate(row) if usual_names([cell])]
    recur = any(other != row and other[at : at + 1] == [cell] for other in head for at, cell in usual)
    return recur or row[0].strip().isdecimal() or len({cell for _, cell in usual}) < len(usual)


def _is_data(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether a table has no header, so that taking one would cost it an item."""
    if usual_names(first):
        return False
    numbered = all(row[0].strip().isdecimal() for row in (first, *body))
    longest = max(first, key=len).strip()
    sentence = len(first) <= 3 and re.search(r"\s.*[.!]$", longest) is not None
    return sentence or (numbered and [cell.strip() for cell in first[:2]] != ["0", "1"])


def _has_row_names(header: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """R's write.table leaves the column of row names out of the header."""
    # A space after the extra separator gives away an unquoted comma in a sentence instead.
    fits = all(len(row) == len(header) + 1 and row[0].isdecimal() and row[-1][:1] != " " for row in body)
    return fits and len(body) > 1 and any(row[-1] for row in body)
