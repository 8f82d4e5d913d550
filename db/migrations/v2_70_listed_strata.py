"""Strata that list their items, such as those of one month or those that the classifier was unsure of.

Such a row of `strata` has an empty range from `first_item` to `last_item`.
"""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE strata ADD COLUMN listed TEXT")  # JSON: the stratum's items
    db.execute("ALTER TABLE strata ADD COLUMN stratified_by TEXT")  # what its draw went by, in words
