"""Which sheets of a file are read, and the note on those that are not."""

from pathlib import Path

from annotator.files import names, tables
from annotator.transfer.importing.layouts import headings


def sheets_to_read(path: Path, chosen: str | None) -> tuple[list[str | None], list[str]]:
    """The chosen sheet, or all that have the columns of the likeliest; None for a file that has no sheets.

    A sheet called Final or Consensus repeats the others' items, and is read only if it is chosen.
    """
    every = tables.sheet_names(path)
    if len(every) < 2:
        return [chosen], []
    if chosen:
        read = [next((name for name in every if names.key(name) == names.key(chosen)), chosen)]
    else:
        alike = tables.alike_sheets(path)
        read = [name for name in alike if not headings.SUMMARY.search(name)] or alike[:1]
    others = [name for name in every if name not in read]
    return [*read], [f"Sheets left out: {names.listed(others)}."] * bool(others)


def table_name(path: Path, sheet: str | None) -> str:
    return f"{path.name}, sheet {sheet}" if sheet else path.name
