"""Predicting files of any size, a piece at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import cache
from annotator.core.study import Study
from annotator.files.writing import check_apart, check_format, write_table
from annotator.transfer.importing.item_file import ItemOptions, item_chunks, open_items
from annotator.transfer.importing.items import is_document, read_documents
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.uploads import Uploads
from annotator.transfer.new_texts import engines
from annotator.transfer.new_texts.parts import Parts
from annotator.transfer.new_texts.predictor import Predictor, predictor

PIECE = 2_000


@dataclass
class PredictionReceipt:
    """Filled in as the run goes."""

    texts: int = 0
    resumed: int = 0  # of those, how many an earlier run had done
    warnings: list[str] = field(default_factory=list)
    dropped_columns: set[str] = field(default_factory=set)  # those that the first rows lack
    receipts: list[Receipt] = field(default_factory=list)

    def notes(self) -> list[str]:
        notes = [f"{receipt.source}: {detail}" for receipt in self.receipts for detail in receipt.details()]
        if dropped := ", ".join(sorted(self.dropped_columns)):
            notes.append(
                f"These columns were not copied to the output, as the first rows lack them: {dropped}."
            )
        return [*notes, *self.warnings]


def _chunks(
    paths: Sequence[Path], options: ItemOptions, account: PredictionReceipt
) -> Iterator[pd.DataFrame]:
    documents = [path for path in paths if is_document(path, options)]
    for path in (path for path in paths if path not in documents):
        account.receipts.append(receipt := Receipt(path.name))
        yield from item_chunks(open_items(path, options, receipt), options, receipt)
    if documents:
        account.receipts.append(receipt := Receipt("The documents"))
        yield read_documents(documents, options, receipt)


def _pieces(chunks: Iterator[pd.DataFrame], account: PredictionReceipt) -> Iterator[pd.DataFrame]:
    """With the same columns throughout: those of the first rows."""
    columns = None
    for chunk in chunks:
        columns = chunk.columns if columns is None else columns
        account.dropped_columns.update(chunk.columns.difference(columns))
        chunk = chunk.reindex(columns=columns, fill_value="")
        yield from (chunk.iloc[start : start + PIECE] for start in range(0, len(chunk), PIECE))


def predict_files(
    study: Study,
    paths: Sequence[Path],
    out: Path,
    options: ItemOptions,
    variable: str | None = None,
    scheduler: str | None = None,
    cores: int | None = None,
    progress: Progress = quiet,
) -> PredictionReceipt:
    """Write one table; or Parquet parts, if there is a scheduler or `out` is a folder or has no extension."""
    in_parts = bool(scheduler) or out.is_dir() or not out.suffix
    if not in_parts:
        check_format(out.suffix)
    check_apart(out, paths)
    account, uploads = PredictionReceipt(), Uploads(paths)
    pieces = _pieces(_chunks(uploads.paths, options, account), account)
    if not (first := list(islice(pieces, 2))):
        raise UserError("The files hold no text to predict; check the column of texts.")
    model = predictor(study, progress, variable)
    account.warnings = model.warnings(first[0].columns)
    parts = Parts(out, _run(model, paths, options)) if in_parts else None

    def wanted() -> Iterator[tuple[int, pd.DataFrame]]:
        for number, piece in enumerate(model.sources.with_neighbours(chain(first, pieces))):
            account.texts += len(piece)
            if parts and parts.has(number):
                account.resumed += len(piece)
            else:
                yield number, piece
            progress(float("nan"), f"{account.texts:,} texts read")

    with (
        engines.cluster(model, scheduler)
        if scheduler
        else engines.local(model, cores if first[1:] else 1) as engine
    ):
        if parts is None:
            write_table((rows for _, rows in engine.map(wanted())), out)
            return account
        for number, rows in engine.map(wanted()):
            parts.write(number, rows)
    parts.finish()
    return account


def _run(model: Predictor, paths: Sequence[Path], options: ItemOptions) -> dict[str, str]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return {
        "labels or settings": model.fingerprint,
        "files": cache.fingerprint(
            [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        ),
        "options": cache.fingerprint(options, PIECE),
    }
