"""Import items from tables and documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from annotator import laws
from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import items
from annotator.core.study import Study
from annotator.files import names, tables
from annotator.laws.identity import KnownDocuments
from annotator.transfer.importing import undoing
from annotator.transfer.importing.conflicts import explain
from annotator.transfer.importing.documents import known_documents, new_pieces
from annotator.transfer.importing.item_file import ItemOptions, item_chunks, open_items
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.sheets import sheets_to_read, table_name

Store = Callable[[Iterator[pd.DataFrame], Receipt], items.AddedItems]


def import_items(
    study: Study, paths: Sequence[Path], options: ItemOptions | None = None, progress: Progress = quiet
) -> list[Receipt]:
    """All files or none, as one import. Each table has a receipt of its own, and the documents have one together."""
    chosen = options or ItemOptions()
    documents = documents_among(paths, chosen)
    with undoing.recorded(
        study, names.listed([path.resolve().name for path in paths], 3), "items"
    ) as effects:

        def store(
            chunks: Iterator[pd.DataFrame], receipt: Receipt, cut: bool = bool(chosen.split)
        ) -> items.AddedItems:
            added = items.add_items(
                study, new_pieces(study, chunks, receipt) if cut else chunks, receipt.source
            )
            effects.note(added)
            return added

        receipts = read_tables([path for path in paths if path not in documents], chosen, store, progress)
        if documents:
            receipt = Receipt(names.listed([path.resolve().name for path in documents], 3))
            with known_documents(study) as known:
                pieces = read_documents(documents, chosen, receipt, progress, known)
                _count(store(iter([laws.without_unused_columns(pieces)]), receipt, cut=False), receipt)
            receipt.notes += _parts_left_out(pieces, chosen)
            receipts.append(receipt)
        if chosen.show:
            shown = [names.named(items.columns(study), name, "The study") for name in chosen.show]
            items.show_columns(study, [*items.shown_columns(study), *shown])
    return receipts


def documents_among(paths: Sequence[Path], options: ItemOptions) -> list[Path]:
    """A .txt file of prose has one item a line, unless it comes with others like it, as from a folder."""
    prose = [
        path for path in paths if path.suffix.lower() == ".txt" and tables.holds_prose(path, options.encoding)
    ]
    return [path for path in paths if (len(prose) > 1 and path in prose) or is_document(path, options)]


def is_document(path: Path, options: ItemOptions) -> bool:
    """Whether a path is a text to cut, or a folder or zip of them, rather than a table."""
    if path.suffix.lower() in set(tables.EXTENSIONS) - {".txt"} and not path.is_dir():
        return False
    if tables.is_download(path, options.encoding):
        return False
    return laws.is_law(path) or (bool(options.split) and tables.holds_prose(path, options.encoding))


def read_documents(
    paths: Sequence[Path],
    options: ItemOptions,
    receipt: Receipt,
    progress: Progress = quiet,
    known: KnownDocuments | None = None,
) -> pd.DataFrame:
    def left_out(name: str, reason: str) -> None:
        receipt.notes.append(f"Left out {name}: {reason}.")

    return laws.read_laws(paths, options.split, options.parts, progress, left_out, known).astype("str")


def read_tables(
    paths: Sequence[Path], options: ItemOptions, store: Store, progress: Progress = quiet
) -> list[Receipt]:
    """Hand each table's items to `store`, which writes them or, for a preview, only checks and counts them."""
    receipts = []
    for path in paths:
        sheets, notes = sheets_to_read(path, options.sheet)
        for sheet in sheets:
            receipts.append(receipt := Receipt(table_name(path, sheet), notes=notes * (sheet == sheets[0])))
            _read_table(path, replace(options, sheet=sheet), receipt, store, progress)
    if receipts and not any(each.items_added + each.items_already_there for each in receipts):
        first = receipts[0]
        row, reason = first.left_out[0] if first.left_out else (1, "is empty")
        raise UserError(
            f"{first.source} gives no item with the texts in “{first.columns['Text'][0]}” (row {row} "
            f"{reason}); choose other columns.",
            "text",
        )
    return receipts


def _read_table(path: Path, options: ItemOptions, receipt: Receipt, store: Store, progress: Progress) -> None:
    file = open_items(path, options, receipt)

    def chunks() -> Iterator[pd.DataFrame]:
        rows = characters = 0
        for chunk in item_chunks(file, options, receipt):
            yield chunk
            if options.split and not rows:
                receipt.notes += _parts_left_out(chunk, options)
            rows += len(chunk)
            characters += sum(column.str.len().sum() for _, column in chunk.items())
            # An estimate, since readers do not tell how far they are.
            progress(min(characters / path.stat().st_size, 0.95), f"{path.name}: {rows:,} items")

    try:
        _count(store(chunks(), receipt), receipt)
    except items.IdConflict as conflict:
        unused = Receipt(path.name)
        raise explain(
            conflict.id, receipt.source, item_chunks(open_items(path, options, unused), options, unused)
        ) from None


def _count(added: items.AddedItems, receipt: Receipt) -> None:
    receipt.items_added, receipt.items_already_there = added.added, added.already_there
    receipt.items_completed = added.completed


def _parts_left_out(pieces: pd.DataFrame, options: ItemOptions) -> list[str]:
    others = [part for part in laws.PARTS if part not in options.parts]
    has_laws = "part" in pieces and (pieces["part"] != "").any()
    return [f"Parts of laws that were not kept: {', '.join(others)}."] if others and has_laws else []
