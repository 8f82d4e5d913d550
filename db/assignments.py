"""Who holds or has had which item. Every change also updates the item's free places.

A lease with no expiry belongs to a packet, and lasts until the packet is recalled or its round is over.
"""

from collections.abc import Iterable, Sequence

from db import demand
from db.connection import Database, scalar
from db.items import AMONG, listed

RELEASE = """UPDATE assignments SET state = iif(named, 'reserved', 'released'), tab = NULL, expires = NULL
             WHERE state = 'leased' AND {} RETURNING item_id"""
PUT = """INSERT INTO assignments (round_id, item_id, coder_id, draw, state, tab, expires) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (item_id, round_id, coder_id) DO UPDATE
         SET draw = excluded.draw, state = excluded.state, tab = excluded.tab, expires = excluded.expires"""


def put(
    db: Database,
    rows: Sequence[tuple[int, int, int, str]],
    state: str,
    tab: str | None = None,
    expires: float | None = None,
) -> None:
    """Give each (round, item, coder, draw) this state."""
    db.conn.executemany(PUT, ((*row, state, tab, expires) for row in rows))
    demand.refresh(db, {row[1] for row in rows})


def reserve(db: Database, round_id: int, items: Iterable[int], coder: int) -> int:
    """Keep items for one coder, less those that they have had or that cannot go out. Returns how many.

    They go out in this order: an item that the coder once held and gave back gets a new row, at its place.
    """
    return db.conn.executemany(
        f"""INSERT OR REPLACE INTO assignments (round_id, item_id, coder_id, draw, state, named)
            SELECT round_id, item_id, :coder, 'picked', 'reserved', 1
            FROM (SELECT :round AS round_id, id AS item_id FROM items WHERE id = :item AND text != '') AS demand
            WHERE item_id NOT IN (SELECT item_id FROM exclusions) AND {demand.NEW_TO_CODER}""",
        ({"round": round_id, "item": int(item), "coder": coder} for item in items),
    ).rowcount


def reserved(db: Database, coder: int, limit: int) -> list[demand.Offer]:
    return db.conn.execute(
        f"""SELECT round_id, item_id, draw FROM assignments WHERE coder_id = ? AND state = 'reserved'
           AND draw = 'picked' AND round_id IN {demand.GOING}
           AND item_id NOT IN (SELECT item_id FROM exclusions) ORDER BY id LIMIT ?""",
        [coder, limit],
    ).fetchall()


def hand_back(db: Database, coder: int, coded_too: bool) -> None:
    """A coder has left: what they hold, or was kept for them, goes to the others."""
    demand.adopt(db, coder, coded_too)
    db.conn.execute(
        """UPDATE assignments SET state = 'released', named = 0, tab = NULL, expires = NULL
           WHERE coder_id = ? AND state IN ('reserved', 'leased')""",
        [coder],
    )
    refresh_coder(db, coder)


def items_of(db: Database, coder: int) -> list[int]:
    return [
        item for (item,) in db.conn.execute("SELECT item_id FROM assignments WHERE coder_id = ?", [coder])
    ]


def refresh_coder(db: Database, coder: int) -> None:
    demand.refresh(db, items_of(db, coder))


def held(db: Database, coder: int, tab: str) -> list[tuple[int, int]]:
    """Round and item of what one tab has on lease."""
    sql = "SELECT round_id, item_id FROM assignments WHERE coder_id = ? AND state = 'leased' AND tab = ? ORDER BY id"
    return db.conn.execute(sql, [coder, tab]).fetchall()


def renew(db: Database, coder: int, tab: str, before: float, expires: float) -> None:
    db.conn.execute(
        "UPDATE assignments SET expires = ? WHERE coder_id = ? AND state = 'leased' AND tab = ? AND expires < ?",
        [expires, coder, tab, before],
    )


def pin(db: Database, coder: int, tab: str) -> None:
    """Let the leases of this tab never run out."""
    sql = "UPDATE assignments SET expires = NULL WHERE coder_id = ? AND state = 'leased' AND tab = ?"
    db.conn.execute(sql, [coder, tab])


def _release(db: Database, condition: str, parameters: Sequence[object]) -> None:
    if items := [item for (item,) in db.conn.execute(RELEASE.format(condition), parameters)]:
        demand.refresh(db, items)


def release_expired(db: Database, now: float) -> None:
    _release(db, "expires < ?", [now])


def release(db: Database, coder: int, tab: str | None = None) -> None:
    """Take back what one tab of a coder holds, or all their tabs but for packets."""
    _release(db, "coder_id = ?1 AND (tab = ?2 OR ?2 IS NULL AND expires NOT NULL)", [coder, tab])


def release_items(db: Database, items: Iterable[int], coder: int | None = None) -> None:
    """Take these back from this coder, or from whoever got them from the queue, so that they go out afresh."""
    from_queue = "expires NOT NULL AND NOT named AND draw != 'test'"
    _release(
        db, f"{from_queue} AND coder_id = coalesce(?, coder_id) AND item_id {AMONG}", [coder, listed(items)]
    )


def release_all(db: Database) -> None:
    _release(db, "expires NOT NULL", [])


def release_withdrawn(db: Database) -> None:
    """Take back excluded items and those of rounds that are over. A main round's packets outlast a pilot."""
    over = f"round_id NOT IN {demand.GOING} AND (expires NOT NULL OR round_id NOT IN {demand.POOLED})"
    _release(db, f"(item_id IN (SELECT item_id FROM exclusions) OR {over})", [])


def draw_of(db: Database, round_id: int, item: int, coder: int) -> str | None:
    """Why the coder was handed this item, or None if they never were."""
    sql = "SELECT draw FROM assignments WHERE item_id = ? AND round_id = ? AND coder_id = ?"
    return scalar(db, sql, [item, round_id, coder])


def tally(db: Database, coder: int) -> tuple[int, int]:
    """How many items the coder has answered on the deck, and how many they hold."""
    sql = """SELECT (SELECT count(*) FROM assignments WHERE coder_id = :coder AND state IN ('coded', 'passed')
                         AND draw IN ('random', 'active', 'test', 'picked')),
                    (SELECT count(*) FROM assignments WHERE coder_id = :coder AND state = 'leased')"""
    return db.conn.execute(sql, {"coder": coder}).fetchone()


def in_progress(db: Database, coder: int) -> tuple[int, int]:
    """In the rounds that are still going: how many items the coder has answered, and holds or has waiting."""
    sql = f"""SELECT count(*) FILTER (WHERE state IN ('coded', 'passed')),
                     count(*) FILTER (WHERE state IN ('leased', 'reserved')
                                      AND item_id NOT IN (SELECT item_id FROM exclusions))
              FROM assignments WHERE coder_id = ? AND draw != 'imported' AND round_id IN {demand.GOING}"""
    return db.conn.execute(sql, [coder]).fetchone()
