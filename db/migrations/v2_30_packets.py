"""A row of `packets` is one file of items that a coder was given to code without a server."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute(
        """CREATE TABLE packets (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            token TEXT NOT NULL UNIQUE,  -- in the packet, and in each file of answers that comes back
            coder_id INTEGER NOT NULL REFERENCES coders,
            version INTEGER NOT NULL REFERENCES codebooks,
            places TEXT NOT NULL,        -- JSON: the round and the item of each card, in order
            created REAL NOT NULL,
            recalled INTEGER NOT NULL DEFAULT 0
        )"""
    )
