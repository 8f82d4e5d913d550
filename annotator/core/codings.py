"""Codings: one coder's answer on one variable of one item in one round."""

import pandas as pd

from annotator.core import codebook, coders, items, rounds
from annotator.core.codebook import Variable
from annotator.core.imported_codings import add_codings as add_codings
from annotator.core.study import Study, cached_per_revision
from db import codings as stored
from db import sample


def _described(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """Stored rows with their coder's name and role, and their round's kind."""
    people = pd.DataFrame(coders.every(study), columns=["id", "name", "role", "set_aside"]).set_index("id")
    stretches = pd.DataFrame(rounds.every(study)).set_index("id")
    rows = rows.astype(
        {"item": int, "coder_id": int, "round": int, "blind": bool, "version": int, "seconds": float}
    )
    rows = rows.astype({"state": "str", "draw": "str", "note": "str"})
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


@cached_per_revision
def latest_answers(study: Study, variable: Variable) -> pd.DataFrame:
    """Everyone's latest answer in every round, oldest first, whether it counts or not.

    Columns: item, coder, coder_id, role, expert, set_aside, round, round_kind, round_counts, state
    (coded, unsure, skipped or inapplicable), label (None unless coded), draw, sampled, excluded,
    blind, version, seconds, note.
    """
    rows = _described(study, stored.standing(study.db, variable.id))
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


@cached_per_revision
def answers(study: Study, variable: Variable, *, tests: bool = False, models: bool = False) -> pd.DataFrame:
    """The rows of `latest_answers` that are part of the data, "unsure" and skips too: one a coder and item.

    Left out are practice, adjudication, rounds that do not count, coders set aside, excluded items
    and, unless asked for, test questions and `model` coders. Once an item has been recoded, people's
    codings from before that recoding give way.
    """
    rows = latest_answers(study, variable)
    keep = rows["round_counts"] & ~rows["set_aside"] & ~rows["excluded"]
    rows = rows[keep & (tests | (rows["draw"] != "test")) & (models | (rows["role"] != "model"))]
    recoded = rows[(rows["round_kind"] == "recoding") & rows["state"].isin(["coded", "inapplicable"])]
    if len(recoded):
        newest = recoded[recoded["round"] == recoded.groupby("item")["round"].transform("max")]
        since = newest.index.to_series().groupby(newest["item"]).min()
        rows = rows[(rows.index >= rows["item"].map(since).fillna(0)) | (rows["role"] == "model")]
    # Passing on an item does not take back the coder's coding from another round, unless in a recoding.
    passed = rows["state"].isin(["skipped", "unsure"]) & (rows["round_kind"] != "recoding")
    rows = pd.concat([rows[passed], rows[~passed]]) if passed.any() else rows
    return rows.drop_duplicates(["item", "coder_id"], keep="last").sort_index()


@cached_per_revision
def codings(study: Study, variable: Variable, *, tests: bool = False, models: bool = False) -> pd.DataFrame:
    """The rows of `answers` that have a label. Agreement also needs `blind`."""
    rows = answers(study, variable, tests=tests, models=models)
    rows = rows[rows["state"] == "coded"].reset_index(drop=True)
    return rows if variable.multi else rows.astype({"label": "str"})


def history(study: Study, item: int | None = None) -> pd.DataFrame:
    """Every coding ever stored, of one item or all: as `latest_answers`, with `variable`, `created` and `latest`."""
    rows = _described(study, stored.history(study.db, item)).astype({"latest": bool, "created": float})
    rows = rows.assign(variable="", label=pd.Series(None, index=rows.index, dtype=object))
    for variable in codebook.current(study).variables:
        own = rows["variable_id"] == variable.id
        rows.loc[own, "variable"] = variable.name
        rows["label"] = rows["label"].mask(own, _labels(variable, rows[own]))
    return rows.drop(columns="value")
