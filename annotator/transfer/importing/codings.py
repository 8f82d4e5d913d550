"""Import codings made elsewhere, with the items, coders and variables that they need."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import codebook, codings, items
from annotator.core.codebook import Codebook, Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.coders import is_person
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.transfer.importing import undoing, vocabulary
from annotator.transfer.importing.answers import find_variable
from annotator.transfer.importing.coding_file import CodingFile
from annotator.transfer.importing.conflicts import explain
from annotator.transfer.importing.prepared import Choices, Prepared, prepare
from annotator.transfer.importing.receipt import Receipt
from db import coders, coding_imports


def import_codings(study: Study, files: Sequence[tuple[CodingFile, Choices]]) -> list[Receipt]:
    """All files or none. Those declared a random sample are one sample together."""
    with undoing.recorded(study, listed([file.name for file, _ in files], 3)) as effects:
        settled = codebook.current(study)
        receipts = []
        for file, choices in files:
            prepared = prepare(file, choices, study)
            _add_items(study, prepared)
            _extend_codebook(study, prepared, Codebook() if choices.add_categories else settled)
            _add_codings(study, prepared, file.own_export)
            receipts.append(prepared.receipt)
            ids_by_name = {name: id for id, name in coding_imports.coder_names(study.db).items()}
            for old, new in choices.coders.items():
                if new.strip() in ids_by_name:
                    effects.renamed.setdefault(str(ids_by_name[new.strip()]), []).append(old)
            if choices.random_sample:
                effects.sampled += items.numbers(study, ids := _sampled_ids(prepared, file)).values()
                if not ids:
                    prepared.receipt.notes.append("Nothing joins the random sample: no person coded these.")
    return receipts


def _add_items(study: Study, prepared: Prepared) -> None:
    receipt = prepared.receipt
    try:
        source = undoing.without_coder_names(receipt.source, prepared.codings["coder"].unique())
        added = items.add_items(study, prepared.items, source)
    except items.IdConflict as conflict:
        raise explain(conflict.id, receipt.source, [prepared.items]) from None
    receipt.items_added, receipt.items_completed = added.added, added.completed


def _add_codings(study: Study, prepared: Prepared, own_export: bool) -> None:
    receipt = prepared.receipt
    roles = prepared.codings.groupby("coder")["role"].first()
    for coder, id in coding_imports.idle_coders(study.db).items():
        if coder in roles:
            coders.update(study.db, id, role=roles[coder])
    for name, rows in prepared.codings.groupby("variable", sort=False):
        variable = codebook.variable(study, name)
        added = codings.add_codings(study, variable, _stored_form(rows, variable, own_export))
        receipt.codings_added += added.added
        receipt.codings_changed += added.changed
        receipt.codings_already_there += added.already_there
        receipt.notes.append(
            f"Variable {variable.name} ({variable.kind}): {counted(len(rows), 'coding')} of "
            f"{counted(rows['item_id'].nunique(), 'item')}; categories: {listed(variable.names)}."
        )
    receipt.coders = prepared.codings["coder"].nunique()


def _extend_codebook(study: Study, prepared: Prepared, settled: Codebook) -> None:
    """Add what the codings need, except to the variables of `settled`: there a new name may be a slip."""
    book = codebook.current(study)
    variables = {variable.name: variable for variable in book.variables}
    for needed in prepared.variables:
        stored = find_variable(book, needed.name)
        if stored and stored != needed and find_variable(settled, needed.name):
            raise _mismatch(stored, needed, prepared)
        variables[needed.name] = needed
    codebook.save(study, replace(book, variables=tuple(variables.values())))


def _mismatch(stored: Variable, needed: Variable, prepared: Prepared) -> UserError:
    known = {normalised_name(category.name) for category in stored.categories}
    where = f"in {prepared.receipt.source}"
    for row, label in prepared.codings.loc[
        (prepared.codings["variable"] == needed.name).to_numpy(), "label"
    ].items():
        if len(label) > 1 and not stored.multi:
            return UserError(
                f"Row {row} {where} has several categories, but {stored.name} takes one; "
                "make it multi-label in the codebook."
            )
        if any(normalised_name(name) not in known for name in label):
            where = f"in row {row} {where}"
            break
    new = [category.name for category in needed.categories[len(stored.categories) :]]
    return UserError(
        f"{stored.name} has no category {listed(new)} (first {where}); map it to one of "
        f"{listed(stored.names)}, or let the import add categories.",
        "add_categories",
    )


def _stored_form(rows: pd.DataFrame, variable: Variable, own_export: bool) -> pd.DataFrame:
    rows = rows.reset_index(drop=True)
    seconds = pd.to_numeric(rows["seconds"], errors="coerce")
    return pd.DataFrame(
        {
            **{name: rows[name] for name in ("item_id", "coder", "role", "note")},
            "label": rows["label"] if variable.multi else rows["label"].str[0],
            "seconds": seconds.astype(object).where(seconds.between(0, 1e9), None),
            "blind": ~rows["blind"].str.lower().isin(vocabulary.NO),
            "draw": rows["draw"].where((rows["draw"] == "test") & own_export, "imported"),
        }
    )


def _sampled_ids(prepared: Prepared, file: CodingFile) -> list[str]:
    """The items that people coded; of an export that marks its sample, only those in it."""
    rows = prepared.codings[is_person(prepared.codings["role"]).to_numpy()]
    marked = rows["sampled"].str.lower().isin(vocabulary.YES).to_numpy()
    return (rows[marked] if file.own_export and marked.any() else rows)["item_id"].unique().tolist()
