"""Import codings made elsewhere, with the items, coders and variables that they need."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from annotator.core import codebook, coders, imported_codings, items
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.transfer.importing import people, undoing, vocabulary
from annotator.transfer.importing.accounting import ITEM_SOURCE
from annotator.transfer.importing.coding_tables import CodingTable
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.plan import ImportPlan, plan_import
from annotator.transfer.importing.receipt import Receipt
from db import coders as stored_coders
from db import coding_imports


def import_codings(study: Study, tables: Sequence[CodingTable], options: CodingOptions) -> list[Receipt]:
    """All tables or none. The plan is made before the study is locked, so that coders wait only for the writing."""
    with study.reading():
        planned_on, plan = _basis(study), plan_import(tables, options, study)
    with undoing.recorded(study, listed([table.receipt.source for table in tables], 3), "codings") as effects:
        if _basis(study) != planned_on:
            plan = plan_import(tables, options, study)
        names = plan.codings[["named", "coder", "role"]].drop_duplicates()
        source = listed([each.source for each in plan.receipts], 3)
        effects.note(items.add_items(study, plan.items.drop(columns=ITEM_SOURCE), source))
        _extend_codebook(study, plan)
        roles = dict(zip(names["coder"], names["role"], strict=True))
        for name, id in coding_imports.idle_coders(study.db).items():
            if name in roles:
                stored_coders.update(study.db, id, role=roles[name])
        for name, rows in plan.codings.groupby("variable", sort=False):
            imported_codings.add_codings(study, codebook.variable(study, name), _stored_form(rows, plan))
        ids = {coder.name: coder.id for coder in coders.every(study)}
        effects.coders = [ids[name] for name in roles]
        for old, new in zip(names["named"], names["coder"], strict=True):
            # An erasure must find every name, also one in a file's name after the coder has been renamed.
            if old != new or old.casefold() in source.casefold():
                effects.renamed.setdefault(str(ids[new]), []).append(old)
        if options.random_sample:
            effects.sampled = list(items.numbers(study, _sampled_ids(plan)).values())
            if not effects.sampled:
                plan.receipts[0].notes.append("Nothing joins the random sample: no person coded these.")
    return plan.receipts


def _basis(study: Study) -> tuple[object, ...]:
    """What a plan rests on. Coders' answers meanwhile leave it valid."""
    return codebook.current(study).version, items.items_fingerprint(study), people.present(study)


def _extend_codebook(study: Study, plan: ImportPlan) -> None:
    book = codebook.current(study)
    variables = {variable.name: variable for variable in (*book.variables, *plan.variables)}
    codebook.save(study, replace(book, variables=tuple(variables.values())))


def _stored_form(rows: pd.DataFrame, plan: ImportPlan) -> pd.DataFrame:
    table = rows.filter(["item_id", "coder", "role", "label", "note", "confidence"])
    if "seconds" in rows:
        seconds = pd.to_numeric(rows["seconds"].str.replace(",", "."), errors="coerce")
        table["seconds"] = seconds.where(seconds.between(0, 1e9))
    if "blind" in rows:
        table["blind"] = ~rows["blind"].str.lower().isin(vocabulary.NO)
    if "draw" in rows:
        table["draw"] = rows["draw"].where(rows["draw"] == "test", "imported")
    if "evidence" in rows:
        table["evidence"] = rows["evidence"].where(
            rows["evidence"].str.fullmatch(r"\d{1,8}-\d{1,8}(;\d{1,8}-\d{1,8})*"), ""
        )
    return table


def _sampled_ids(plan: ImportPlan) -> list[str]:
    """The items that people coded; of an export that marks its sample, only those in it."""
    rows = plan.codings[coders.is_person(plan.codings["role"])]
    if "sampled" in rows and (marked := rows["sampled"].str.lower().isin(vocabulary.YES)).any():
        rows = rows[marked]
    return rows["item_id"].unique().tolist()
