"""Excel and OpenDocument workbooks."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from annotator.common.errors import UserError
from annotator.files import limits, names
from annotator.files.cells import cell_text
from annotator.files.readers import grid, header
from annotator.files.readers.source_file import SourceFile

_EXACT_BELOW = 1e15  # A spreadsheet keeps 15 digits of a number.


def sheets(path: Path) -> list[str]:
    with _open(path) as workbook:
        return list(_headings(workbook))


def alike_sheets(path: Path) -> list[str]:
    """The default sheet and the visible ones that have nearly its columns, as when each coder has a sheet."""
    with _open(path) as workbook:
        found = _headings(workbook)
        first, own = next(iter(found.items()))

        def is_alike(name: str) -> bool:
            shared = len(found[name] & own)
            # Coders add columns of their own, such as notes.
            return shared >= max(min(2, len(own)), min(max(len(found[name]), len(own)) - 1, 3), 1)

        return [
            name
            for name in _worksheets(workbook)
            if name == first or _is_visible(workbook, name) and is_alike(name)
        ]


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    with _open(source.path) as workbook:
        name = (
            source.sheet
            if source.sheet in _worksheets(workbook)
            else source.choose_sheet(list(_headings(workbook)))
        )
        # The library reads no merged cells from OpenDocument.
        yield from grid.frames(_rows(workbook, name, merges=source.path.suffix.lower() != ".ods"), source)


def _open(path: Path) -> CalamineWorkbook:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            limits.check_archive(archive, path.name)
    try:
        return CalamineWorkbook.from_path(path)
    except PasswordError:
        raise UserError(f"{path.name} has a password; save a copy without one.") from None


def _worksheets(workbook: CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _is_visible(workbook: CalamineWorkbook, name: str) -> bool:
    return any(
        sheet.name == name and sheet.visible == SheetVisibleEnum.Visible for sheet in workbook.sheets_metadata
    )


def _headings(workbook: CalamineWorkbook) -> dict[str, set[str]]:
    """Each sheet's column names, likeliest sheet first: a visible one with usual names beats a cover sheet."""
    found = _worksheets(workbook)
    if len(found) == 1:
        return {found[0]: set()}
    headers = {
        name: header.find_header(list(islice(_rows(workbook, name), grid.HEAD_ROWS))) for name in found
    }
    headings = {
        name: set(map(names.key, each.names if each else ())) - {""} for name, each in headers.items()
    }

    def likeness(name: str) -> tuple[bool, int, bool]:
        return (
            _is_visible(workbook, name),
            min(header.usual_names(list(headings[name])), 2),
            headers[name] is not None,
        )

    return {name: headings[name] for name in sorted(found, key=likeness, reverse=True)}


def _rows(workbook: CalamineWorkbook, name: str, merges: bool = False) -> Iterator[list[str]]:
    """A cell that is merged down several rows stands in each of them."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=merges)
    if sheet.start is None:
        return
    continued = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for number in range(top + 1, min(bottom, sheet.total_height) + 1):
            continued[number].append(left - sheet.start[1])
    above: list[str] = []
    for number, cells in enumerate(sheet.iter_rows()):
        row = [cell if type(cell) is str else _cell_text(cell) for cell in cells]
        for place in continued.get(number, ()):
            if 0 <= place < len(above):
                row[place] = above[place]
        yield (above := row)


def _cell_text(cell: Any) -> str:
    """A long number is written as the spreadsheet shows it, since its last digits are not real."""
    if isinstance(cell, int | float) and abs(cell) >= _EXACT_BELOW:
        return f"{cell:.15G}"
    return cell_text(cell)
