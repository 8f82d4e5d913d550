"""One coder's standing answer on one item in one round."""

from typing import NamedTuple

from db.connection import Database, scalar

STANDING = "FROM codings WHERE latest AND round_id = ? AND item_id = ? AND coder_id = ?"


class Coded(NamedTuple):
    value: str
    version: int
    note: str


def exists(db: Database, round_id: int, item: int, coder: int) -> bool:
    return scalar(db, f"SELECT 1 {STANDING} AND state != 'undone'", [round_id, item, coder]) is not None


def coded(db: Database, round_id: int, item: int, coder: int, variable: int) -> Coded | None:
    sql = f"SELECT value, version, note {STANDING} AND variable_id = ? AND state = 'coded'"
    row = db.conn.execute(sql, [round_id, item, coder, variable]).fetchone()
    return row and Coded(*row)


def key(db: Database, round_id: int, item: int, coder: int) -> str:
    """The browser's key of the answer, or "" if there is none. A later answer has a greater key."""
    return scalar(db, f"SELECT coalesce(max(answer_key), '') {STANDING}", [round_id, item, coder])
