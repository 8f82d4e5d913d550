"""A file's codings as they will be stored: what the preview shows and the import writes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook, coders, items
from annotator.core.codebook import Codebook, Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.study import Study
from annotator.files import names
from annotator.transfer.importing import answers, coded_items, columns, unnamed, vocabulary
from annotator.transfer.importing.cells import long_cells
from annotator.transfer.importing.coding_file import CodingFile
from annotator.transfer.importing.receipt import Receipt
from db import coding_imports


@dataclass(frozen=True)
class Choices:
    """The user's mapping of a file to the study. A category renamed to "" is no coding."""

    variable: str | None = None
    coder: str | None = None  # of a file that names none; by default, the file's name
    role: str = "crowd"  # of coders for whom the file names none
    coders: Mapping[str, str] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    categories: Mapping[str, str] = field(default_factory=dict)
    add_categories: bool = False
    random_sample: bool = False


@dataclass(frozen=True)
class Prepared:
    """`codings` has item_id, coder, role, variable, label (a tuple of names) and the file's details."""

    codings: pd.DataFrame
    items: pd.DataFrame
    variables: tuple[Variable, ...]  # as they must be to hold the codings
    receipt: Receipt
    no_answers: Counter[str]  # marks such as NA that were read as no answer


def prepare(file: CodingFile, choices: Choices, study: Study | None) -> Prepared:
    layout, table = file.layout, file.table
    if not layout.answers or table.empty:
        raise UserError(
            f"{file.name} has no column that looks like labels; import it as items, or name the columns "
            f"with the labels (it has {names.listed(list(table.columns))}).",
            "column",
        )
    if layout.doubt:
        raise UserError(
            f"{file.name} seems to have its answers in {names.listed(layout.answers)}, but it is unclear "
            f"{layout.doubt}; name each column of answers, or say what they are.",
            "shape",
        )
    receipt = Receipt(file.name, left_out=list(file.unreadable))
    receipt.notes.append(f"A file from {file.tool}. " * bool(file.tool) + layout.describe())
    if layout.shape == "wide" and (others := layout.unused(table.columns)):
        receipt.notes[0] += f" Not read as coders: {names.listed(others)}."
    if layout.shape == "wide" and not file.own_export and _may_be_categories(table, layout.answers):
        receipt.notes[0] += " If these are categories, not coders, choose the shape “indicators”."
    book = codebook.current(study) if study else Codebook()
    ids = coded_items.row_ids(file, study)
    cells = long_cells(table, layout, choices.coder or Path(file.name).stem, receipt)
    cells["item_id"] = cells["column"] if layout.shape == "by-coder" else ids.array[cells["place"].to_numpy()]
    cells = _usable(cells, file, receipt)
    held = coded_items.item_rows(table, layout, ids)
    cells, held = _of_known_items(cells, held, file, study, receipt)
    cells = _with_variables(_with_coders(cells, file, choices, study), file, choices, book, receipt)
    variables, parts, no_answers = [], [], Counter[str]()
    for name, rows in cells.groupby("variable", sort=False):
        marks = _missing_marks(rows, file, answers.find_variable(book, name), choices, receipt)
        no_answers.update(cell for cell in rows["cell"].str.strip().tolist() if cell in marks)
        mapped = replace(choices, categories=marks | dict(choices.categories))
        variable, rows = _labelled(name, rows, file, mapped, book, receipt)
        if len(rows):
            variables.append(variable)
            parts.append(rows)
    if not parts:
        raise UserError(
            f"{file.name} holds no codings in {names.listed(layout.answers)}; choose other columns."
        )
    return Prepared(pd.concat(parts), held, tuple(variables), receipt, no_answers)


def _may_be_categories(table: pd.DataFrame, heads: tuple[str, ...]) -> bool:
    return not unnamed.names_coders(heads) and all(vocabulary.is_indicator(table[name]) for name in heads)


def _usable(cells: pd.DataFrame, file: CodingFile, receipt: Receipt) -> pd.DataFrame:
    unanswered = ~pd.Series(range(len(file.table))).isin(cells["place"])
    reported = file.table.index.isin([row for row, _ in receipt.left_out])
    receipt.without(file.table, unanswered & ~reported, "has no label")
    if file.skipped is not None:
        for reason in filter(None, file.skipped.unique()):
            cells = receipt.without(cells, file.skipped.iloc[cells["place"]] == reason, reason)
    cells = receipt.without(cells, columns.blank(cells["item_id"]), "names no item")
    return receipt.without(cells, columns.blank(cells["coder"]), "names no coder")


def _of_known_items(
    cells: pd.DataFrame, held: pd.DataFrame, file: CodingFile, study: Study | None, receipt: Receipt
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Ids without texts become items, unless the study has texts: there they are mistakes."""
    known = items.numbers(study, held["id"].tolist()) if study else {}
    textless = held["text"] == ""
    if study and items.any_text(study):
        unknown = ~cells["item_id"].isin([*known, *held["id"][~textless]])
        if len(cells) and unknown.all():
            raise UserError(
                f"The study has none of the items in {file.name}, such as {cells['item_id'].iloc[0]}; "
                "import the items first, or choose another id column."
            )
        cells = receipt.without(cells, unknown, "is about an item that the study lacks")
        return cells, coded_items.with_stored_texts(held[~textless.to_numpy()], study)
    wanted = ~textless | (~held["id"].isin(known) & held["id"].isin(cells["item_id"]))
    return cells, held[wanted.to_numpy()]


def _with_coders(
    cells: pd.DataFrame, file: CodingFile, choices: Choices, study: Study | None
) -> pd.DataFrame:
    """Coders under their names in the study. One who is there already keeps their role."""
    idle = coding_imports.idle_coders(study.db) if study else {}
    present = (
        {coder.name: coder.role for coder in coders.every(study) if coder.name not in idle} if study else {}
    )
    found = cells["coder"].str.strip()
    if not file.own_export:
        found = found.map({name: vocabulary.plain(name) for name in found.unique()})
        found = found.map(answers.spellings(found.tolist(), present))
    for name in [*choices.coders, *choices.roles]:
        if name not in found.array:
            raise UserError(f"{file.name} has no coder {name}; it has {names.listed(list(found.unique()))}.")
    given = cells["role"].str.strip().str.lower()
    if (unknown := ~given.isin([*coders.ROLES, ""])).any():
        raise UserError(
            f"Row {cells.index[unknown][0]} of {file.name} has the role “{given[unknown].iloc[0]}”; "
            f"use one of {', '.join(coders.ROLES)}."
        )
    roles = given[given != ""].groupby(found[given != ""].to_numpy()).first().to_dict() | dict(choices.roles)
    renamed = {name: choices.coders.get(name, name).strip() or name for name in found.unique()}
    for name, new in renamed.items():
        wanted = roles.get(name, present.get(new, "") if coders.is_person(choices.role) else choices.role)
        if new in present and coders.is_person(wanted) != coders.is_person(present[new]):
            raise UserError(
                f"{new} has the role {present[new]} in the study, not {wanted}; "
                "give a model's labels and a person's different names."
            )
    roles = {name: present.get(new, roles.get(name, choices.role)) for name, new in renamed.items()}
    return cells.assign(coder=found.map(renamed), role=found.map(roles))


def _with_variables(
    cells: pd.DataFrame, file: CodingFile, choices: Choices, book: Codebook, receipt: Receipt
) -> pd.DataFrame:
    named = cells["variable"].str.strip()
    if (named != "").any():
        cells = cells.assign(variable=named.map(answers.spellings(named.tolist())))
        cells = receipt.without(cells, named == "", "names no variable")
        if choices.variable is None:
            return cells
        if cells["variable"].nunique() > 1:
            other = cells["variable"].map(normalised_name) != normalised_name(choices.variable)
            if other.all():
                raise UserError(
                    f"{file.name} has no variable {choices.variable}; it has {names.listed(list(named.unique()))}."
                )
            cells = receipt.without(cells, other, "is of another variable")
    column = file.layout.answers[0]
    titled = file.layout.shape == "long" and (
        names.key(column) not in names.LABEL or answers.find_variable(book, column)
    )
    if choices.variable or titled:
        return cells.assign(variable=choices.variable or column)
    return cells.assign(variable=answers.default_variable(book, cells["cell"], file.layout.separator))


def _labelled(
    name: str, rows: pd.DataFrame, file: CodingFile, choices: Choices, book: Codebook, receipt: Receipt
) -> tuple[Variable, pd.DataFrame]:
    """One variable's codings, one for each coder and item, and the variable that can hold them."""
    stored = answers.find_variable(book, name)
    declared = file.own_export and (rows["kind"] == "multi-label").all()
    separator = None if file.own_export and not declared else file.layout.separator
    rows = rows.assign(label=answers.read_labels(rows["cell"], stored, separator, choices.categories).array)
    rows = receipt.without(rows, rows["label"].isna(), "has a label that means no answer")
    ticks = file.layout.answers if file.layout.shape == "indicators" else ()
    unused = [new for old in ticks if (new := choices.categories.get(old, old))]
    none_ticked = bool(ticks) and (rows["label"].map(len) == 0).any()
    variable = stored or Variable(name, "multi-label" if declared or none_ticked else "nominal")
    needed = answers.extended(variable, rows["label"], unused)
    if not needed.multi:
        rows = receipt.without(rows, rows["label"].map(len) == 0, "has no label")
    who = ["item_id", "coder"]
    if stored and stored.multi and (rows["label"].map(len) == 1).all() and rows.duplicated(who).any():
        # A row for each category that applies.
        rows = rows.assign(
            label=rows.groupby(who)["label"].transform(lambda part: [sum(part, ())] * len(part)).array
        )
        return needed, rows.drop_duplicates(who).assign(variable=needed.name)
    rows = receipt.without(
        rows, rows.duplicated(who, keep="last"), "is answered again by that coder in a later row"
    )
    return needed, rows.assign(variable=needed.name)


def _missing_marks(
    rows: pd.DataFrame, file: CodingFile, stored: Variable | None, choices: Choices, receipt: Receipt
) -> dict[str, str]:
    """NA is a missing value among numbers and in a grid that has no empty cell; elsewhere it is a word."""
    settled = {normalised_name(name) for name in (*(stored.names if stored else ()), *choices.categories)}
    used = set(rows["cell"].str.strip().unique())
    numeric = used - vocabulary.MISSING_NUMBER and answers.all_numbers(used - vocabulary.MISSING_NUMBER)
    possible = vocabulary.MISSING_NUMBER if numeric else vocabulary.MISSING
    marks = sorted(mark for mark in used & possible if normalised_name(mark) not in settled)
    if not marks or file.own_export:
        return {}
    full_grid = file.layout.shape != "long" and (file.table[list(file.layout.answers)] != "").all(axis=None)
    missing = stored is not None or full_grid or numeric or used <= possible
    receipt.notes.append(
        f"{', '.join(marks)} was read as {'no answer' if missing else 'a category'}; map it if that is wrong."
    )
    return dict.fromkeys(marks, "") if missing else {}
