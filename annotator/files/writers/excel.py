"""Excel workbooks, in which every text is a text cell."""

import datetime
import math
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import pandas as pd
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from annotator.common.errors import UserError
from annotator.files.writers.columns import DATE, flat, is_text, is_time, row_name

ROWS, COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")
# XlsxWriter takes <r>…</r> for markup, and garbles _xHHHH_ escapes that overlap. Cut into runs, such a
# text is harmless, but control characters in runs are garbled in turn.
_MISTAKEN = re.compile(rf"(?s)^<r>.*</r>$|_x[0-9a-fA-F]{{4}}(_x[0-9a-fA-F]{{4}}|{_CONTROL.pattern})")


def write(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
        # A fixed date, so that the same data give the same bytes.
        workbook.set_properties({"created": datetime.datetime(2000, 1, 1)})
        sheet, row = workbook.add_worksheet(), 0
        sheet.freeze_panes(1, 0)
        days, times = (
            workbook.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )
        for chunk in (flat(chunk, keep=(is_time,)) for chunk in chunks):
            _check(chunk, row)
            if row == 0:
                for place, name in enumerate(chunk.columns):
                    sheet.set_column(place, place, 80 if name == "text" else 18)
                    _write_text(sheet, 0, place, name)
            forms = [
                (days if column.dtype == DATE else times) if is_time(column) else None
                for _, column in chunk.items()
            ]
            for cells in zip(*(_cells(column) for _, column in chunk.items()), strict=True):
                row += 1
                for place, cell in enumerate(cells):
                    if isinstance(cell, str):
                        _write_text(sheet, row, place, cell)
                    elif isinstance(cell, bool):
                        sheet.write_boolean(row, place, cell)
                    elif cell is not pd.NA and math.isfinite(cell):
                        sheet.write_number(row, place, cell, forms[place])


def _cells(column: pd.Series) -> list[Any]:
    """A time is its number of days in Excel's calendar, which has a 29 February 1900."""
    if not is_time(column):
        return column.tolist()
    days = (column.astype("datetime64[ms]") - pd.Timestamp(1899, 12, 30)) / pd.Timedelta(days=1)
    return days.mask(days < 61, days - 1).tolist()


def _write_text(sheet: Worksheet, row: int, place: int, text: str) -> None:
    if not (text.startswith("<r>") or "_x" in text) or not _MISTAKEN.search(text):
        if text:
            sheet.write_string(row, place, text)
    elif _CONTROL.search(text):
        raise UserError(
            f"A workbook cannot hold the text {text[:60]!r}, which mixes control characters with Excel's "
            "own markup; export CSV or Parquet instead."
        )
    else:
        sheet.write_rich_string(row, place, text[:1], text[1:2], *filter(None, re.split("(?=x)", text[2:])))


def _check(chunk: pd.DataFrame, written: int) -> None:
    if written + len(chunk) >= ROWS or len(chunk.columns) > COLUMNS:
        raise UserError(
            f"A sheet holds {ROWS - 1:,} rows and {COLUMNS:,} columns at most; export CSV or Parquet instead."
        )
    for name, column in chunk.items():
        if not is_text(column) or not (column.str.len() > CELL_CHARACTERS // 2).any():
            continue
        # Excel counts an emoji as two.
        if (long := column.str.encode("utf-16-le").map(len) > 2 * CELL_CHARACTERS).any():
            raise UserError(
                f"A cell holds {CELL_CHARACTERS:,} characters at most, and “{name}” is longer in "
                f"{row_name(chunk, long)}; export CSV or Parquet instead."
            )
