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
from annotator.laws.items import Cut, parse_ids, without_unused_columns
from annotator.transfer.importing.receipt import Receipt

WHOLE = Cut("documents", as_law=False)


@dataclass(frozen=True)
class DocumentFormats:
    """What the items do not say about their documents, by the key that tells documents apart."""

    KEY: ClassVar[str] = "document_formats"
    formats: dict[str, str] = field(default_factory=dict)
    whole: dict[str, str] = field(default_factory=dict)  # the id of each document that is one item


@contextmanager
def known_documents(study: Study) -> Iterator[KnownDocuments]:
    """The study's documents. Those that the block admits are noted in the study when it ends."""
    known = KnownDocuments(_stored(study))
    yield known
    documents = known.by_key.values()
    whole = {each.key: known.name(each.key, each.name) for each in documents if each.cut == WHOLE}
    study.save(DocumentFormats({each.key: each.format for each in documents}, whole))


def new_pieces(study: Study, chunks: Iterable[pd.DataFrame], receipt: Receipt) -> Iterator[pd.DataFrame]:
    """The items cut from a table's rows, without copies of known documents and with names of their own."""
    with known_documents(study) as known:
        for chunk in (chunk for chunk in chunks if len(chunk)):
            names = chunk["document"].to_numpy(dtype=object, copy=True)
            texts, articles = chunk[["part", "text"]].to_numpy(), (chunk["article"] != "").to_numpy()
            for key, cut, rows in _documents(chunk["id"]):
                name = names[rows[0]]
                if reason := known.admit(
                    Document(key, name, "table", cut, articles[rows].any(), texts[rows].tolist)
                ):
                    receipt.leave_out(chunk.index[rows[0]], f"is {reason}")
                names[rows] = None if reason else known.name(key, name)
            yield without_unused_columns(chunk.assign(document=pd.array(names, dtype="str"))[pd.notna(names)])


def _stored(study: Study) -> list[Document]:
    if "document" not in items.columns(study):
        return []
    noted, wanted = study.load(DocumentFormats), ["id", "document", "article"]
    chunks = (items.table(study, []), *items.chunks(study))
    table = pd.concat(chunk.reindex(columns=wanted, fill_value="") for chunk in chunks)
    names, articles = table["document"].tolist(), (table["article"] != "").to_numpy()
    places = pd.Index(table["id"]).get_indexer(list(noted.whole.values())).tolist()
    whole = [(key, WHOLE, [at]) for key, at in zip(noted.whole, places, strict=True) if at >= 0]

    def read(rows: list[int]) -> list[tuple[str, str]]:
        found = items.table(study, table.index[rows].tolist())
        return found.reindex(columns=["part", "text"], fill_value="").to_numpy().tolist()

    return [
        Document(
            key,
            names[rows[0]],
            noted.formats.get(key, ""),
            cut,
            articles[rows].any(),
            functools.partial(read, rows),
        )
        for key, cut, rows in (*whole, *_documents(table["id"]))
    ]


def _documents(ids: pd.Series) -> Iterator[tuple[str, Cut, list[int]]]:
    """Each document's key, its cut, and the positions of its pieces. Other items are passed over."""
    parsed = parse_ids(ids)
    cuts = parsed[["split", "as_law"]].to_numpy()
    for key, rows in parsed.groupby("key", sort=False).indices.items():
        yield str(key), Cut(*cuts[rows[0]]), rows.tolist()
