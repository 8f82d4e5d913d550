"""The documents that a study holds, against which each import of documents is checked."""

import functools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar

import pandas as pd

from annotator.core import items
from annotator.core.study import Study
from annotator.laws.identity import Document, KnownDocuments
from annotator.laws.items import COLUMNS, parse_ids
from annotator.transfer.importing.receipt import Receipt


@dataclass(frozen=True)
class DocumentFormats:
    """The format that each document came in, by the key that its items' ids start with."""

    KEY: ClassVar[str] = "document_formats"
    formats: dict[str, str] = field(default_factory=dict)


@contextmanager
def known_documents(study: Study) -> Iterator[KnownDocuments]:
    """The study's documents. The formats of those that the block admits are stored when it ends."""
    known = KnownDocuments(_stored(study))
    yield known
    study.save(DocumentFormats({key: document.format for key, document in known.by_key.items()}))


def new_pieces(study: Study, chunks: Iterable[pd.DataFrame], receipt: Receipt) -> Iterator[pd.DataFrame]:
    """The items cut from a table's rows, without copies of known documents and with names of their own."""
    with known_documents(study) as known:
        for chunk in chunks:
            if chunk.empty:
                continue
            keys, names = parse_ids(chunk["id"])["key"].tolist(), {}
            for key, split, rows in _documents(chunk):
                name, text = rows["document"].iat[0], rows[["part", "text"]].to_numpy().tolist
                if reason := known.admit(Document(key, name, "table", split, _has_articles(rows), text)):
                    receipt.leave_out(rows.index[0], f"is {reason}")
                else:
                    names[key] = known.name(key, name)
            named = chunk.assign(document=pd.array([names.get(key) for key in keys], dtype="str"))
            yield named[named["document"].notna().to_numpy()]


def _stored(study: Study) -> list[Document]:
    if not set(COLUMNS) <= {"id", "text", *items.columns(study)}:
        return []
    formats = study.load(DocumentFormats).formats
    table = pd.concat(
        chunk[["id", "document", "article"]] for chunk in (items.table(study, []), *items.chunks(study))
    )

    def read(numbers: list[int]) -> list[tuple[str, str]]:
        return items.table(study, numbers)[["part", "text"]].to_numpy().tolist()

    return [
        Document(
            key,
            rows["document"].iat[0],
            formats.get(key, ""),
            split,
            _has_articles(rows),
            functools.partial(read, rows.index.tolist()),
        )
        for key, split, rows in _documents(table)
    ]


def _documents(table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each document's key, how it was cut, and its rows. Items that were not cut from one are passed over."""
    ids = parse_ids(table["id"])
    for key, positions in ids.groupby("key", sort=False).indices.items():
        yield str(key), ids["split"].iat[positions[0]], table.iloc[positions]


def _has_articles(rows: pd.DataFrame) -> bool:
    return bool((rows["article"] != "").any())
