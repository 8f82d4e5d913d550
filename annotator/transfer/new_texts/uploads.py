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
from annotator.files.writing import write_table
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
    head: pd.DataFrame  # the file's first rows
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
    model, out, head = predictor(study, progress), upload.folder / f"predictions{upload.extension}", []
    with Study.open(upload.folder / "texts.db") as scratch:
        total, columns = items.count(scratch), items.columns(scratch)
        pieces = model.sources.with_neighbours(items.chunks(scratch, size=PIECE))

        def seen(number: int, rows: pd.DataFrame) -> pd.DataFrame:
            if not number:
                head.append(rows.head(SHOWN).assign(label=rows["label"].map(label_text)))
            progress((number + 1) * PIECE / total, "Predicting")
            return rows

        with engines.local(model, None if total > PIECE else 1) as engine:
            write_table((seen(*done) for done in engine.map(enumerate(pieces))), out)
    for earlier in upload.folder.parent.iterdir():
        if earlier < upload.folder:
            shutil.rmtree(earlier, ignore_errors=True)
    return PredictedUpload(out, total, head[0], model.warnings(columns))
