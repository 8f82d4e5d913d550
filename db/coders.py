"""Coders and the hashes of their links."""

import time
from typing import Any

import pandas as pd

from db.connection import Database, frame
from db.demand import GOING
from db.roles import IS_PERSON


def find(db: Database, **equal: Any) -> list[tuple[int, str, str, int, int, int]]:
    """Id, name, role, owner, set aside and has-a-link of the coders whose columns have these values."""
    where = " AND ".join(f"{column} = :{column}" for column in equal) or "1"
    sql = f"SELECT id, name, role, owner, set_aside, token_hash IS NOT NULL FROM coders WHERE {where} ORDER BY id"
    return db.conn.execute(sql, equal).fetchall()


def add(db: Database, name: str, role: str, owner: bool) -> None:
    db.execute(
        "INSERT INTO coders (name, role, owner, created) VALUES (?, ?, ?, ?)",
        [name, role, owner, time.time()],
    )


def update(db: Database, coder: int, **values: Any) -> None:
    db.table("coders").update(coder, values)


def with_packets(db: Database) -> set[int]:
    return {coder for (coder,) in db.conn.execute("SELECT coder_id FROM packets WHERE NOT recalled")}


def team(db: Database) -> pd.DataFrame:
    theirs = "SELECT count(*) FROM assignments WHERE coder_id = coders.id"
    return frame(
        db,
        f"""SELECT id, name, role, iif(token_hash IS NULL, 'no', 'yes') AS link,
                   ({theirs} AND state IN ('coded', 'passed')) AS done,
                   ({theirs} AND state = 'reserved' AND round_id IN {GOING}) AS waiting
            FROM coders WHERE NOT owner AND {IS_PERSON} AND id NOT IN (SELECT coder_id FROM workers)
            ORDER BY token_hash IS NULL, id""",
    )
