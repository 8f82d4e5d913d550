"""Taking items and cells out of a study when their import is undone, and putting them back."""

import json
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.core import items
from annotator.core.study import Study
from db import items as stored_items
from db import sample
from db import undone_items as stored

Runs = list[list[int]]
"""Items as the first and the last of each unbroken run."""


def runs(numbers: Collection[int] | np.ndarray) -> Runs:
    ordered = np.unique(np.asarray(list(numbers), dtype=int))
    breaks = np.flatnonzero(np.diff(ordered) > 1)
    return (
        np.column_stack([ordered[[0, *breaks + 1]], ordered[[*breaks, -1]]]).tolist() if len(ordered) else []
    )


def in_runs(spans: Runs) -> np.ndarray:
    return np.concatenate([np.arange(0), *(np.arange(first, last + 1) for first, last in spans)])


def take_out(study: Study, numbers: Sequence[int]) -> None:
    """Remove items from the study, keeping them and their history aside."""
    db = study.db
    stored.take_out(db, numbers)
    for id, source, created, first, last in stored_items.spans(db):
        left = np.setdiff1d(np.arange(first, last + 1), numbers)
        if len(left) <= last - first:
            stored_items.replace_span(db, id, source, created, runs(left))
    if not items.count(study):
        stored_items.forget_strata(db)


def put_back(study: Study, numbers: Sequence[int]) -> None:
    """Return those of the items that are out. One that was imported again meanwhile gets the old one's history."""
    db = study.db
    rows = pd.DataFrame(
        stored.rows(db, numbers), columns=["item", "id", "lot", "cells", "text", "source", "created"]
    )
    known = stored_items.by_keys(db, rows["id"].tolist())
    for id, text in zip(rows["id"], rows["text"], strict=True):
        if id in known and text and known[id][1] not in ("", text):
            raise UserError(
                f"The id {id} now belongs to another text. Undo the import that brought that text first."
            )
    new = rows[~rows["id"].isin(known)]
    cells = [json.loads(each) for each in new["cells"]]
    for name in dict.fromkeys(name for each in cells for name, value in each.items() if value):
        if name not in items.columns(study):
            stored_items.add_column(db, name)
    names = items.columns(study)
    fields = [json.dumps([each.get(name, "") for name in names], ensure_ascii=False) for each in cells]
    stored_items.insert(
        db, zip(new["item"].tolist(), new["id"], new["lot"].tolist(), fields, new["text"], strict=True)
    )
    for (source, created), own in new.groupby(["source", "created"]):
        stored_items.replace_span(db, None, source, created, runs(own["item"]))
    stored.put_back(
        db,
        {
            item: known[id][0] if id in known else item
            for item, id in zip(rows["item"].tolist(), rows["id"], strict=True)
        },
    )
    sample.add(db, stored_items.among(db, new["item"].tolist(), sample.DRAWN))


def empty_cells(study: Study, import_id: int, keep_texts: Collection[int]) -> None:
    """Empty what an import filled in, but for these items' texts and the columns that the sample rests on."""
    filled = {item: names for item, names, _ in stored.filled(study.db, import_id)}
    if not filled:
        return
    table, values = items.table(study, filled), {}
    fixed = {items.columns(study)[place] for place in items.stratifying(study)}
    records = table.to_dict("index")
    for item, record in records.items():
        values[item] = [record.get(name, "") for name in filled[item]]
        kept = fixed | ({"text"} if item in keep_texts else set())
        record.update({name: "" for name in filled[item] if name in record and name not in kept})
    stored.keep_values(study.db, import_id, values)
    rows = [
        (record["text"], json.dumps(list(record.values())[2:], ensure_ascii=False), item)
        for item, record in records.items()
    ]
    stored_items.fill(study.db, rows)
    items.note_change(study, ("emptied", import_id))


def refill_cells(study: Study, import_id: int) -> None:
    cells = {
        item: dict(zip(names, values, strict=True))
        for item, names, values in stored.filled(study.db, import_id)
        if values
    }
    if cells:
        ids = items.table(study, cells)[["id"]]
        given = pd.DataFrame(
            [{"text": "", **cells[item]} for item in ids.index], index=ids.index, dtype="str"
        )
        items.add_items(study, pd.concat([ids, given.fillna("")], axis=1), "")
        stored.keep_values(study.db, import_id, dict.fromkeys(cells))


def drop_empty_columns(study: Study, names: Collection[str]) -> None:
    for name in names:
        if name in items.columns(study):
            place = items.position(study, name)
            if place not in items.stratifying(study) and not any(stored_items.column_values(study.db, place)):
                stored_items.remove_column(study.db, place)
                items.note_change(study, ("removed", name))
