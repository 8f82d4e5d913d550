"""Crowd jobs and their workers."""

from typing import Any

import pandas as pd

from db.connection import Database, frame, scalar

WORKER = """coder_id, job_id, platform_id, submission, stage, ending, code, seen, idle_since, pardoned,
            completion_code, return_url"""


def jobs(db: Database, **equal: Any) -> list[tuple[int, str, str]]:
    """Id, token and document of the jobs whose columns have these values."""
    where = " AND ".join(f"{column} = :{column}" for column in equal) or "1"
    return db.conn.execute(
        f"SELECT id, token, document FROM jobs WHERE {where} ORDER BY id", equal
    ).fetchall()


def add_job(db: Database, token: str, document: str) -> int:
    return scalar(db, "INSERT INTO jobs (token, document) VALUES (?, ?) RETURNING id", [token, document])


def update_job(db: Database, job: int, document: str) -> None:
    db.conn.execute("UPDATE jobs SET document = ? WHERE id = ?", [document, job])


def worker(db: Database, coder: int) -> tuple[Any, ...] | None:
    """The columns of WORKER."""
    return db.conn.execute(f"SELECT {WORKER} FROM workers WHERE coder_id = ?", [coder]).fetchone()


def has_worker(db: Database, platform_id: str) -> bool:
    return scalar(db, "SELECT 1 FROM workers WHERE platform_id = ?", [platform_id]) is not None


def add_worker(db: Database, **values: Any) -> None:
    names = ", ".join(values)
    db.conn.execute(
        f"INSERT INTO workers ({names}) VALUES (?{', ?' * (len(values) - 1)})", [*values.values()]
    )


def update_worker(db: Database, coder: int, **values: Any) -> None:
    changes = ", ".join(f"{column} = ?" for column in values)
    db.conn.execute(f"UPDATE workers SET {changes} WHERE coder_id = ?", [*values.values(), coder])


def next_coder(db: Database) -> int:
    """Ids of erased coders are not used again."""
    return 1 + (scalar(db, "SELECT seq FROM sqlite_sequence WHERE name = 'coders'") or 0)


def places_taken(db: Database, job: int, seen_since: float) -> int:
    sql = "SELECT count(*) FROM workers WHERE job_id = ? AND (ending = 'finished' OR ending IS NULL AND seen >= ?)"
    return scalar(db, sql, [job, seen_since])


def at_work(db: Database, seen_since: float) -> set[int]:
    sql = "SELECT coder_id FROM workers WHERE ending IS NULL AND seen >= ?"
    return {coder for (coder,) in db.conn.execute(sql, [seen_since])}


def joined_since(db: Database, job: int, since: float) -> int:
    return scalar(db, "SELECT count(*) FROM workers WHERE job_id = ? AND joined > ?", [job, since])


def workers(db: Database, job: int) -> pd.DataFrame:
    return frame(
        db,
        f"""SELECT {WORKER}, name, background, joined, set_aside,
                   (SELECT count(*) FROM assignments WHERE coder_id = coders.id AND state = 'coded') AS items,
                   (SELECT count(*) FROM assignments WHERE coder_id = coders.id AND state = 'passed') AS passed
            FROM workers JOIN coders ON coders.id = coder_id WHERE job_id = ? ORDER BY coder_id""",
        [job],
    )


def seconds(db: Database) -> dict[int, float]:
    """By worker: the time on their latest answers. An answer's time stands on each of its variables."""
    sql = """SELECT coder_id, total(seconds) FROM (
                 SELECT coder_id, max(seconds) AS seconds FROM codings
                 WHERE latest AND +coder_id IN (SELECT coder_id FROM workers) GROUP BY item_id, coder_id, round_id)
             GROUP BY coder_id"""
    return dict(db.conn.execute(sql))
