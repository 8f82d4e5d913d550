"""A table of items, read in pieces, with its columns of texts and ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.tables import read_chunks
from annotator.transfer.importing import columns, conflicts, tools
from annotator.transfer.importing.receipt import Receipt


@dataclass(frozen=True)
class ItemOptions:
    """None leaves a column to the file's names and structure; the id "" asks for ids to be made."""

    text: str | None = None
    id: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    split: str | None = None
    parts: tuple[str, ...] = ("enacting",)
    any_size: bool = False  # for items that are not stored
    header_rows: int | None = None
    leave_out: tuple[str, ...] = ()
    show: tuple[str, ...] = ()  # the columns that coders are to see


@dataclass(frozen=True)
class ItemFile:
    head: pd.DataFrame  # the first piece
    rest: Iterator[pd.DataFrame]
    text: str
    id: str | None
    left_out: tuple[str, ...] = ()


def open_items(path: Path, options: ItemOptions, receipt: Receipt) -> ItemFile:
    rest = read_chunks(
        path,
        options.sheet,
        encoding=options.encoding,
        on_bad_row=receipt.leave_out,
        any_size=options.any_size,
        header_rows=options.header_rows,
        notes=receipt.table,
    )
    head, export = next(rest), None
    if tools.recognise(head):
        export = tools.recognise(pd.concat([head, *rest]).fillna(""))
    if export:
        head = export.items
        receipt.left_out += export.no_items.items()
        receipt.notes.append(
            f"This file is from {export.tool}. To get its answers too, import it as codings."
        )
    left_out = tuple(names.named(head.columns, name, path.name) for name in options.leave_out)
    free = head.drop(columns=list(left_out))
    if options.text:
        text = names.named(head.columns, options.text, path.name)
    else:
        text = _only_text(export.item_texts if export else columns.likely_texts(free), head, path.name)
    if options.id is not None:
        id = names.named(head.columns, options.id, path.name) if options.id else None
    else:
        id = export.item_id if export else columns.propose_id(free.assign(**{text: head[text]}), text)
    receipt.account_for("Text", [text])
    receipt.account_for("Id", [id])
    receipt.account_for(
        "Left out",
        [*left_out, *(name for name in export.left_out if name not in head)] if export else left_out,
    )
    if id is None:
        receipt.notes.append("There is no column of ids, so each item's id is made from its row.")
    if names.key(text) in names.ID or head[text].str.strip().str.len().max() <= 2:
        receipt.notes.append(f"“{text}” holds no real texts, so people will have nothing to read.")
    return ItemFile(head, rest, text, id, left_out)


def _only_text(likely: Sequence[str], head: pd.DataFrame, name: str) -> str:
    if not likely:
        raise UserError(f"{name} has no column of texts; name one, or import the file as codings.", "text")
    if len(likely) > 1:
        examples = {column: next(filter(None, head[column]), "") for column in likely[:6]}
        raise AmbiguousFile(
            f"Several columns of {name} hold texts. Which one is to be coded?",
            (
                Reading(f"{column}, as in “{' '.join(example[:60].split())}”", {"text": column})
                for column, example in examples.items()
            ),
        )
    return likely[0]


def item_chunks(file: ItemFile, options: ItemOptions, receipt: Receipt) -> Iterator[pd.DataFrame]:
    """The file's items as a study stores them, indexed by row number."""
    make_ids = columns.MadeIds()
    for chunk in chain([file.head], file.rest):
        chunk = chunk.assign(**{name: "" for name in (file.text, file.id) if name and name not in chunk})
        chunk = receipt.without(chunk, columns.blank(chunk[file.text]), "has no text")
        if file.id:
            chunk = receipt.without(chunk, columns.blank(chunk[file.id]), "has no id")
            conflicts.check_not_rounded(chunk[file.id], file.id, receipt.source)
        own = [name for name in chunk.columns if name not in (file.text, file.id, *file.left_out)]
        receipt.account_for("Kept with the items", own)
        items = columns.as_items(chunk, chunk[file.id] if file.id else make_ids(chunk), chunk[file.text], own)
        if options.split and len(items):
            before = len(receipt.left_out)
            yield _cut(items, options.split, options.parts, receipt)
            receipt.rows_used -= len(receipt.left_out) - before
        else:
            yield items
        receipt.rows_used += len(items)


def _cut(items: pd.DataFrame, split: str, parts: tuple[str, ...], receipt: Receipt) -> pd.DataFrame:
    from annotator import laws

    distinct = items.drop_duplicates(["id", "text"])
    for id in distinct["id"][distinct["id"].duplicated()]:
        raise conflicts.explain(id, receipt.source, [items])
    pieces = laws.split_texts(distinct, split, id="id", parts=parts).astype("str")
    return receipt.without(pieces, pieces["text"] == "", "has no text in the parts that are kept")
