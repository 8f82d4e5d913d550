"""Codings: rows are added and superseded, never rewritten."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from db.connection import Database, frame, scalar
from db.roles import IS_PERSON

Span = tuple[int, int]
"""The first and the last of a range of items."""


class CodingRow(NamedTuple):
    item_id: int
    coder_id: int
    round_id: int
    variable_id: int
    state: str
    value: str
    draw: str
    version: int
    note: str = ""
    blind: bool = True
    seconds: float | None = None
    answer_key: str | None = None
    evidence: str = ""
    confidence: float | None = None


def add(db: Database, rows: Sequence[CodingRow]) -> None:
    """Each row supersedes its coder's earlier coding of that item and variable in that round."""
    db.conn.executemany(
        """UPDATE codings SET latest = 0
           WHERE item_id = ? AND coder_id = ? AND round_id = ? AND variable_id = ? AND latest""",
        (row[:4] for row in rows),
    )
    now = time.time()
    db.conn.executemany(
        f"INSERT INTO codings ({', '.join(CodingRow._fields)}, created) VALUES (?{', ?' * len(CodingRow._fields)})",
        ((*row, now) for row in rows),
    )


def has_answer(db: Database, coder: int, key: str) -> bool:
    return scalar(db, "SELECT 1 FROM codings WHERE answer_key = ? AND coder_id = ?", [key, coder]) is not None


def latest_values(db: Database, round_id: int, variable: int) -> dict[tuple[int, int], str]:
    """The standing value by item and coder."""
    sql = """SELECT item_id, coder_id, value FROM codings
             WHERE latest AND state = 'coded' AND round_id = ? AND variable_id = ?"""
    return {(item, coder): value for item, coder, value in db.conn.execute(sql, [round_id, variable])}


def value_counts(db: Database, variable: int) -> dict[str, int]:
    """How many standing answers have each value."""
    sql = """SELECT value, count(*) FROM codings NOT INDEXED
             WHERE latest AND state = 'coded' AND variable_id = ? GROUP BY value"""
    return dict(db.conn.execute(sql, [variable]))


def any_answer(db: Database, variable: int) -> bool:
    sql = "SELECT 1 FROM codings NOT INDEXED WHERE state = 'coded' AND variable_id = ? LIMIT 1"
    return scalar(db, sql, [variable]) is not None


def _codings_in(span: Span | None) -> str:
    """A FROM clause that takes `span` as its parameters. A scan is the quickest way to read all items."""
    return (
        "codings INDEXED BY codings_by_item WHERE item_id BETWEEN ? AND ?"
        if span
        else "codings NOT INDEXED WHERE 1"
    )


_COLUMNS = """item_id AS item, coder_id, round_id AS round, state, value, draw, blind, version, seconds, note,
              evidence, confidence"""


def ids_by_variable(db: Database) -> dict[int, str]:
    """The ids of each variable's latest codings, as a JSON list."""
    sql = "SELECT variable_id, json_group_array(id) FROM codings WHERE latest GROUP BY variable_id"
    return dict(db.conn.execute(sql))


def standing(db: Database, variable: int, models: bool, among: Span | str | None) -> pd.DataFrame:
    """The latest codings of one variable, oldest first. Machines' are many, and are read only with `models`.

    `among` is a span of items, or a list from `ids_by_variable`, which spares a scan of all other variables.
    """
    bounds: tuple[int | str, ...]
    if isinstance(among, str):
        source, bounds = "codings NOT INDEXED WHERE id IN (SELECT value FROM json_each(?))", (among,)
    else:
        source, bounds = _codings_in(among), tuple(map(int, among or ()))
    whose = "" if models else f"AND coder_id NOT IN (SELECT id FROM coders WHERE NOT ({IS_PERSON}))"
    return frame(
        db,
        f"""SELECT {_COLUMNS} FROM {source}
            AND variable_id = ? AND latest AND state != 'undone' {whose} ORDER BY id""",
        [*bounds, variable],
    )


def history(db: Database, span: Span | None) -> pd.DataFrame:
    """Every coding ever stored, oldest first."""
    sql = f"SELECT {_COLUMNS}, variable_id, created, latest FROM {_codings_in(span)} ORDER BY id"
    return frame(db, sql, [*map(int, span or ())])


def any_handed_out(db: Database) -> bool:
    """Whether any coding exists, or may be waiting in a coder's browser."""
    return bool(scalar(db, "SELECT EXISTS (SELECT 1 FROM assignments) OR EXISTS (SELECT 1 FROM codings)"))


def newest(db: Database) -> int:
    return scalar(db, "SELECT coalesce(max(id), 0) FROM codings")


def coded_items(db: Database) -> list[int]:
    return [item for (item,) in db.conn.execute("SELECT DISTINCT item_id FROM codings ORDER BY item_id")]
