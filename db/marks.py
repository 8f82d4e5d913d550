"""Which test questions each worker was asked, and whether they answered rightly."""

from collections.abc import Iterable

import pandas as pd

from db.connection import Database, frame, scalar


def deal(db: Database, coder: int, items: Iterable[int], stage: str) -> None:
    db.conn.executemany(
        "INSERT OR IGNORE INTO marks (coder_id, item_id, stage, counts) VALUES (?, ?, ?, ?)",
        ((coder, item, stage, stage != "practice") for item in items),
    )


def stage_of(db: Database, coder: int, item: int) -> str | None:
    return scalar(db, "SELECT stage FROM marks WHERE coder_id = ? AND item_id = ?", [coder, item])


def mark(db: Database, coder: int, item: int, correct: bool | None) -> None:
    db.conn.execute("UPDATE marks SET correct = ? WHERE coder_id = ? AND item_id = ?", [correct, coder, item])


def of_stage(db: Database, coder: int, stage: str) -> list[tuple[int, int | None]]:
    """Each item in the order dealt, and its mark if it is answered."""
    sql = "SELECT item_id, correct FROM marks WHERE coder_id = ? AND stage = ? ORDER BY id"
    return db.conn.execute(sql, [coder, stage]).fetchall()


def met(db: Database, coder: int) -> set[int]:
    """The items that this coder holds or has had, as a question or otherwise."""
    sql = """SELECT item_id FROM marks WHERE coder_id = :coder
             UNION SELECT item_id FROM assignments WHERE coder_id = :coder AND state != 'released'"""
    return {item for (item,) in db.conn.execute(sql, {"coder": coder})}


def discount(db: Database, coder: int, stage: str) -> None:
    db.conn.execute("UPDATE marks SET counts = 0 WHERE coder_id = ? AND stage = ?", [coder, stage])


def withdraw(db: Database, items: Iterable[int]) -> None:
    """Nobody's answer to these questions counts any more."""
    db.conn.executemany("UPDATE marks SET counts = 0 WHERE item_id = ?", ((item,) for item in items))


def newest(db: Database) -> int:
    return scalar(db, "SELECT coalesce(max(id), 0) FROM marks")


def test_score(db: Database, coder: int) -> tuple[int, int]:
    """How many questions of their last attempt at the test are answered, and how many rightly."""
    sql = """SELECT count(correct), coalesce(sum(correct), 0) FROM marks
             WHERE coder_id = ? AND stage IN ('test', 'retest') AND counts"""
    return db.conn.execute(sql, [coder]).fetchone()


def hidden_score(db: Database, coder: int, after: int, but_for: int | None) -> tuple[int, int]:
    """The same for their hidden questions, from a mark on, and leaving out one item."""
    sql = """SELECT count(correct), coalesce(sum(correct), 0) FROM marks
             WHERE coder_id = ? AND stage = 'coding' AND counts AND id > ? AND item_id IS NOT ?"""
    return db.conn.execute(sql, [coder, after, but_for]).fetchone()


def still_hidden(db: Database, coder: int) -> list[int]:
    """The questions that are kept for this worker's coding and that they neither hold nor have answered."""
    sql = """SELECT item_id FROM marks WHERE coder_id = :coder AND stage = 'coding' AND correct IS NULL
             AND item_id NOT IN (SELECT item_id FROM assignments WHERE coder_id = :coder AND state != 'released')
             ORDER BY id"""
    return [item for (item,) in db.conn.execute(sql, {"coder": coder})]


def drop_unanswered(db: Database, coder: int) -> None:
    db.conn.execute("DELETE FROM marks WHERE coder_id = ? AND stage = 'coding' AND correct IS NULL", [coder])


def by_coder(db: Database) -> pd.DataFrame:
    return frame(
        db,
        """SELECT coder_id, count(*) AS tests, sum(correct) AS correct FROM marks
           WHERE counts AND correct IS NOT NULL GROUP BY coder_id ORDER BY coder_id""",
    )


def by_item(db: Database) -> pd.DataFrame:
    return frame(
        db,
        """SELECT item_id AS item, count(*) AS asked, avg(correct) AS accuracy FROM marks
           WHERE stage != 'practice' AND correct IS NOT NULL GROUP BY item_id""",
    )
