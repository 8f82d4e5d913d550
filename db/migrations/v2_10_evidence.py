"""A coding gains `evidence`: the offsets of the passages that it rests on, as in "12-40;55-60"."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE codings ADD COLUMN evidence TEXT NOT NULL DEFAULT ''")
