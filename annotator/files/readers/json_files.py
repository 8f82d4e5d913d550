"""JSON and JSON Lines. A row's number is its line, or its place in a list. A document's lists are its sheets."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import limits, names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.cells import cell_text, whole_characters
from annotator.files.readers import label_studio, potato, tweets
from annotator.files.readers.platforms import PLATFORMS, Platform, Record, values_at
from annotator.files.readers.source_file import SourceFile

# Fractions stay as they were spelled, and a raw tab or line break inside a text is no error.
_DECODER = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"\s*")
_ARCHIVE_PREFIX = re.compile(r"^\s*window\.YTD\.[\w.]+\s*=")
_SAMPLE, _DEEPEST_LIST = 50, 5
TOP_LEVEL = "(top level)"


def record_lists(path: Path, encoding: str | None = None) -> list[str]:
    """The lists that a user can choose from, by the path of their fields."""
    source = SourceFile(path, encoding=encoding, on_bad_row=lambda row, reason: None)
    with source.open_text() as file:
        head = [value for _, value in islice(_values(file, source), _SAMPLE)]
    return [TOP_LEVEL, *_lists(head)]


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    with source.open_text() as file:
        try:
            rows = ((number, _flat(row, "", 0)) for number, row in _numbered_rows(file, source))
            while batch := list(islice(rows, source.rows)):
                numbers, records = zip(*batch, strict=True)
                limits.check_columns(len(set().union(*records)), source.path.name)
                frame = pd.DataFrame(list(records), index=list(numbers), dtype="str").fillna("")
                yield frame.set_axis(names.tidy(frame.columns), axis=1)
        except RecursionError:
            raise UserError(
                f"{source.path.name} is nested more than {limits.NESTING} levels deep; save it as a flat table."
            ) from None


def _numbered_rows(file: TextIO, source: SourceFile) -> Iterator[tuple[int, Record]]:
    values = _values(file, source)
    head = list(islice(values, _SAMPLE))
    sample = [value for _, value in head]
    platform = None if source.sheet else _platform(sample)
    chosen = None if platform else _chosen_list(sample, source)
    if platform:
        source.notes.remarks.append(
            f"This file is from {platform.name}. Its fields other than "
            f"{names.listed(list(platform.columns))} are left out."
        )
    for number, value in chain(head, values):
        if platform:
            rows = list(map(platform.row, platform.records(value)))
        elif chosen:
            rows = [row for record in _entries(value, chosen) for row in _rows(record)]
        else:
            rows = _rows(_records(value) if len(head) == 1 else value)
        for place, row in enumerate(rows, 1):
            yield (place if len(head) == 1 else number), row


def _values(file: TextIO, source: SourceFile) -> Iterator[tuple[int, Any]]:
    """The value on each line, the entries of a list, or the one document."""
    lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
    head = list(islice(lines, 2))
    if len(head) == 2 and any(_is_record(line) for _, line in head) and head[0][1].lstrip()[0] == "{":
        for number, line in chain(head, lines):
            try:
                yield number, _DECODER.decode(line)
            except ValueError:
                source.bad_row(number, "is not valid JSON")
    else:
        limits.check_file(source.path)  # One document is read whole, whatever its extension.
        file.seek(0)
        documents = list(_documents(_ARCHIVE_PREFIX.sub("", file.read(), count=1), source.path.name))
        is_list = len(documents) == 1 and isinstance(documents[0], list) and len(documents[0]) > 1
        yield from enumerate(documents[0] if is_list else documents, 1)


def _is_record(line: str) -> bool:
    try:
        return isinstance(_DECODER.decode(line), dict)
    except ValueError:
        return False


def _documents(text: str, name: str) -> Iterator[Any]:
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            document, end = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise UserError(
                f"{name} is not valid JSON at line {error.lineno}, column {error.colno}; "
                "correct it or export it again."
            ) from None
        yield document


def _platform(sample: list[Any]) -> Platform | None:
    """A record that someone has given a label is no longer a plain download, and keeps all its fields."""
    for platform in PLATFORMS:
        records = [record for value in sample for record in platform.records(value)[:_SAMPLE]]
        if fitting := next(filter(platform.fits, records), None):
            return None if names.find(fitting, ("label", *names.CODER)) else platform
    return None


def _lists(values: list[Any], depth: int = 0) -> dict[str, list[Record]]:
    """Each list of records inside these values, by its path."""
    found: dict[str, list[Record]] = {}
    records = [
        record
        for value in values
        for record in (value if isinstance(value, list) else [value])
        if isinstance(record, dict)
    ]
    for name in (
        dict.fromkeys(name for record in records[:_SAMPLE] for name in record)
        if depth < _DEEPEST_LIST
        else ()
    ):
        inner = [record[name] for record in records if name in record]
        if entries := [
            entry for each in inner if isinstance(each, list) for entry in each if isinstance(entry, dict)
        ]:
            found[name] = entries
        found |= {f"{name}.{path}": entries for path, entries in _lists(inner, depth + 1).items()}
    return found


def _entries(value: Any, path: str) -> list[Any]:
    found = value if isinstance(value, list) else [value]
    for step in path.split("."):
        found = [
            entry
            for each in values_at(found, f"*.{step}")
            for entry in (each if isinstance(each, list) else [each])
        ]
    return found


def _chosen_list(sample: list[Any], source: SourceFile) -> str | None:
    """The list that holds the records, or None for the top level. Among several with texts, the user chooses."""
    first = sample[0] if sample else None
    if source.sheet:
        chosen = source.choose_sheet([TOP_LEVEL, *_lists(sample)])
        return None if chosen == TOP_LEVEL else chosen
    if (
        len(sample) != 1
        or not isinstance(first, dict)
        or _rows(first) != [first]
        or _records(first) != [first]
    ):
        return None
    lists = _lists(sample)
    with_texts = [path for path, entries in lists.items() if names.find(entries[0], names.TEXT)]
    if isinstance(first.get(names.find(first, names.TEXT)), str):
        if not with_texts:
            return None
        lists, with_texts = {TOP_LEVEL: [first], **lists}, [TOP_LEVEL, *with_texts]
    likely = with_texts or [
        path for path in lists if not any(path.startswith(f"{outer}.") for outer in lists)
    ]
    if len(likely) > 1:
        raise AmbiguousFile(
            f"{source.path.name} holds several lists. Which one has the texts?",
            (
                Reading(
                    f"{path} ({len(lists[path]):,} with {names.listed(list(lists[path][0]), 5)})",
                    {"sheet": path},
                )
                for path in likely[:10]
            ),
        )
    if others := [path for path in lists if not f"{path}.".startswith(f"{likely[0]}.")]:
        source.notes.remarks.append(f"The list {likely[0]} was read, and {names.listed(others)} left out.")
    return likely[0] if likely else None


def _records(document: Any) -> list[Any]:
    """The records of a whole document, in the shapes that pandas and R write."""
    if not isinstance(document, dict) or _rows(document) != [document]:
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    if isinstance(document.get("schema"), dict) and isinstance(document.get("data"), list):
        return document["data"]
    if all(
        isinstance(value, list) and not any(isinstance(cell, dict) for cell in value[:1]) for value in values
    ):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if names.find(document, names.TEXT) or all(row.isdecimal() for row in values[0]):
            return [{name: column.get(row) for name, column in document.items()} for row in values[0]]
        if names.find(values[0], names.TEXT) or not _lists([document]):
            return [{"id": name, **record} for name, record in document.items()]
    return [document]


def _rows(record: Any) -> list[Record]:
    if isinstance(record, list):
        return [row for part in record for row in _rows(part)]
    if not isinstance(record, dict):
        return [{"text": record}]
    for tool in (tweets, label_studio, potato):
        if (rows := tool.rows(record)) is not None:
            return rows
    return [record]


def _flat(record: Record, prefix: str, depth: int) -> dict[str, str]:
    """{"meta": {"year": 2020}} as {"meta.year": "2020"}."""
    if depth > limits.NESTING:
        raise RecursionError
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update(_flat(value, f"{prefix}{name}.", depth + 1))
        else:
            flat[whole_characters(f"{prefix}{name}")] = whole_characters(cell_text(value))
    return flat
