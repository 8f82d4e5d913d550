"""Rounds of coding."""

from contextlib import closing
from typing import Any

from db.connection import Database, scalar
from db.demand import EVERYONE
from db.roles import IS_PERSON

# A main round that was left out of the data and then done again has served as a pilot too.
TRIALS = """(SELECT id FROM rounds WHERE kind = 'pilot'
    OR kind = 'main' AND NOT counts AND id < (SELECT max(id) FROM rounds WHERE kind = 'main' AND counts))"""
SEEN_IN_PILOTS = f"""SELECT id, text FROM items WHERE id IN (
    SELECT item_id FROM assignments JOIN coders ON coders.id = coder_id
    WHERE round_id IN {TRIALS} AND {IS_PERSON} AND state != 'reserved' AND draw != 'test')"""


def every(db: Database) -> list[tuple[int, str, str, int, int]]:
    return db.conn.execute("SELECT id, name, kind, counts, open FROM rounds ORDER BY id").fetchall()


def add(db: Database, name: str, kind: str, counts: bool) -> None:
    db.table("rounds").insert({"name": name, "kind": kind, "counts": counts, "open": True})


def update(db: Database, round_id: int, **values: Any) -> None:
    db.table("rounds").update(round_id, values)


def has_adjudicated(db: Database, coder: int, item: int) -> bool:
    sql = """SELECT 1 FROM codings WHERE item_id = ? AND coder_id = ? AND latest
             AND (SELECT kind FROM rounds WHERE id = round_id) = 'adjudication'"""
    return scalar(db, sql, [item, coder]) is not None


def reveal(db: Database, item: int, coder: int | None) -> None:
    db.conn.execute("INSERT INTO revealed (item_id, coder_id) VALUES (?, ?)", [item, coder])


def is_revealed(db: Database, item: int, coder: int | None) -> bool:
    """Whether this coder, or with None everyone, has been shown answers to the item outside adjudication."""
    sql = "SELECT 1 FROM revealed WHERE item_id = ? AND (coder_id IS NULL OR coder_id = ?)"
    return scalar(db, sql, [item, coder]) is not None


def answered(db: Database) -> dict[int, tuple[int, int]]:
    """By round: how many items have an answer, and how many still have a free place."""
    sql = """SELECT id, (SELECT count(DISTINCT item_id) FROM assignments
                         WHERE round_id = rounds.id AND state IN ('coded', 'passed') AND draw != 'test'),
                    (SELECT count(*) FROM demand WHERE round_id = rounds.id AND (open_expert OR open_crowd))
             FROM rounds WHERE kind IN ('pilot', 'main', 'recoding')"""
    return {id: (done, waiting) for id, done, waiting in db.conn.execute(sql)}


def piloted(db: Database) -> list[int]:
    """The items that have gone out to anyone and whose text a person has seen in a pilot."""
    if scalar(db, f"SELECT count(*) FROM {TRIALS}") == 0:
        return []
    sql = f"""WITH seen AS ({SEEN_IN_PILOTS})
              SELECT id FROM seen UNION SELECT id FROM items
              WHERE id IN (SELECT item_id FROM assignments) AND text IN (SELECT text FROM seen WHERE text != '')"""
    return [item for (item,) in db.conn.execute(sql)]


def fresh_items(db: Database, count: int) -> list[int]:
    """Items with distinct texts that no pilot has shown.

    They come from the far end of the order in which the random sample is drawn, so they are as random as it
    is and stay clear of it. Items that are sampled or that a person has had are taken only when no others are left.
    """
    used = f"""(id IN sample OR EXISTS (SELECT 1 FROM assignments JOIN coders ON coders.id = coder_id
                                       WHERE item_id = items.id AND {IS_PERSON} AND round_id NOT IN {TRIALS}))"""
    found: dict[str, int] = {}
    for in_use in (False, True):
        sql = f"""SELECT text, id FROM items WHERE text != '' AND id NOT IN (SELECT item_id FROM exclusions)
                  AND text NOT IN (SELECT text FROM ({SEEN_IN_PILOTS})) AND {used} = ?
                  ORDER BY lot DESC"""
        with closing(db.conn.execute(sql, [in_use])) as rows:
            for text, item in rows:
                found.setdefault(text, item)
                if len(found) == count:
                    return list(found.values())
    return list(found.values())


def work_by_coder(db: Database, round_id: int) -> list[tuple[int, int, int]]:
    """Each coder who has had items in this round or has some waiting: id, items answered, items given by name."""
    sql = """SELECT coder_id, count(*) FILTER (WHERE state IN ('coded', 'passed')), count(*) FILTER (WHERE named)
             FROM assignments WHERE round_id = ? AND draw != 'test'
             AND item_id NOT IN (SELECT item_id FROM exclusions) GROUP BY coder_id"""
    return db.conn.execute(sql, [round_id]).fetchall()


def pilot_size(db: Database, round_id: int) -> tuple[int, int]:
    """How many items a pilot has, and how many of them go to everyone."""
    sql = f"""SELECT count(*), count(*) FILTER (WHERE anyone = {EVERYONE}) FROM demand
              WHERE round_id = ? AND item_id NOT IN (SELECT item_id FROM exclusions)"""
    return db.conn.execute(sql, [round_id]).fetchone()
