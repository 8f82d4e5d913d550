"""Every version of the codebook."""

import time

from db.connection import Database, scalar


def newest(db: Database) -> int:
    return scalar(db, "SELECT coalesce(max(version), 0) FROM codebooks")


def document(db: Database, version: int) -> str | None:
    return scalar(db, "SELECT document FROM codebooks WHERE version = ?", [version])


def put(db: Database, version: int, document: str) -> None:
    db.execute(
        "INSERT INTO codebooks VALUES (?, ?, ?) ON CONFLICT (version) DO UPDATE SET document = excluded.document",
        [version, time.time(), document],
    )


def dates(db: Database) -> dict[int, float]:
    return dict(db.execute("SELECT version, created FROM codebooks ORDER BY version").fetchall())
