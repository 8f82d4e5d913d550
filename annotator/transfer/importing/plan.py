"""Everything that an import of codings will store, worked out and checked before anything is written.

The preview shows this plan and the import stores it, so the one cannot promise what the other refuses.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import codebook, imported_codings, items
from annotator.core.codebook import Codebook, Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.files.readers.source_file import Scale
from annotator.transfer.importing import answers, coded_items, columns, people, repeats, variables, vocabulary
from annotator.transfer.importing.accounting import (
    COMBINED,
    ITEM_SOURCE,
    DroppedCells,
    account_for_columns,
    account_for_rows,
)
from annotator.transfer.importing.cells import long_cells
from annotator.transfer.importing.coding_tables import ArrangedTable, CodingTable, arrange
from annotator.transfer.importing.layouts.headings import StudyNames
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.plan_checks import (
    check_categories,
    check_files_name_coders,
    codebook_additions,
)
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.ticks import NO_TICK


@dataclass(frozen=True, eq=False)
class ImportPlan:
    """`codings` has source, row, item_id, named, coder, role, variable, cell, label, state and the file's details.

    `source` is a place in `receipts`, and `state` says whether the coding is new, changed or the same.
    """

    codings: pd.DataFrame
    items: pd.DataFrame
    variables: tuple[Variable, ...]  # as they must be to hold the codings
    receipts: list[Receipt]
    additions: list[str]  # what the codebook's own variables gain
    no_answers: Counter[str]  # the marks that were read as no answer
    has_roles: bool  # the files give their coders' roles


def study_names(study: Study | None) -> StudyNames:
    return StudyNames(codebook.current(study), frozenset(people.present(study))) if study else StudyNames()


def plan_import(read: Sequence[CodingTable], options: CodingOptions, study: Study | None) -> ImportPlan:
    """Raises AmbiguousFile where the user must choose a reading, and UserError for whatever the import would refuse."""
    known, drop = study_names(study), DroppedCells()
    tables = [arrange(table, options, known) for table in read]
    if not any(table.layout.answers and len(table.cells) for table in tables):
        raise UserError(
            f"{read[0].receipt.source} has no column that looks like labels (it has {listed(list(tables[0].cells))}); "
            "import it as items, or name the columns with the labels.",
            "column",
        )
    cells, held, scales = _gathered(tables, known, drop, study)
    sources, exact = [table.receipt.source for table in tables], all(table.exact for table in tables)
    cells, held = _of_known_items(cells, held, sources, drop, study)
    has_roles = "role" in cells
    cells = people.with_coders(cells, sources, exact, options, study)
    cells, scales = _with_variables(cells, scales, tables, options, known.book, drop)
    spelling = variables.Spelling(tables[0].layout.separator, exact, all(map(_is_full_grid, tables)))
    needed, parts, no_answers = [], [], Counter[str]()
    for name, rows in cells.groupby("variable", sort=False):
        stored = answers.find_variable(known.book, name)
        found = variables.read_variable(
            name, rows["cell"], stored, scales.get(name, Scale(())), spelling, options
        )
        no_answers.update(rows.loc[found.labels.isna(), "cell"].str.strip().value_counts().to_dict())
        rows = drop(rows.assign(label=found.labels), found.labels.isna(), "has a label that means no answer")
        variable, rows = _once_each(found.variable, rows, tables, options, drop)
        if len(rows):
            needed.append(options.order and variables.in_given_order(variable, options.order) or variable)
            parts.append(
                rows.assign(variable=variable.name, state=imported_codings.states(study, stored, rows))
            )
    if not parts:
        raise UserError(
            f"{sources[0]} holds no codings in {listed(tables[0].layout.answers)}; choose other columns.",
            "column",
        )
    variables.check_order_was_used(needed, options.order)
    check_categories(needed)
    codings = _with_confidences(pd.concat(parts), tables[0].receipt)
    check_files_name_coders(codings, read, tables, options)
    additions = codebook_additions(needed, codings, sources, known.book, options)
    account_for_rows(tables, codings, held, drop, needed, study)
    tables[0].receipt.notes += people.machines_taken_for_people(codings)
    if no_answers:
        tables[0].receipt.notes.append(
            f"{listed(sorted(no_answers))} was read as no answer, in {counted(no_answers.total(), 'cell')}."
        )
    return ImportPlan(
        codings, held, tuple(needed), [table.receipt for table in tables], additions, no_answers, has_roles
    )


def _gathered(
    tables: list[ArrangedTable], known: StudyNames, drop: DroppedCells, study: Study | None
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Scale]]:
    """All tables' cells, items and scales."""
    cells, held, scales = [], [], dict[str, Scale]()
    for source, table in enumerate(tables):
        layout, receipt = table.layout, table.receipt
        if not layout.answers or table.cells.empty:
            receipt.notes.append("It has no column of answers, so nothing was taken from it.")
            continue
        ids = coded_items.row_ids(table, study)
        held.append(coded_items.item_rows(table, ids).assign(**{ITEM_SOURCE: source}))
        account_for_columns(table)
        rows, declared = long_cells(table, ids, known)
        rows = rows.assign(source=source)
        for reason in dict.fromkeys(table.skipped.values()):
            rows = drop(
                rows, rows["row"].isin([row for row, why in table.skipped.items() if why == reason]), reason
            )
        cells.append(rows)
        scales = declared | scales
    every = pd.concat(cells, ignore_index=True).fillna("") if len(cells) > 1 else cells[0]
    every = drop(every, every["cell"] == NO_TICK, NO_TICK)
    every = drop(every, columns.blank(every["item_id"]), "names no item")
    every = drop(every, columns.blank(every["coder"]), "names no coder")
    return every, coded_items.distinct_items(pd.concat(held).fillna("")), scales


def _of_known_items(
    cells: pd.DataFrame, held: pd.DataFrame, sources: list[str], drop: DroppedCells, study: Study | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Ids without texts become items, unless the study has texts: there they are mistakes."""
    known = set(items.numbers(study, held["id"].tolist()) if study else ())
    textless = (held["text"] == "").to_numpy()
    if study and items.any_text(study):
        unknown = ~vocabulary.each(cells["item_id"], known.union(held["id"][~textless]).__contains__, bool)
        if len(cells) and unknown.all():
            raise UserError(
                f"The study has none of the items in {listed(sources, 3)}, such as {cells['item_id'].iloc[0]}; "
                "import the items first, or choose another id column.",
                "id",
            )
        cells = drop(cells, unknown, "is about an item that the study lacks")
        return cells, coded_items.with_stored_texts(held[~textless], study)
    coded = set(cells["item_id"].unique().tolist()) - known
    return cells, held[~textless | vocabulary.each(held["id"], coded.__contains__, bool).to_numpy()]


def _with_variables(
    cells: pd.DataFrame,
    scales: dict[str, Scale],
    tables: list[ArrangedTable],
    options: CodingOptions,
    book: Codebook,
    drop: DroppedCells,
) -> tuple[pd.DataFrame, dict[str, Scale]]:
    """The cells and the scales under the variables' names in the study."""
    by_column = [source for source, table in enumerate(tables) if table.layout.variable]
    cells = drop(
        cells, cells["source"].isin(by_column) & columns.blank(cells["variable"]), "names no variable"
    )
    counts = cells["variable"].value_counts(sort=False).to_dict()
    spelled = answers.spellings({name.strip(): count for name, count in counts.items()})
    names = {name: spelled[name.strip()] for name in counts}
    if options.variable and len(set(names.values())) > 1:
        others = [name for name in names if normalised_name(name) != normalised_name(options.variable)]
        if len(others) == len(names):
            raise UserError(
                f"{tables[0].receipt.source} has no variable {options.variable}; it has {listed(others)}.",
                "variable",
            )
        cells = drop(cells, cells["variable"].isin(others), "is of another variable")
    if options.variable:
        names = dict.fromkeys(cells["variable"].unique(), options.variable)
    elif "" in names:
        names[""] = answers.default_variable(
            book, cells.loc[cells["variable"] == "", "cell"], options.separator or tables[0].layout.separator
        )
    renamed = {new: scales[old] for old, new in names.items() if old in scales}
    return cells.assign(variable=vocabulary.each(cells["variable"], names.get)), renamed


def _is_full_grid(table: ArrangedTable) -> bool:
    return table.layout.shape != "long" and bool(
        (table.cells[list(table.layout.answers)] != "").all(axis=None)
    )


def _once_each(
    variable: Variable,
    rows: pd.DataFrame,
    tables: list[ArrangedTable],
    options: CodingOptions,
    drop: DroppedCells,
) -> tuple[Variable, pd.DataFrame]:
    """One coding for each coder and item."""
    earlier = rows.duplicated(repeats.WHO, keep="last")
    if earlier.any() and repeats.combines(rows, variable.multi, tables, options) and variable.categorical:
        rows = rows.assign(label=repeats.combined(rows))
        drop(rows, earlier, COMBINED)
        return replace(variable, kind="multi-label"), rows[~earlier]
    return variable, drop(rows, earlier, "is answered again by that coder in a later row")


def _with_confidences(codings: pd.DataFrame, receipt: Receipt) -> pd.DataFrame:
    """Confidence as a probability. Words, and ratings on some other scale, are kept in the note."""
    if "confidence" not in codings:
        return codings
    given = codings["confidence"].str.strip()
    numbers = pd.to_numeric(given.str.rstrip("% ").str.replace(",", "."), errors="coerce")
    numbers = numbers / (100 if numbers.max() > 10 or given.str.endswith("%").any() else 1)
    missing = given.isin([*vocabulary.MISSING_NUMBER, ""])
    if (numbers.between(0, 1) | missing).all():
        return codings.assign(confidence=numbers)
    receipt.notes.append("The confidences are no probabilities, so they are kept in the codings' notes.")
    notes = (codings.get("note", "") + (" (confidence: " + given + ")").mask(missing, "")).str.strip()
    return codings.drop(columns="confidence").assign(note=notes)
