"""Reading a codebook from a YAML file or a spreadsheet, and writing one as a file or a document."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook
from annotator.core.codebook import Category, Codebook, Variable, file, printing, spreadsheet
from annotator.core.study import Study
from annotator.files import names, tables

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
WRITTEN = (".docx", ".html", ".yaml", ".yml")


@dataclass(frozen=True)
class ReadCodebook:
    """A draft that has not been saved, with sentences on how its file was read."""

    draft: Codebook
    notes: tuple[str, ...] = ()


def read(study: Study, path: Path, variable: str | None = None, sheet: str | None = None) -> ReadCodebook:
    """`variable` and `sheet` are for a spreadsheet, as in `from_table`."""
    if path.suffix.lower() not in SPREADSHEETS:
        return ReadCodebook(file.from_bytes(path.read_bytes(), path.name))
    stem = re.sub(r"(?i)[\W_]*code[\W_]?book[\W_]*", " ", path.stem).strip()
    found = from_table(study, tables.read_table(path, sheet), variable, stem or "code")
    sheets = tables.sheet_names(path)
    if others := [f"“{name}”" for name in sheets if name != (sheet or sheets[0])]:
        return replace(found, notes=(*found.notes, f"These sheets were not read: {names.listed(others)}."))
    return found


def read_upload(
    study: Study, content: bytes, name: str, variable: str | None = None, sheet: str | None = None
) -> ReadCodebook:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, re.sub(r'[\\/:*?"<>|\x00]', "_", name)[-100:])).write_bytes(content)
        return read(study, path, variable, sheet)


def from_table(
    study: Study, table: pd.DataFrame, variable: str | None, fallback: str = "code"
) -> ReadCodebook:
    """A table of strings with one category a row.

    Unless it has a column of variables, it is for the named `variable`, else for the study's variable that has
    most of its categories, else for a new one called `fallback`. What a table cannot state, such as the
    instructions and when a variable is asked, stays as the study has it.
    """
    book = codebook.current(study)
    draft, notes = spreadsheet.from_table(table)
    variables = []
    for new in draft.variables:
        name = new.name or variable or _likely_name(book, new) or fallback
        old = next((each for each in book.asked if names.key(each.name) == names.key(name)), Variable(name))
        stated: dict[str, Any] = {"kind": new.kind, "level": new.level, "question": new.question}
        variables.append(
            replace(old, categories=_completed(new, old), **{k: v for k, v in stated.items() if v})
        )
    if not any(
        new.name for new in draft.variables
    ):  # One list of categories says nothing about other variables.
        (own,) = variables
        variables = [own if each.id == own.id else each for each in book.variables] + [own] * (not own.id)
    return ReadCodebook(Codebook(book.instructions, tuple(variables)), tuple(notes))


def _completed(new: Variable, old: Variable) -> tuple[Category, ...]:
    """The new categories, with the study's definitions and examples where the table gives none."""
    known = {found.id: category for category in old.categories if (found := new.find(category.name))}
    return tuple(
        replace(
            c, definition=c.definition or known[c.id].definition, examples=c.examples or known[c.id].examples
        )
        if c.id in known
        else c
        for c in new.categories
    )


def _likely_name(book: Codebook, new: Variable) -> str | None:
    shared = {
        old.name: sum(bool(new.find(name)) for name in old.names) / len(old.names) for old in book.categorical
    }
    return next(
        (name for name in sorted(shared, key=shared.__getitem__, reverse=True) if shared[name] > 0.5), None
    )


def check_extension(extension: str) -> None:
    if extension.lower() not in WRITTEN:
        raise UserError(f"A codebook is saved under a name that ends in one of: {', '.join(WRITTEN)}.")


def written(book: Codebook, title: str, extension: str) -> bytes:
    """The codebook as a Word file, a page to print, or the YAML file that loads again."""
    extension = extension.lower()
    if extension == ".docx":
        return printing.to_word(book, title)
    return (printing.to_html(book, title) if extension == ".html" else file.to_text(book)).encode()
