"""Codings: one coder's answer on one variable of one item in one round."""

import numpy as np
import pandas as pd

from annotator.core import codebook, coders, items, rounds
from annotator.core.codebook import Variable
from annotator.core.imported_codings import add_codings as add_codings
from annotator.core.study import Study, cached_per_revision
from db import codings as stored
from db import sample
from db.codings import Span


def _described(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """Stored rows with their coder's name and role, and their round's kind."""
    people = pd.DataFrame(coders.every(study), columns=["id", "name", "role", "set_aside"]).set_index("id")
    stretches = pd.DataFrame(rounds.every(study)).set_index("id")
    rows = rows.astype(
        {"item": int, "coder_id": int, "round": int, "blind": bool, "version": int, "seconds": float}
    )
    rows = rows.astype({"state": "str", "draw": "str", "note": "str", "evidence": "str", "confidence": float})
    role = rows["coder_id"].map(people["role"]).astype("str")
    return rows.assign(
        coder=rows["coder_id"].map(people["name"]).astype("str"),
        role=role,
        expert=role.isin(coders.EXPERTS),
        set_aside=rows["coder_id"].map(people["set_aside"]).astype(bool),
        round_kind=rows["round"].map(stretches["kind"]).astype("str"),
        round_counts=rows["round"].map(stretches["counts"]).astype(bool),
    )


def _labels(variable: Variable, rows: pd.DataFrame) -> pd.Series:
    values = rows["value"].where(rows["state"] == "coded")
    codes, distinct = pd.factorize(values)
    names = pd.Series([*map(variable.label, distinct), None], dtype=object)
    return pd.Series(names.to_numpy()[codes], index=rows.index, dtype=object)


def latest_answers(
    study: Study, variable: Variable, *, models: bool = False, span: Span | None = None
) -> pd.DataFrame:
    """Each person's latest answer in every round, oldest first, whether it counts or not; machines' with `models`.

    Columns: item, coder, coder_id, role, expert, set_aside, round, round_kind, round_counts, state
    (coded, unsure, skipped or inapplicable), label (None unless coded), draw, sampled, excluded,
    blind, version, seconds, note, evidence, confidence. Here and below, `span` keeps to a range of
    items, and the result is then not cached.
    """
    return (_read_latest if span else _all_latest)(study, variable, models, span)


def _read_latest(study: Study, variable: Variable, models: bool, span: Span | None) -> pd.DataFrame:
    rows = _described(study, stored.standing(study.db, variable.id, models, span))
    # An answer that waited in a browser while the variable stopped being multi-label chose no single category.
    misfits = [
        value for value in rows["value"][rows["state"] == "coded"].unique() if not variable.fits(value)
    ]
    rows["state"] = rows["state"].mask((rows["state"] == "coded") & rows["value"].isin(misfits), "unsure")
    # Coders answer every variable in a recoding, but it replaces the codings of its own variable alone.
    beside = rows["round"].isin(rounds.recodings_of_others(study, variable.id))
    return rows.assign(
        round_kind=rows["round_kind"].mask(beside, "main"),
        label=_labels(variable, rows),
        sampled=rows["item"].isin(sample.members(study.db)),
        excluded=rows["item"].isin(list(items.exclusions(study))),
    ).drop(columns="value")


def answers(
    study: Study, variable: Variable, *, tests: bool = False, models: bool = False, span: Span | None = None
) -> pd.DataFrame:
    """The rows of `latest_answers` that are part of the data, "unsure" and skips too: one a coder and item.

    Left out are practice, adjudication, rounds that do not count, coders set aside, excluded items
    and, unless asked for, test questions and `model` coders. Once an item has been recoded, people's
    codings from before that recoding give way.
    """
    return (_answers if span else _all_answers)(study, variable, tests, models, span)


def _answers(study: Study, variable: Variable, tests: bool, models: bool, span: Span | None) -> pd.DataFrame:
    rows = latest_answers(study, variable, models=models, span=span)
    keep = rows["round_counts"] & ~rows["set_aside"] & ~rows["excluded"]
    rows = rows[keep & (tests | (rows["draw"] != "test"))]
    recoded = rows[(rows["round_kind"] == "recoding") & rows["state"].isin(["coded", "inapplicable"])]
    if len(recoded):
        newest = recoded[recoded["round"] == recoded.groupby("item")["round"].transform("max")]
        since = newest.index.to_series().groupby(newest["item"]).min()
        rows = rows[(rows.index >= rows["item"].map(since).fillna(0)) | ~coders.is_person(rows["role"])]
    # Passing on an item does not take back the coder's coding from another round, unless in a recoding.
    passed = rows["state"].isin(["skipped", "unsure"]) & (rows["round_kind"] != "recoding")
    rows = pd.concat([rows[passed], rows[~passed]]) if passed.any() else rows
    return rows.drop_duplicates(["item", "coder_id"], keep="last").sort_index()


def codings(
    study: Study, variable: Variable, *, tests: bool = False, models: bool = False, span: Span | None = None
) -> pd.DataFrame:
    """The rows of `answers` that have a label. Agreement also needs `blind`."""
    return (_codings if span else _all_codings)(study, variable, tests, models, span)


def _codings(study: Study, variable: Variable, tests: bool, models: bool, span: Span | None) -> pd.DataFrame:
    rows = answers(study, variable, tests=tests, models=models, span=span)
    rows = rows[rows["state"] == "coded"].reset_index(drop=True)
    return rows if variable.multi else rows.astype({"label": float if variable.kind == "number" else "str"})


_all_latest, _all_answers, _all_codings = (
    cached_per_revision(_read_latest),
    cached_per_revision(_answers),
    cached_per_revision(_codings),
)


def history(study: Study, item: int | None = None, *, span: Span | None = None) -> pd.DataFrame:
    """Every coding ever stored, of one item or all: as `latest_answers`, with `variable`, `created` and `latest`."""
    rows = _described(study, stored.history(study.db, span if item is None else (item, item)))
    rows = rows.astype({"latest": bool, "created": float})
    variables = {variable.id: variable for variable in codebook.current(study).variables}
    label = np.full(len(rows), None, dtype=object)
    for id, own in rows.groupby("variable_id").indices.items():
        if id in variables:
            label[own] = _labels(variables[id], rows.iloc[own]).to_numpy()
    names = rows["variable_id"].map({id: variable.name for id, variable in variables.items()})
    label_column = pd.Series(label, rows.index, dtype=object)
    return rows.assign(variable=names.fillna("").astype("str"), label=label_column).drop(columns="value")
