"""Predicting files that a lead has uploaded. They wait in a scratch study, so the real one does not change."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from annotator.common.progress import Progress, quiet
from annotator.core import cache, items
from annotator.core.codebook.model import label_text
from annotator.core.study import Study
from annotator.files.names import distinct
from annotator.files.writing import write_table
from annotator.model.training.sources import DOCUMENT
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.uploads import Importer
from annotator.transfer.new_texts import engines
from annotator.transfer.new_texts.files import PIECE
from annotator.transfer.new_texts.predictor import predictor

SHOWN = 200


@dataclass(frozen=True)
class Upload:
    folder: Path  # holds its texts, and later its predictions
    sources: tuple[str, ...]  # the names of the uploaded files
    extension: str  # of the predictions


@dataclass(frozen=True)
class PredictedUpload:
    file: Path
    texts: int
    head: pd.DataFrame  # each variable's first predictions
    shares: pd.DataFrame  # as `_shares`
    warnings: list[str]


def waiting(study: Study) -> list[Upload]:
    """The newest first. An earlier one is kept until a later one has its predictions."""
    paths = sorted((cache.folder(study) / "new-texts").glob("*/upload"), reverse=True)
    return list(filter(None, map(cache.read, paths)))


def store(study: Study, importer: Importer, extension: str) -> list[Receipt]:
    folder = cache.folder(study) / "new-texts" / str(time.time_ns())
    folder.mkdir(parents=True)
    with Study.creating(folder / "texts.db") as scratch:
        receipts = importer(scratch, quiet)
    cache.write(folder / "upload", Upload(folder, tuple(receipt.source for receipt in receipts), extension))
    return receipts


def predict(study: Study, upload: Upload, progress: Progress = quiet) -> PredictedUpload:
    model, out = predictor(study, progress), upload.folder / f"predictions{upload.extension}"
    head, sums = [], []
    categories = list(dict.fromkeys(name for each in model.table.variables for name in each.names))
    with Study.open(upload.folder / "texts.db") as scratch:
        total, columns = items.count(scratch), items.columns(scratch)
        pieces = model.sources.with_neighbours(items.chunks(scratch, size=PIECE))

        def seen(number: int, rows: pd.DataFrame) -> pd.DataFrame:
            made = rows.dropna(subset="probability")
            sums.append(_sums(made, categories))
            if not number:
                first = made.groupby("variable").head(SHOWN)
                head.append(first.assign(label=first["label"].astype(object).map(label_text)))
            progress((number + 1) * PIECE / total, "Predicting")
            return rows

        with engines.local(model, None if total > PIECE else 1) as engine:
            write_table((seen(*done) for done in engine.map(enumerate(pieces))), out)
    for earlier in upload.folder.parent.iterdir():
        if earlier < upload.folder:
            shutil.rmtree(earlier, ignore_errors=True)
    return PredictedUpload(out, total, head[0], _shares(pd.concat(sums)), model.warnings(columns))


def _sums(rows: pd.DataFrame, categories: list[str]) -> pd.DataFrame:
    """The `texts` and their `expected` number, by variable, document and category."""
    documents = rows[DOCUMENT] if DOCUMENT in rows else pd.Series("All texts", rows.index, name=DOCUMENT)
    chances = rows[distinct(f"p_{name}" for name in categories)].set_axis(categories, axis=1)
    groups = chances.rename_axis(columns="category").groupby([rows["variable"], documents], sort=False)
    return pd.DataFrame({"texts": groups.count().stack(), "expected": groups.sum().stack()})


def _shares(sums: pd.DataFrame) -> pd.DataFrame:
    """`variable, document, category, texts, expected, share`, where the share is the mean probability."""
    table = sums.groupby(level=[0, 1, 2], sort=False).sum().query("texts > 0").reset_index()
    return table.assign(share=table["expected"] / table["texts"])
