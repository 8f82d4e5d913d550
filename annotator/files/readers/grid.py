"""Rows of cells, as a CSV or a sheet has them, into frames, with every row accounted for."""

from collections.abc import Iterator
from itertools import chain, islice

import pandas as pd

from annotator.files import limits, names
from annotator.files.readers import non_data_rows
from annotator.files.readers.header import find_header, span
from annotator.files.readers.source_file import SourceFile

HEAD_ROWS = 200


def frames(rows: Iterator[list[str]], source: SourceFile) -> Iterator[pd.DataFrame]:
    """The table in `rows`, which are all the file's rows from its first."""
    head = list(islice(rows, HEAD_ROWS))
    header = find_header(head, source.header_rows)
    if header is None:
        return
    limits.check_columns(len(header.names), source.path.name)
    notes, start = source.notes, header.place + header.size
    notes.header_rows, notes.headless = header.size, not header.size
    notes.title_rows = sum(bool(span(row)) for row in head[: header.place])
    notes.blank_rows = header.place - notes.title_rows
    columns, width = names.tidy(header.names), len(header.names)
    unnamed = [name for name, given in zip(columns, header.names, strict=True) if not given.strip()]
    repeated = head[header.place] if header.size and width > 1 else None

    def frame(last: bool) -> pd.DataFrame:
        table = pd.DataFrame(batch, columns=columns, index=pd.Index(numbers, dtype=int), dtype="str")
        units = non_data_rows.units_row(table) if at_top and header.size else []
        totals = non_data_rows.summary_rows(table) if last else []
        for number in units + totals:
            source.bad_row(number, "gives units" if number in units else "sums up the rows above")
        table = table.drop(index=units + totals) if units or totals else table
        return table.drop(columns=[name for name in unnamed if not table[name].str.strip().any()])

    batch: list[list[str]] = []
    numbers: list[int] = []
    at_top = True
    for number, row in enumerate(chain(head[start:], rows), start + 1):
        if not row or (not row[0].strip() and not span(row)):
            notes.blank_rows += 1
            continue
        if row == repeated:
            notes.title_rows += 1
            continue
        if len(row) != width:
            if span(row) > width:
                source.bad_row(number, f"has {span(row)} cells under {width} column names")
                continue
            row = (row + [""] * width)[:width]
        if len(batch) == source.rows:
            yield frame(last=False)
            batch, numbers, at_top = [], [], False
        batch.append(row)
        numbers.append(number)
    yield frame(last=True)
