"""Who is in the random sample, and the strata that it was drawn from."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from db.connection import Database, scalar
from db.items import listed


class Stratum(NamedTuple):
    first_item: int
    last_item: int
    position: int | None = None
    value: str | None = None
    cut: float | None = None
    declared: float | None = None


def members(db: Database) -> list[int]:
    return [item for (item,) in db.conn.execute("SELECT item_id FROM sample ORDER BY item_id")]


def size(db: Database) -> int:
    return scalar(db, "SELECT count(*) FROM sample WHERE item_id NOT IN (SELECT item_id FROM exclusions)")


def add(db: Database, items: Iterable[int]) -> None:
    db.conn.execute("INSERT OR IGNORE INTO sample SELECT value FROM json_each(?)", [listed(items)])


def strata(db: Database) -> list[Stratum]:
    return [Stratum(*row) for row in db.execute(f"SELECT {', '.join(Stratum._fields)} FROM strata")]


def add_stratum(db: Database, stratum: Stratum) -> None:
    db.conn.execute(f"INSERT INTO strata ({', '.join(Stratum._fields)}) VALUES (?, ?, ?, ?, ?, ?)", stratum)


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
