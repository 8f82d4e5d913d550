"""Packets: the items that a coder took away in one file."""

import json
import time
from collections.abc import Sequence
from typing import Any

from db.connection import Database, scalar

SELECT = "SELECT id, token, coder_id, version, places, created, recalled FROM packets"


def add(db: Database, token: str, coder: int, version: int, places: Sequence[tuple[int, int]]) -> None:
    db.conn.execute(
        "INSERT INTO packets (token, coder_id, version, places, created) VALUES (?, ?, ?, ?, ?)",
        [token, coder, version, json.dumps(places), time.time()],
    )


def every(db: Database) -> list[tuple[Any, ...]]:
    return db.conn.execute(f"{SELECT} ORDER BY id").fetchall()


def recall(db: Database, packet: int) -> None:
    db.conn.execute("UPDATE packets SET recalled = 1 WHERE id = ?", [packet])


def version_seen(db: Database, packet: int) -> int | None:
    """The newest codebook in its coder's earlier packets and earlier answers."""
    sql = """WITH own AS (SELECT * FROM packets WHERE id = ?)
             SELECT max(version) FROM (
                 SELECT packets.version FROM packets, own
                 WHERE packets.coder_id = own.coder_id AND packets.id < own.id AND NOT packets.recalled
                 UNION ALL
                 SELECT codings.version FROM codings, own
                 WHERE codings.coder_id = own.coder_id AND codings.created < own.created AND draw != 'imported')"""
    return scalar(db, sql, [packet])


def answered(db: Database, packet: int) -> int:
    """How many of its items its coder has answered."""
    sql = """SELECT count(*) FROM packets, json_each(places) AS place, assignments
             WHERE packets.id = ? AND assignments.coder_id = packets.coder_id AND state IN ('coded', 'passed')
             AND round_id = json_extract(place.value, '$[0]') AND item_id = json_extract(place.value, '$[1]')"""
    return scalar(db, sql, [packet])
