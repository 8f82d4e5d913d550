"""A row of `revealed` says that a coder has seen how others answered an item, so later answers are not blind.

A lead sees that in a pilot's review. With no coder it is everyone, because the item became a codebook example.
"""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript(
        """CREATE TABLE revealed (
               item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
               coder_id INTEGER REFERENCES coders
           );
           CREATE INDEX revealed_by_item ON revealed (item_id);"""
    )
