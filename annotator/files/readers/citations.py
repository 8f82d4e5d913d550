"""Literature searches in RIS, and in the tagged text of Web of Science."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from annotator.files.readers.source_file import SourceFile

# How a file of each format starts a record, and rispy's parser for it.
_FORMATS = {r"TY  ?- ": "RisParser", r"FN .*\s+VR \d": "WokParser"}
# rispy's names for the fields, in order of preference. A record without an abstract is coded by its title.
_TITLE = ("title", "primary_title", "document_title")
_COLUMNS = {
    "text": ("abstract", "notes_abstract", *_TITLE),
    "title": _TITLE,
    "author": ("authors", "first_authors", "author"),
    "year": ("year", "publication_year"),
    "source": ("journal_name", "secondary_title", "alternate_title3", "publication_name"),
    "doi": ("doi", "digital_object_identifier"),
    "record": ("accession_number", "id"),
}


def recognises(source: SourceFile) -> bool:
    with source.open_text() as file:
        return _parser(file.read(2_000)) is not None


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    import rispy

    with source.open_text() as file:
        text = file.read().lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    records = rispy.loads(text, implementation=getattr(rispy, _parser(text[:2_000]) or "RisParser"))
    source.notes.remarks.append(
        "These are citations: the text is the abstract, or else the title. Fields other than "
        f"{', '.join(list(_COLUMNS)[1:])} are left out."
    )
    rows = [{name: _field(record, fields) for name, fields in _COLUMNS.items()} for record in records]
    yield pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype="str")


def _parser(start: str) -> str | None:
    return next(
        (parser for mark, parser in _FORMATS.items() if re.search(f"(?m)^\ufeff?{mark}", start)), None
    )


def _field(record: dict[str, Any], fields: tuple[str, ...]) -> str:
    value = next((record[name] for name in fields if record.get(name)), "")
    return "; ".join(value) if isinstance(value, list) else value
