"""Predicting files that a lead has uploaded. They wait in a scratch study, so the real one does not change."""

import contextlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from annotator.common.progress import Progress
from annotator.core import cache, items
from annotator.core.codebook.model import label_text
from annotator.core.study import Study
from annotator.files.writing import write_table
from annotator.runtime import jobs
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.uploads import Importer
from annotator.transfer.new_texts import engines
from annotator.transfer.new_texts.files import PIECE
from annotator.transfer.new_texts.predictor import predictor

JOB = "new texts"
SHOWN = 200


@dataclass(frozen=True)
class PredictedUpload:
    file: Path
    sources: tuple[str, ...]  # the names of the uploaded files
    texts: int
    head: pd.DataFrame  # the file's first rows
    no_encoder: str


def _folder(study: Study) -> Path:
    return cache.folder(study) / "new-texts"


def latest(study: Study) -> PredictedUpload | None:
    """The last predictions that were finished. A run that is refused, fails or is cancelled leaves them."""
    found: PredictedUpload | None = cache.read(_folder(study) / "latest")
    return found if found and found.file.exists() else None


def start(study: Study, importer: Importer, extension: str, progress: Progress) -> list[Receipt]:
    _folder(study).mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as on_failure:
        folder = Path(tempfile.mkdtemp(dir=_folder(study)))
        on_failure.callback(shutil.rmtree, folder, ignore_errors=True)
        with Study.creating(folder / "texts.db") as scratch:
            receipts = importer(scratch, progress)
        sources = tuple(receipt.source for receipt in receipts)
        jobs.start(study, JOB, predict, folder=folder, sources=sources, extension=extension)
        on_failure.pop_all()
    return receipts


def predict(study: Study, progress: Progress, folder: Path, sources: tuple[str, ...], extension: str) -> None:
    model, out, head = predictor(study, progress), folder / f"predictions{extension}", []
    with Study.open(folder / "texts.db") as scratch:
        total = items.count(scratch)

        def seen(number: int, rows: pd.DataFrame) -> pd.DataFrame:
            if not number:
                head.append(rows.head(SHOWN).assign(label=rows["label"].map(label_text)))
            progress((number + 1) * PIECE / total, "Predicting")
            return rows

        with engines.local(model, None if total > PIECE else 1) as engine:
            write_table(
                (seen(*done) for done in engine.map(enumerate(items.chunks(scratch, size=PIECE)))), out
            )
    cache.write(folder.parent / "latest", PredictedUpload(out, sources, total, head[0], model.no_encoder))
    for other in folder.parent.iterdir():
        if other.is_dir() and other.stat().st_mtime <= folder.stat().st_mtime and other != folder:
            shutil.rmtree(other, ignore_errors=True)
