"""Import items from tables and documents."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import items
from annotator.core.study import Study
from annotator.files import names, tables
from annotator.laws.identity import KnownDocuments
from annotator.transfer.importing.conflicts import explain
from annotator.transfer.importing.documents import known_documents, new_pieces
from annotator.transfer.importing.item_file import ItemFile, ItemOptions, item_chunks, open_items
from annotator.transfer.importing.receipt import Receipt


def import_items(
    study: Study, paths: Sequence[Path], options: ItemOptions | None = None, progress: Progress = quiet
) -> list[Receipt]:
    """All files or none. Each table is an import of its own, and the documents together are one."""
    options = options or ItemOptions()
    documents = [path for path in paths if is_document(path, options)]
    with study.write():
        receipts = [_import_table(study, path, options, progress) for path in paths if path not in documents]
        if documents:
            receipt = Receipt(names.listed([path.resolve().name for path in documents], 3))
            with known_documents(study) as known:
                _store(study, read_documents(documents, options, receipt, progress, known), receipt)
            receipt.notes += _parts_left_out(options)
            receipts.append(receipt)
    return receipts


def is_document(path: Path, options: ItemOptions) -> bool:
    """Whether a path is a text to cut, or a folder or zip of them, rather than a table."""
    if path.suffix.lower() in set(tables.EXTENSIONS) - {".txt"} and not path.is_dir():
        return False
    from annotator import laws

    return laws.is_law(path) or (bool(options.split) and tables.holds_prose(path, options.encoding))


def read_documents(
    paths: Sequence[Path],
    options: ItemOptions,
    receipt: Receipt,
    progress: Progress = quiet,
    known: KnownDocuments | None = None,
) -> pd.DataFrame:
    from annotator import laws

    def left_out(name: str, reason: str) -> None:
        receipt.notes.append(f"Left out {name}: {reason}.")

    return laws.read_laws(
        paths, options.split or "provisions", options.parts, progress, left_out, known
    ).astype("str")


def _import_table(study: Study, path: Path, options: ItemOptions, progress: Progress) -> Receipt:
    receipt = Receipt(path.name)
    file = open_items(path, options, receipt)
    receipt.notes += _notes(file) + (_parts_left_out(options) if options.split else [])

    def chunks() -> Iterator[pd.DataFrame]:
        rows = characters = 0
        for chunk in item_chunks(file, options, receipt):
            yield chunk
            rows += len(chunk)
            characters += sum(column.str.len().sum() for _, column in chunk.items())
            # An estimate, since readers do not tell how far they are.
            progress(min(characters / path.stat().st_size, 0.95), f"{path.name}: {rows:,} items")

    try:
        _store(study, new_pieces(study, chunks(), receipt) if options.split else chunks(), receipt)
    except items.IdConflict as conflict:
        unused = Receipt(path.name)
        raise explain(
            conflict.id, path.name, item_chunks(open_items(path, options, unused), options, unused)
        ) from None
    if not receipt.items_added + receipt.items_already_there:
        row, reason = receipt.left_out[0] if receipt.left_out else (1, "is empty")
        raise UserError(
            f"{path.name} gives no item with the texts in “{file.text}” (row {row} {reason}); choose other columns."
        )
    return receipt


def _store(study: Study, chunks: pd.DataFrame | Iterator[pd.DataFrame], receipt: Receipt) -> None:
    added = items.add_items(study, chunks, receipt.source)
    receipt.items_added, receipt.items_already_there = added.added, added.already_there
    receipt.items_completed = added.completed


def _notes(file: ItemFile) -> list[str]:
    notes = [
        f"Texts from “{file.text}”; "
        + (f"ids from “{file.id}”." if file.id else "ids made from the rows' contents.")
    ]
    if file.tool:
        notes.append(f"This file is from {file.tool}; import it as codings to get its labels too.")
    if file.head[file.text].str.count(r"\S").max() <= 2:
        notes.append(f"“{file.text}” holds no real texts, only one or two characters a row.")
    return notes


def _parts_left_out(options: ItemOptions) -> list[str]:
    from annotator.laws import PARTS

    others = [part for part in PARTS if part not in options.parts]
    return [f"Parts of laws that were not kept: {', '.join(others)}."] if others else []
