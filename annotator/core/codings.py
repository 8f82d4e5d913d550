"""Codings: one coder's answer on one variable of one item in one round."""

import functools
from dataclasses import dataclass

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook, coders, items, rounds
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from db import assignments, sample
from db import codings as stored


@dataclass(frozen=True)
class AddedCodings:
    added: int
    changed: int
    already_there: int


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
    """The rows of `standing` that are part of the data, "unsure" and skips too: one a coder and item.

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
    """Every coding ever stored, of one item or all: as `standing`, with `variable`, `created` and `latest`."""
    rows = _described(study, stored.history(study.db, item)).astype({"latest": bool, "created": float})
    rows = rows.assign(variable="", label=pd.Series(None, index=rows.index, dtype=object))
    for variable in codebook.current(study).variables:
        own = rows["variable_id"] == variable.id
        rows.loc[own, "variable"] = variable.name
        rows["label"] = rows["label"].mask(own, _labels(variable, rows[own]))
    return rows.drop(columns="value")


def add_codings(study: Study, variable: Variable, table: pd.DataFrame) -> AddedCodings:
    """Store codings made elsewhere in the current round, all or nothing, and create their coders.

    Columns: item_id (the user's id), coder, label and optionally role (else crowd), seconds, note,
    blind and draw. A coder's last row on an item counts; a label that differs from the stored
    one supersedes it.
    """
    with study.write() as db:
        offered = len(table)
        table = table.assign(coder=table["coder"].str.strip())
        people = _coder_ids(study, table)
        table = table.drop_duplicates(["item_id", "coder"], keep="last")
        numbers = items.numbers(study, table["item_id"].unique().tolist())
        for unknown in table["item_id"][~table["item_id"].isin(numbers)]:
            raise UserError(f"The study has no item {unknown}; import the items first, or add a text column.")
        values = {label: variable.value(label) for label in set(table["label"].tolist())}
        round_id, version = rounds.current(study).id, codebook.current(study).version
        before = stored.latest_values(db, round_id, variable.id)
        label_of = functools.cache(variable.label)
        defaults = {"draw": "imported", "note": "", "blind": True, "seconds": None}
        table = table.assign(**{name: value for name, value in defaults.items() if name not in table})
        rows = []
        for id, name, label, draw, *details in zip(
            *(table[column].tolist() for column in ("item_id", "coder", "label", *defaults)), strict=True
        ):
            who, value = (numbers[id], people[name]), values[label]
            if who not in before or label_of(before[who]) != label_of(value):
                rows.append(
                    stored.CodingRow(*who, round_id, variable.id, "coded", value, draw, version, *details)
                )
        stored.add(db, rows)
        assignments.put(db, [(round_id, row.item_id, row.coder_id, row.draw) for row in rows], "coded")
    changed = sum((row.item_id, row.coder_id) in before for row in rows)
    return AddedCodings(len(rows) - changed, changed, offered - len(rows))


def _coder_ids(study: Study, table: pd.DataFrame) -> dict[str, int]:
    """The id of each coder in the table, created if new. A person and a model never share a name."""
    stated: dict[str, list[str]] = {}
    for name, role in table.reindex(columns=["coder", "role"]).drop_duplicates().itertuples(index=False):
        stated.setdefault(name, []).extend([role] if pd.notna(role) and role else [])
    ids = {}
    for name, roles in stated.items():
        coder = coders.add(study, name, roles[0] if roles else "crowd")
        for role in roles:
            if (role == "model") != (coder.role == "model"):
                raise UserError(
                    f"{name} has the role {coder.role}, but some of these codings have the role {role}. "
                    "A model's answers must be kept apart from people's, so give one of them another name."
                )
        ids[name] = coder.id
    return ids
