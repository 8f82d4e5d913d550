"""A table of items, read in pieces, with its text and id columns proposed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import names
from annotator.files.tables import read_chunks
from annotator.transfer.importing import columns, tools
from annotator.transfer.importing.conflicts import explain
from annotator.transfer.importing.receipt import Receipt


@dataclass(frozen=True)
class ItemOptions:
    """None leaves a column to the proposal; the id "" asks for ids to be made."""

    text: str | None = None
    id: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    split: str | None = None
    parts: tuple[str, ...] = ("enacting",)
    any_size: bool = False  # for items that are not stored


@dataclass(frozen=True)
class ItemFile:
    head: pd.DataFrame  # the first piece
    rest: Iterator[pd.DataFrame]
    text: str
    id: str | None
    tool: str = ""


def open_items(path: Path, options: ItemOptions, receipt: Receipt) -> ItemFile:
    rest = read_chunks(
        path,
        options.sheet,
        encoding=options.encoding,
        on_bad_row=receipt.leave_out,
        any_size=options.any_size,
    )
    head = next(rest)
    text, id, tool = None, None, ""
    if tools.recognise(head) and (export := tools.recognise(pd.concat([head, *rest]).fillna(""))):
        head, text, id, tool = export.items, export.item_text, export.item_id, export.tool
    if options.text:
        text = names.named(head.columns, options.text, path.name)
    elif not tool:
        text = columns.propose_text(head)
    if text is None:
        raise UserError(f"{path.name} has no column of texts; name one, or import the file as codings.")
    if options.id is not None:
        id = names.named(head.columns, options.id, path.name) if options.id else None
    elif not tool:
        id = columns.propose_id(head, text)
    return ItemFile(head, rest, text, id, tool)


def item_chunks(file: ItemFile, options: ItemOptions, receipt: Receipt) -> Iterator[pd.DataFrame]:
    """The file's items as a study stores them, indexed by row number."""
    make_ids = columns.MadeIds()
    for chunk in chain([file.head], file.rest):
        chunk = chunk.assign(**{name: "" for name in (file.text, file.id) if name and name not in chunk})
        chunk = receipt.without(chunk, columns.blank(chunk[file.text]), "has no text")
        if file.id:
            chunk = receipt.without(chunk, columns.blank(chunk[file.id]), "has no id")
        own = [name for name in chunk.columns if name not in (file.text, file.id)]
        ids = chunk[file.id] if file.id else make_ids(chunk)
        items = columns.as_items(chunk, ids, chunk[file.text], own)
        yield _cut(items, options.split, options.parts, receipt) if options.split and len(items) else items


def _cut(items: pd.DataFrame, split: str, parts: tuple[str, ...], receipt: Receipt) -> pd.DataFrame:
    from annotator import laws

    distinct = items.drop_duplicates(["id", "text"])
    for id in distinct["id"][distinct["id"].duplicated()]:
        raise explain(id, receipt.source, [items])
    pieces = laws.split_texts(distinct, split, id="id", parts=parts).astype("str")
    return receipt.without(pieces, pieces["text"] == "", "has no text in the parts that are kept")
