"""Who is in the random sample, and the strata that it was drawn from."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from db.connection import Database, scalar
from db.items import AMONG, listed
from db.roles import IS_PERSON

DRAWN = """item_id IN (
    SELECT items.id FROM strata JOIN items ON items.id BETWEEN first_item AND last_item AND lot <= cut
    WHERE position IS NULL OR coalesce(json_extract(fields, '$[' || position || ']'), '') = value
    UNION SELECT items.id FROM strata, json_each(listed) AS entry JOIN items ON items.id = entry.value
    WHERE lot <= cut)"""
"""The condition that a draw by lot has reached `item_id`."""


class Stratum(NamedTuple):
    first_item: int
    last_item: int
    position: int | None = None
    value: str | None = None
    cut: float | None = None
    declared: float | None = None
    listed: str | None = None  # JSON
    stratified_by: str | None = None

    @classmethod
    def of_items(cls, items: Iterable[int], stratified_by: str) -> "Stratum":
        return cls(1, 0, listed=listed(items), stratified_by=stratified_by)

    @property
    def is_group(self) -> bool:
        """Whether it is one of the strata of a stratified draw."""
        return self.position is not None or self.listed is not None


def members(db: Database) -> list[int]:
    return [item for (item,) in db.conn.execute("SELECT item_id FROM sample ORDER BY item_id")]


def size(db: Database) -> int:
    return scalar(db, "SELECT count(*) FROM sample WHERE item_id NOT IN (SELECT item_id FROM exclusions)")


def add(db: Database, items: Iterable[int]) -> None:
    db.conn.execute("INSERT OR IGNORE INTO sample SELECT value FROM json_each(?)", [listed(items)])


def strata(db: Database) -> list[Stratum]:
    return [
        Stratum(*row) for row in db.execute(f"SELECT {', '.join(Stratum._fields)} FROM strata ORDER BY id")
    ]


def add_stratum(db: Database, stratum: Stratum) -> None:
    places = ", ".join("?" * len(stratum))
    db.conn.execute(f"INSERT INTO strata ({', '.join(Stratum._fields)}) VALUES ({places})", stratum)


def remove_last_strata(db: Database, count: int) -> None:
    db.conn.execute(
        "DELETE FROM strata WHERE id IN (SELECT id FROM strata ORDER BY id DESC LIMIT ?)", [count]
    )


def remove(db: Database, items: Iterable[int]) -> None:
    db.conn.execute(f"DELETE FROM sample WHERE item_id {AMONG}", [listed(items)])


def first_answers(db: Database) -> pd.DataFrame:
    """For each sampled item, the codebook version and the draw of the first answer that a person gave on it."""
    rows = db.conn.execute(
        f"""SELECT item_id, version, draw, min(codings.id) FROM codings JOIN coders ON coders.id = coder_id
            WHERE item_id IN sample AND {IS_PERSON} AND round_id IN (SELECT id FROM rounds WHERE counts)
            GROUP BY item_id"""
    )
    return pd.DataFrame([row[:3] for row in rows], columns=["item", "version", "draw"])


def cut_back(db: Database, cut: float) -> None:
    """End every stratum's sample at this lot."""
    db.conn.execute("UPDATE strata SET cut = min(cut, ?)", [cut])
    db.conn.execute("DELETE FROM sample WHERE item_id IN (SELECT id FROM items WHERE lot > ?)", [cut])


def grow(db: Database, last_item: int) -> int | None:
    """Add the next item by lot to the sample of all items up to `last_item`; None if all are in."""
    whole = "first_item = 0 AND last_item = :last AND position IS NULL AND cut IS NOT NULL"
    values: dict[str, Any] = {"last": last_item}
    cut = scalar(db, f"SELECT max(cut) FROM strata WHERE {whole}", values)
    following = db.conn.execute(
        "SELECT id, lot FROM items WHERE lot > ? AND id NOT IN sample ORDER BY lot LIMIT 1",
        [-1 if cut is None else cut],
    ).fetchone()
    if following is None:
        return None
    item, values["cut"] = following
    if cut is None:
        add_stratum(db, Stratum(0, last_item, cut=values["cut"]))
    else:
        db.conn.execute(f"UPDATE strata SET cut = :cut WHERE {whole}", values)
    add(db, [item])
    return item
