"""A study lists the steps that have been applied to it."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("CREATE TABLE migrations (name TEXT PRIMARY KEY)")
