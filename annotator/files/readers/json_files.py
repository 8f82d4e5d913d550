"""JSON and JSON Lines. A row's number is its line, or its place in a list."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import limits, names
from annotator.files.cells import cell_text, whole_characters
from annotator.files.readers import label_studio, tweets
from annotator.files.readers.source_file import SourceFile

# Fractions stay as they were spelled, and a raw tab or line break inside a text is no error.
_DECODER = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"\s*")
_ARCHIVE_PREFIX = re.compile(r"^\s*window\.YTD\.[\w.]+\s*=")


def read(request: SourceFile) -> Iterator[pd.DataFrame]:
    with request.open_text() as file:
        try:
            rows = (
                (number, _flat(row, "", 0))
                for number, record in _numbered_records(file, request)
                for row in _rows(record)
            )
            while batch := list(islice(rows, request.rows)):
                numbers, records = zip(*batch, strict=True)
                limits.check_columns(len(set().union(*records)), request.path.name)
                frame = pd.DataFrame(list(records), index=list(numbers), dtype="str").fillna("")
                yield frame.set_axis(names.tidy(frame.columns), axis=1)
        except RecursionError:
            raise UserError(
                f"{request.path.name} is nested more than {limits.NESTING} levels deep; "
                "save it as a flat table."
            ) from None


def _numbered_records(file: TextIO, request: SourceFile) -> Iterator[tuple[int, Any]]:
    lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
    head = list(islice(lines, 2))
    if len(head) == 2 and any(_is_record(line) for _, line in head) and head[0][1].lstrip()[0] == "{":
        for number, line in chain(head, lines):
            try:
                yield number, _DECODER.decode(line)
            except ValueError:
                request.bad_row(number, "is not valid JSON")
    else:
        limits.check_file(request.path)  # One document is read whole, whatever its extension.
        file.seek(0)
        documents = list(_documents(_ARCHIVE_PREFIX.sub("", file.read(), count=1), request.path.name))
        yield from enumerate(_records(documents[0]) if len(documents) == 1 else documents, 1)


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


def _records(document: Any) -> list[Any]:
    """The records of a whole document, in the shapes that pandas, R and web services write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values, text = list(document.values()), names.find(document, names.TEXT)
    if tweets.is_page(document) or (text and isinstance(document[text], str)):
        return [document]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    if lists := [
        value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)
    ]:
        return max(lists, key=len)
    if all(isinstance(value, list) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if all(isinstance(value, dict) for value in values):
        if text or all(row.isdecimal() for row in values[0]):
            return [{name: column.get(row) for name, column in document.items()} for row in values[0]]
        return [{"id": name, **record} for name, record in document.items()]
    return [document]


def _rows(record: Any) -> list[dict[str, Any]]:
    if isinstance(record, list):
        return [row for part in record for row in _rows(part)]
    if not isinstance(record, dict):
        return [{"text": record}]
    for tool in (tweets, label_studio):
        if (rows := tool.rows(record)) is not None:
            return rows
    return [record]


def _flat(record: dict[str, Any], prefix: str, depth: int) -> dict[str, str]:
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
