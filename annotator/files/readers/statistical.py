"""Stata and SPSS files, with value labels in place of their numbers."""

from collections.abc import Iterator

import pandas as pd
import pyreadstat

from annotator.files import names
from annotator.files.cells import cell_text, frame_text
from annotator.files.readers.source_file import SourceFile
from annotator.files.writers.stata import LABELS_ARE_NAMES


def read(request: SourceFile) -> Iterator[pd.DataFrame]:
    reader = pyreadstat.read_dta if request.path.suffix.lower() == ".dta" else pyreadstat.read_sav
    # As plain lists, since a frame would hold long whole numbers as floats.
    columns, meta = reader(str(request.path), output_format="dict", encoding=request.encoding)
    frame = frame_text(
        pd.DataFrame({name: pd.Series(cells, dtype=object) for name, cells in columns.items()})
    )
    for name, labels in meta.variable_value_labels.items():
        frame[name] = frame[name].replace({cell_text(value): label for value, label in labels.items()})
    if meta.file_label == LABELS_ARE_NAMES:
        frame = frame.rename(
            columns={name: label for name, label in meta.column_names_to_labels.items() if label}
        )
    yield frame.set_axis(names.tidy(frame.columns), axis=1).set_axis(range(1, len(frame) + 1))
