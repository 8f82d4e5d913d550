"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineWorkbook, PasswordError, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

from annotator.common.errors import UserError
from annotator.files import limits
from annotator.files.cells import cell_text
from annotator.files.readers import grid
from annotator.files.readers.source_file import SourceFile


def sheets(path: Path) -> list[str]:
    with _open(path) as workbook:
        return _sheets(workbook)


def read(request: SourceFile) -> Iterator[pd.DataFrame]:
    with _open(request.path) as workbook:
        name = request.choose_sheet(_sheets(workbook))
        yield from grid.frames(_rows(workbook, name), request)


def _open(path: Path) -> CalamineWorkbook:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            limits.check_archive(archive, path.name)
    try:
        return CalamineWorkbook.from_path(path)
    except PasswordError:
        raise UserError(f"{path.name} has a password; save a copy without one.") from None


def _sheets(workbook: CalamineWorkbook) -> list[str]:
    """The worksheets, likeliest first: a visible one with usual column names beats a cover sheet."""
    found = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if len(found) == 1:
        return [found[0].name]

    def likeness(sheet: SheetMetadata) -> tuple[bool, bool, bool]:
        head = list(islice(_rows(workbook, sheet.name), grid.HEAD_ROWS))
        place = grid.header_place(head)
        usual = place is not None and grid.usual_names(head[place]) > 0
        return sheet.visible == SheetVisibleEnum.Visible, usual, place is not None

    return [sheet.name for sheet in sorted(found, key=likeness, reverse=True)]


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is not None:
        for row in sheet.iter_rows():
            yield [cell_text(cell) for cell in row]
