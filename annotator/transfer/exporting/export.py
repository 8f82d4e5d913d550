"""Any export, to a file or as bytes."""

import io
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import items
from annotator.core.study import Study
from annotator.files import writing
from annotator.transfer.exporting import tables
from annotator.transfer.exporting.tables import ExportOptions

ZIPS = ("dataset", "replication")
MOST_IMMEDIATE = 200_000


def export(
    study: Study, name: str, path: Path, options: ExportOptions | None = None, progress: Progress = quiet
) -> None:
    """Write one of the tables, a dataset or a replication package."""
    if name not in ZIPS:
        writing.check_format(path.suffix)
    elif path.suffix.lower() != ".zip":
        raise UserError(f"The {name} export is a zip; end the file's name in .zip.")
    with writing.replacing(path) as file:
        _write(study, name, file, path.suffix, options or ExportOptions(), progress)


def whole_table(study: Study, name: str, options: ExportOptions, progress: Progress = quiet) -> pd.DataFrame:
    if name in ZIPS:
        raise UserError(f"The {name} export is a zip and not a table; name a file for it.", "output")
    table = pd.concat(tables.table(study, name, options, progress), ignore_index=True)
    return table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))


def is_immediate(study: Study, name: str, extension: str) -> bool:
    """Whether a server can make this export itself: it is quick, fits no model and cannot be refused."""
    if name in ZIPS or extension in (".xlsx", ".dta", ".sav") or items.count(study) > MOST_IMMEDIATE:
        return False
    if name != "predictions":
        return True
    from annotator.model.training import predictions

    return all(
        predictions.is_current(study, v) for v in tables.predictable(study, tables.variables(study, None))
    )


def export_bytes(
    study: Study, name: str, extension: str, options: ExportOptions, progress: Progress = quiet
) -> bytes:
    file = io.BytesIO()
    _write(study, name, file, extension, options, progress)
    return file.getvalue()


def _write(
    study: Study, name: str, file: BinaryIO, extension: str, options: ExportOptions, progress: Progress
) -> None:
    if name == "dataset":
        from annotator.transfer.exporting.dataset import write_dataset

        write_dataset(study, file, options.variable)
    elif name == "replication":
        from annotator.transfer.exporting.replication import write_replication

        write_replication(study, file, options, progress)
    else:
        writing.write_to(
            tables.table(study, name, options, progress, extension.lower() in writing.TYPED),
            file,
            extension,
            verbatim=options.verbatim,
        )
