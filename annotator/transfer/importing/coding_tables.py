"""The tables of an import of codings: one for each file or sheet."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from annotator.files import tables
from annotator.files.readers.source_file import Scale
from annotator.transfer.importing import tools
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.headings import StudyNames
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.layouts.proposal import propose_layout
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.sheets import sheets_to_read, table_name
from annotator.transfer.importing.tools.tool_export import ToolExport

SHEET_COLUMN = "sheet"


@dataclass(frozen=True, eq=False)
class CodingTable:
    """A table as it was read. `receipt` has what reading found, and each import starts from a copy of it."""

    path: Path
    cells: pd.DataFrame
    receipt: Receipt
    coder: str  # whose answers these are if neither the table nor the user says
    alone: bool = True  # the only table of its import


@dataclass(frozen=True, eq=False)
class ArrangedTable:
    """A plain table with the job of each column."""

    cells: pd.DataFrame
    layout: Layout
    receipt: Receipt
    coder: str
    rows: pd.Index  # the file's rows of data
    exact: bool = False  # written by Intercoder, so that no spelling needs mending
    tool: str = ""
    scales: Mapping[str, Scale] = field(default_factory=dict)
    skipped: Mapping[int, str] = field(default_factory=dict)
    file_columns: tuple[str, ...] = ()  # before a tool's file was converted
    alone: bool = True  # the only table of its import


def read_tables(
    paths: Sequence[Path],
    sheet: str | None = None,
    encoding: str | None = None,
    header_rows: int | None = None,
) -> list[CodingTable]:
    found = []
    for path, (label, coder) in zip(paths, _labels(paths), strict=True):
        sheets, notes = sheets_to_read(path, sheet)
        # A sheet beside others like it is one coder's, unless it is called Wave 2 or Tone.
        siblings = tables.alike_sheets(path) if sheets != [None] else []
        for name in sheets:
            receipt = Receipt(
                table_name(path, name).replace(path.name, label, 1), notes=notes * (name == sheets[0])
            )
            reading = {"encoding": encoding, "header_rows": header_rows, "notes": receipt.table}
            cells = tables.read_table(path, name, on_bad_row=receipt.leave_out, **reading)
            own = name if name in siblings and len(siblings) > 1 and _could_be_coder(name) else None
            if len(sheets) > 1 and SHEET_COLUMN not in cells:
                cells = cells.assign(**{SHEET_COLUMN: name})
            found.append(CodingTable(path, cells, receipt, own or coder))
    return [replace(table, alone=len(found) == 1) for table in found]


def clues(table: CodingTable, options: CodingOptions, known: StudyNames) -> tuple[Clues, ToolExport | None]:
    """The clues to the table's layout, and what another tool's file was converted to."""
    name, export = table.receipt.source, tools.recognise(table.cells, options)
    if export is None:
        one_coder = bool(options.coder) or not table.alone and headings.is_person(table.coder, known)
        return Clues(name, table.cells, options, known, table.receipt.table.headless, None, one_coder), None
    # A tool's converter has taken the choice of the file's own columns, where its table no longer has them.
    left = tuple(each for each in options.column if each in export.codings or each not in table.cells)
    return Clues(name, export.codings, replace(options, column=left), known, declared=export.layout), export


def arrange(table: CodingTable, options: CodingOptions, known: StudyNames) -> ArrangedTable:
    """Raises AmbiguousFile where the names and structure of the table leave doubt."""
    found, export = clues(table, options, known)
    layout, old = propose_layout(found), table.receipt
    receipt = replace(old, left_out=[*old.left_out], notes=[*old.notes], columns={})
    plain = ArrangedTable(
        cells=_filled_down(found.table, layout, receipt),
        layout=layout,
        receipt=receipt,
        coder=options.coder or table.coder,
        rows=table.cells.index,
        scales=old.table.scales,
        alone=table.alone,
    )
    if export is None:
        return replace(plain, exact=found.is_own_export)
    receipt.notes.insert(0, f"This file is from {export.tool}.")
    by_folder = export.coder_is_folder and not options.coder
    return replace(
        plain,
        layout=replace(layout, left_out=(*layout.left_out, *export.left_out)),
        coder=table.path.resolve().parent.name if by_folder else plain.coder,
        tool=export.tool,
        scales={**plain.scales, **export.scales},
        skipped=export.skipped,
        file_columns=tuple(table.cells.columns),
    )


def _could_be_coder(sheet: str) -> bool:
    about = headings.FACT.search(sheet) or headings.is_variable(sheet, StudyNames())
    return not about and not re.fullmatch(r"(?i)(sheet|tabelle|feuil|hoja|blad|part|teil)?\W*\d+", sheet)


def _labels(paths: Sequence[Path]) -> list[tuple[str, str]]:
    """Each file's name and its coder's. Files of one name are told apart by their folders."""
    labels = []
    for path in paths:
        twins = {other.resolve() for other in paths if other.name == path.name}
        folder = path.resolve().parent.relative_to(os.path.commonpath(twins)).parts if len(twins) > 1 else ()
        labels.append(("/".join([*folder, path.name]), folder[0] if folder else path.stem))
    coders = [coder for _, coder in labels]
    clash = {
        coder
        for (label, coder), path in zip(labels, paths, strict=True)
        if label != path.name and coders.count(coder) > 1
    }
    return [
        (label, label.rpartition("/")[0] if coder in clash and "/" in label else coder)
        for label, coder in labels
    ]


def _filled_down(cells: pd.DataFrame, layout: Layout, receipt: Receipt) -> pd.DataFrame:
    """Merged cells come out in a CSV as an item or coder that is named only on its first row."""
    item = layout.id or layout.text
    if not (item and layout.coder and len(cells)):
        return cells
    key = [name for name in (item, layout.coder, layout.variable) if name]
    for name in (item, layout.coder):
        gaps = cells[name] == ""
        if name == layout.id and layout.text:
            gaps &= cells[layout.text] == ""
        if gaps.mean() >= 1 / 3 and not gaps.iloc[0]:
            filled = cells.assign(**{name: cells[name].mask(gaps).ffill()})
            if not filled.duplicated(key).any():
                receipt.notes.append(f"An empty cell in “{name}” was read as the one above it.")
                cells = filled
    return cells
