"""CSV and its relatives, with whichever separator and quoting the file has."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import pandas as pd

from annotator.files import formulas, limits
from annotator.files.readers import grid, header
from annotator.files.readers.source_file import SourceFile

ONE_COLUMN = "\uffff"  # Not a character, so it separates nothing.
_SEPARATORS = (",", "\t", ";", "|")


@dataclass(frozen=True)
class CsvDialect:
    separator: str
    spaced: bool = False
    usual_names: int = 0
    quoted: bool = True


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    with source.path.open("rb") as raw:
        guarded = raw.read(len(formulas.GUARDED_START)) == formulas.GUARDED_START
    if holds_prose(source):
        yield from _lines(source)
        return
    with source.open_text() as file:
        head = list(islice(file, 5 * grid.HEAD_ROWS))
        rows = _records(chain(head, file), sniff(head, source.path.name), source.path.name)
        for frame in grid.frames(rows, source):
            if guarded:
                frame = frame.apply(formulas.unguard).set_axis(
                    formulas.unguard(frame.columns.to_series()), axis=1
                )
            yield frame


def holds_prose(source: SourceFile) -> bool:
    """Whether this is a .txt file with neither tabs between columns nor usual column names."""
    if source.path.suffix.lower() != ".txt":
        return False
    with source.open_text() as file:
        dialect = sniff(list(islice(file, grid.HEAD_ROWS)), source.path.name)
    return not dialect.usual_names and dialect.separator in (ONE_COLUMN, ",")


def _lines(source: SourceFile) -> Iterator[pd.DataFrame]:
    with source.open_text() as file:
        lines = ((number, line.rstrip("\r\n")) for number, line in enumerate(file, 1) if line.strip())
        while batch := dict(islice(lines, source.rows)):
            yield pd.Series(batch, dtype="str").to_frame("text")


def sniff(lines: list[str], name: str) -> CsvDialect:
    """The separator under which the first lines look most like a table.

    `csv.Sniffer` counts characters, and so takes the commas of prose for separators.
    """
    best, best_score = CsvDialect(ONE_COLUMN), (0, 0.0, 0)
    for separator in (ONE_COLUMN, *_SEPARATORS):
        quoted = _is_quoted(lines, separator)
        head = list(islice(_records(lines, CsvDialect(separator, quoted=quoted), name), grid.HEAD_ROWS))
        place = header.header_place(head)
        if place is None or (len(head[place]) == 1) != (separator == ONE_COLUMN):
            continue
        names = head[place]
        lengths = Counter(len(row) - (row[len(names) :] == [""]) for row in head[place:] if row)
        length, count = lengths.most_common(1)[0]
        usual = header.usual_names(names)
        # Prose splits unevenly; a single column is the answer when nothing splits well.
        evenness = 0.7 if separator == ONE_COLUMN else count / lengths.total() * (length > 1)
        score = (usual, evenness, len(names))
        if score > best_score:
            spaced = len(names) > 1 and all(cell.startswith(" ") for cell in names[1:])
            best, best_score = CsvDialect(separator, spaced, usual, quoted), score
    return best


def _is_quoted(lines: list[str], separator: str) -> bool:
    """False for a file that breaks the standard and has one even row a line: its quotes are the texts' own.

    Read by the standard, a quote that one text opens and a later one closes would swallow the rows between.
    """
    counts = {line.count(separator) for line in lines[1:] if line.strip()}
    # Some programs end each row but the header with one more.
    if lines and counts != {lines[0].count(separator) + 1}:
        counts.add(lines[0].count(separator))
    if len(counts) > 1 or not any(counts) or '"' in lines[0] or any('\\"' in line for line in lines):
        return True
    try:
        list(csv.reader(lines, delimiter=separator, strict=True))
    except csv.Error:
        return False
    return True


def _records(lines: Iterable[str], dialect: CsvDialect, name: str) -> Iterator[list[str]]:
    """Read by the standard, and read again in another way only the records that break it."""
    csv.field_size_limit(limits.TEXT_CHARACTERS)
    ahead, returned, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := (returned.popleft() if returned else next(ahead, "")):
            taken.append(line)
            yield line

    def reader(**quoting: object) -> Iterator[list[str]]:
        options: dict = {"quoting": csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE, **quoting}
        return csv.reader(
            feed(), strict=True, delimiter=dialect.separator, skipinitialspace=dialect.spaced, **options
        )

    def again(**quoting: object) -> list[str] | None:
        returned.extendleft(reversed(taken))
        taken.clear()
        try:
            return next(reader(**quoting))
        except csv.Error:
            return None

    number = 0
    while True:
        try:
            for row in reader():
                number += 1
                taken.clear()
                yield row
            return
        except csv.Error:
            number += 1
        escaped = again(escapechar="\\") if '\\"' in "".join(taken[:50]) else None
        mended = escaped or again(quoting=csv.QUOTE_NONE)
        if mended is None:
            raise limits.too_long(name, number)
        taken.clear()
        yield mended
