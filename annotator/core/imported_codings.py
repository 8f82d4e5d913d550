"""Storing codings that were made elsewhere."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook, coders, items, rounds
from annotator.core.codebook import Label, Variable
from annotator.core.study import Study
from db import coders as stored_coders
from db import coding_imports as stored

DETAILS = ("draw", "note", "blind", "seconds", "evidence", "confidence")


@dataclass(frozen=True)
class AddedCodings:
    added: int
    changed: int
    already_there: int


def add_codings(study: Study, variable: Variable, table: pd.DataFrame) -> AddedCodings:
    """Store codings made elsewhere in the current round, all or nothing, and create their coders.

    Columns: item_id (the user's id), coder, label and optionally role (else crowd) and any of DETAILS.
    A coder's last row on an item counts; a label that differs from the stored one supersedes it.
    """
    with study.write() as db:
        table = table.assign(coder=table["coder"].str.strip()).reset_index(drop=True)
        people = _coder_ids(study, table)
        rows = table.filter(DETAILS).assign(
            item_id=_numbers(study, table["item_id"]),
            coder_id=_looked_up(table["coder"], people),
            value=_values(variable, table["label"]),
        )
        for unknown in table["item_id"][rows["item_id"] < 0]:
            raise UserError(f"The study has no item {unknown}; import the items first, or add a text column.")
        rows = rows.drop_duplicates(["item_id", "coder_id"], keep="last")
        found = _states(study, variable, rows)
        # In the order of the indexes, which makes a large import several times quicker.
        rows = rows[found != "same"]
        rows = rows.take(np.argsort(rows["item_id"].to_numpy() << 32 | rows["coder_id"].to_numpy()))
        stored.add_codings(db, rounds.current(study).id, variable.id, codebook.current(study).version, rows)
    changed = int((found == "changed").sum())
    return AddedCodings(len(rows) - changed, changed, len(table) - len(rows))


def states(study: Study | None, variable: Variable | None, table: pd.DataFrame) -> np.ndarray:
    """Whether `add_codings` would find each row "new", "changed" or the "same". It may name unknown categories."""
    if study is None or variable is None:
        return np.full(len(table), "new", dtype=object)
    rows = {
        "item_id": _numbers(study, table["item_id"]),
        "coder_id": _looked_up(table["coder"], {coder.name: coder.id for coder in coders.every(study)}),
        "value": _values(variable, table["label"], unknown="?"),
    }
    return _states(study, variable, pd.DataFrame(rows))


def _states(study: Study, variable: Variable, rows: pd.DataFrame) -> np.ndarray:
    """`rows` has item_id, coder_id and value, with each pair of item and coder once."""
    before = stored.standing_answers(
        study.db, rounds.current(study).id, variable.id, rows["coder_id"].unique()
    )
    if before.empty:
        return np.full(len(rows), "new", dtype=object)
    old = rows[["item_id", "coder_id"]].merge(before, how="left")["value"]
    # A merged category's codings count for another, so values are compared by their labels.
    labels: dict[Label, int] = {}
    codes = {
        value: labels.setdefault(variable.label(value), len(labels))
        for value in {*before["value"].unique(), *rows["value"].unique()} - {"?"}
    }
    same = _looked_up(old, codes) == _looked_up(rows["value"], codes)
    return np.where(old.isna(), "new", np.where(same, "same", "changed")).astype(object)


def _looked_up(column: pd.Series, numbers: dict[str, int]) -> np.ndarray:
    """The number of each cell; -1 where it has none."""
    codes, distinct = pd.factorize(column)
    return np.array([*(numbers.get(cell, -1) for cell in distinct.tolist()), -1])[codes]


def _numbers(study: Study, ids: pd.Series) -> np.ndarray:
    return _looked_up(ids, items.numbers(study, ids.unique().tolist()))


def _values(variable: Variable, labels: pd.Series, unknown: str | None = None) -> np.ndarray:
    """The stored value of each label. One that the variable cannot hold is refused, or becomes `unknown`."""

    def value(label: Label) -> str:
        try:
            return variable.value(label)
        except UserError:
            if unknown is None:
                raise
            return unknown

    codes, distinct = pd.factorize(labels.to_numpy(), use_na_sentinel=False)
    return np.array([value(label) for label in distinct.tolist()], dtype=object)[codes]


def _coder_ids(study: Study, table: pd.DataFrame) -> dict[str, int]:
    """The id of each coder in the table, created if new. A person and a model never share a name."""
    stated: dict[str, list[str]] = {}
    for name, role in table.reindex(columns=["coder", "role"]).drop_duplicates().itertuples(index=False):
        stated.setdefault(name, []).extend([role] if pd.notna(role) and role else [])
    there = {coder.name for coder in coders.every(study)}
    for name, roles in stated.items():
        if name not in there:
            role = roles[0] if roles else "crowd"
            if not name or role not in coders.ROLES:
                raise UserError(f"Each coder needs a name and one of the roles {', '.join(coders.ROLES)}.")
            stored_coders.add(study.db, name, role, owner=False)
    ids, named = {}, {coder.name: coder for coder in coders.every(study)}
    for name, roles in stated.items():
        coder = named[name]
        for role in roles:
            if coders.is_person(role) != coder.person:
                raise UserError(
                    f"{name} has the role {coder.role}, but some of these codings have the role {role}. "
                    "A model's answers must be kept apart from people's, so give one of them another name."
                )
        ids[name] = coder.id
    return ids
