"""Storing codings that were made elsewhere."""

import functools
from dataclasses import dataclass

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook, coders, items, rounds
from annotator.core.codebook import Variable
from annotator.core.study import Study
from db import assignments
from db import codings as stored


@dataclass(frozen=True)
class AddedCodings:
    added: int
    changed: int
    already_there: int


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
            if coders.is_person(role) != coder.person:
                raise UserError(
                    f"{name} has the role {coder.role}, but some of these codings have the role {role}. "
                    "A model's answers must be kept apart from people's, so give one of them another name."
                )
        ids[name] = coder.id
    return ids
