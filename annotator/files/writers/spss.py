"""SPSS."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyreadstat

from annotator.common.errors import UserError
from annotator.files.writers.columns import DATE, is_text, row_name
from annotator.files.writers.labelled import LABELS_ARE_NAMES, labelled

TEXT_BYTES = 32_767
_RESERVED = ("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with")
# Where the header has the time of writing. A fixed one makes the same data give the same bytes.
_TIME_PLACE, _FIXED_TIME = 92, b"01 Jan 0000:00:00"


def write(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    table = labelled(chunks, "SPSS", _RESERVED, longest_label=120)
    frame = table.frame
    for name, column in frame.items():
        if column.dtype == DATE:
            frame[name] = column.astype(object).where(column.notna(), None)
        elif is_text(column) and (long := column.str.encode("utf-8").map(len) > TEXT_BYTES).any():
            raise UserError(
                f"SPSS holds {TEXT_BYTES:,} bytes in a text at most, and “{table.names[name]}” is longer in "
                f"{row_name(frame, long)}; export Stata, CSV or Parquet instead."
            )
    with tempfile.TemporaryDirectory(prefix="intercoder-") as folder:
        path = Path(folder, "table.sav")
        pyreadstat.write_sav(
            frame,
            str(path),
            file_label=LABELS_ARE_NAMES,
            column_labels={**table.names},
            variable_value_labels=table.value_labels,
            variable_measure={
                name: "ordinal" if name in table.ordinal else "nominal" for name in table.value_labels
            },
            variable_format=dict.fromkeys(table.value_labels, "F8.0"),
            row_compress=True,
        )
        with path.open("rb") as written:
            file.write(written.read(_TIME_PLACE) + _FIXED_TIME)
            written.seek(_TIME_PLACE + len(_FIXED_TIME))
            shutil.copyfileobj(written, file)
