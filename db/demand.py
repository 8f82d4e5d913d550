"""Which items want how many coders, and whether a place on them is free."""

from collections.abc import Iterable
from typing import NamedTuple

from db.connection import Database, scalar
from db.items import AMONG, listed
from db.roles import IS_PERSON

MOST_PASSES = 3  # After so many skips or "unsure"s from experts, or from the crowd, it waits for a lead.
EVERYONE = 1_000_000  # The quota of a pilot's item that every coder gets.

PILOTS = "(SELECT id FROM rounds WHERE kind = 'pilot')"
# A coding from an earlier pilot or main round that counts still fills its place in a later one.
POOLED = "(SELECT id FROM rounds WHERE counts AND kind IN ('pilot', 'main'))"
# What was handed out in such a round can be finished while the current one counts too.
GOING = f"(SELECT id FROM rounds WHERE open OR id IN {POOLED} AND (SELECT max(open) FROM rounds WHERE id IN {POOLED}))"

# The conditions below are about one row of `demand`, and `a` is a row of `assignments`.
FILLS_A_PLACE = f"""a.item_id = demand.item_id AND (a.round_id = demand.round_id
    OR a.state != 'passed' AND a.round_id IN {POOLED} AND demand.round_id IN {POOLED})"""
TAKERS = f"""assignments AS a JOIN coders ON coders.id = a.coder_id WHERE {FILLS_A_PLACE} AND a.draw != 'test'
    AND state IN ('leased', 'coded', 'passed') AND {IS_PERSON} AND NOT set_aside"""
# A worker never meets a text from their practice or test again, nor its duplicate.
NEW_TO_CODER = f"""NOT EXISTS (
        SELECT 1 FROM assignments AS a WHERE {FILLS_A_PLACE} AND a.coder_id = :coder AND state != 'released')
    AND (SELECT text FROM items WHERE id = demand.item_id) NOT IN (
        SELECT text FROM marks CROSS JOIN items ON items.id = marks.item_id
        WHERE coder_id = :coder AND stage != 'coding')"""
CAN_GO_OUT = """(SELECT open FROM rounds WHERE id = demand.round_id)
    AND demand.item_id NOT IN (SELECT item_id FROM exclusions)
    AND (SELECT text != '' FROM items WHERE id = demand.item_id)
    AND NOT EXISTS (SELECT 1 FROM demand AS other JOIN rounds ON rounds.id = other.round_id
        WHERE other.item_id = demand.item_id AND kind = 'recoding' AND open AND (other.round_id > demand.round_id
            OR (SELECT kind != 'recoding' FROM rounds WHERE id = demand.round_id)))"""

REFRESH = f"""
UPDATE demand SET (open_expert, open_crowd) = (
    WITH taken AS (
        SELECT count(*) AS by_anyone,
               count(DISTINCT coder_id) FILTER (WHERE state != 'passed' AND role != 'crowd') AS by_experts,
               count(DISTINCT coder_id) FILTER (WHERE state != 'passed' AND role = 'crowd') AS by_crowd,
               count(*) FILTER (WHERE state = 'passed' AND role != 'crowd') AS passed_by_experts,
               count(*) FILTER (WHERE state = 'passed' AND role = 'crowd') AS passed_by_crowd
        FROM {TAKERS}
    ), places AS (
        SELECT *, max(by_experts - experts, 0) + max(by_crowd - crowd, 0) < anyone AS free_for_either
        FROM taken
    ), wanted AS (
        SELECT (by_experts < experts OR free_for_either) AND passed_by_experts < {MOST_PASSES} AS expert_wanted,
               (by_crowd < crowd OR free_for_either) AND passed_by_crowd < {MOST_PASSES} AS crowd_wanted,
               by_anyone < at_least OR anyone = {EVERYONE} AS wanted_anyway,
               {CAN_GO_OUT} AS can_go_out
        FROM places
    )
    SELECT can_go_out AND (expert_wanted OR wanted_anyway AND (experts OR anyone)),
           can_go_out AND (crowd_wanted OR wanted_anyway AND (crowd OR anyone))
    FROM wanted)
"""

Offer = tuple[int, int, str]
"""A round, an item and a draw."""


class Entry(NamedTuple):
    """An item's place in one round's queue, with what its quota depends on."""

    id: int
    item: int
    draw: str
    sampled: int
    lot: float
    experts: int
    crowd: int
    anyone: int

    @property
    def quota(self) -> tuple[int, int, int]:
        return self.experts, self.crowd, self.anyone


def put(db: Database, round_id: int, rows: Iterable[tuple[int, str, int]], anyone: int = 0) -> None:
    """Queue each (item, draw, digest of its text). An item drawn at random keeps that draw."""
    db.conn.executemany(
        """INSERT INTO demand (round_id, anyone, item_id, draw, digest, urgent, experts, crowd)
           VALUES (?1, ?2, ?3, ?4, ?5, ?4 = 'picked', 0, 0)
           ON CONFLICT (item_id, round_id) DO UPDATE SET draw = iif(draw = 'random', draw, excluded.draw),
               urgent = max(urgent, excluded.urgent), anyone = max(anyone, excluded.anyone)""",
        ((round_id, anyone, *row) for row in rows),
    )


def entries(db: Database, items: Iterable[int] | None = None) -> list[Entry]:
    """Of these items or of all, in every round but the pilots, whose quotas do not follow the plan."""
    among, values = ("", []) if items is None else (f"AND item_id {AMONG}", [listed(items)])
    sql = f"""SELECT demand.id, item_id, draw, item_id IN sample, lot, experts, crowd, anyone
              FROM demand JOIN items ON items.id = item_id WHERE round_id NOT IN {PILOTS} {among}"""
    return [Entry(*row) for row in db.conn.execute(sql, values)]


def set_quotas(db: Database, quotas: Iterable[tuple[int, int, int, int]]) -> None:
    """Each row holds the experts, crowd coders and coders of either kind wanted, then the entry's id."""
    db.conn.executemany("UPDATE demand SET experts = ?, crowd = ?, anyone = ? WHERE id = ?", quotas)


def refresh(db: Database, items: Iterable[int] | None = None) -> None:
    """Derive the free places of these items, or of all, from their assignments."""
    if items is None:
        db.conn.execute(REFRESH)
    else:
        db.conn.execute(f"{REFRESH} WHERE item_id {AMONG}", [listed(items)])


def ask_again(db: Database, round_id: int, items: list[int]) -> int:
    """Those of the items that nobody holds or is wanted for get one more place. Returns how many wait."""
    these, values = f"round_id = ? AND item_id {AMONG}", [round_id, listed(items)]
    db.conn.execute(
        f"""UPDATE demand SET at_least = 1 + (SELECT count(*) FROM {TAKERS} AND state != 'leased')
            WHERE {these} AND NOT open_expert AND NOT open_crowd AND {CAN_GO_OUT}""",
        values,
    )
    refresh(db, items)
    return scalar(db, f"SELECT count(*) FROM demand WHERE {these} AND (open_expert OR open_crowd)", values)


def unqueued_sample(db: Database, round_id: int) -> list[int]:
    """The sampled items that are not in this round's queue, in the sample's order."""
    sql = """SELECT items.id FROM sample CROSS JOIN items ON items.id = sample.item_id
             WHERE NOT EXISTS (SELECT 1 FROM demand WHERE item_id = items.id AND round_id = ?) ORDER BY lot"""
    return [item for (item,) in db.conn.execute(sql, [round_id])]


def drop_unsampled(db: Database) -> list[int]:
    """Take out the items that were queued for the sample and have left it, and return them."""
    gone = "FROM demand WHERE draw = 'random' AND item_id NOT IN sample"
    items = [item for (item,) in db.conn.execute(f"SELECT item_id {gone}")]
    db.conn.execute(f"DELETE {gone}")
    return items


def adopt(db: Database, coder: int, coded_too: bool) -> None:
    """Let anyone take the items that were kept for this coder by name, or that they coded of a declared sample."""
    db.conn.execute(
        f"""INSERT OR IGNORE INTO demand (round_id, item_id, draw, urgent, experts, crowd, anyone)
            SELECT iif(round_id IN {POOLED}, (SELECT max(id) FROM {POOLED}), round_id), item_id,
                   iif(named, 'picked', 'random'), named, 0, 0, 1
            FROM assignments WHERE coder_id = :coder
            AND (named AND (state IN ('reserved', 'leased') OR :coded) OR :coded AND item_id IN sample)""",
        {"coder": coder, "coded": coded_too},
    )


def pooled(db: Database) -> list[tuple[int, str]]:
    """Item and draw of everything queued in the pilot and main rounds that count, oldest first."""
    return db.conn.execute(
        f"SELECT item_id, draw FROM demand WHERE round_id IN {POOLED} ORDER BY id"
    ).fetchall()


def free(db: Database, coder: int, expert: bool, limit: int) -> list[Offer]:
    """The first free places on items that this coder has not had. A worker's hidden questions wait for their turn."""
    return db.conn.execute(
        f"""SELECT round_id, item_id, draw FROM demand WHERE {"open_expert" if expert else "open_crowd"}
            AND item_id NOT IN (SELECT item_id FROM marks WHERE coder_id = :coder)
            AND {NEW_TO_CODER} ORDER BY urgent DESC, id LIMIT :limit""",
        {"coder": coder, "limit": limit},
    ).fetchall()


def free_on(db: Database, item: int, coder: int, expert: bool) -> Offer | None:
    """A free place for this coder on one item."""
    return db.conn.execute(
        f"""SELECT round_id, item_id, draw FROM demand
            WHERE item_id = :item AND +{"open_expert" if expert else "open_crowd"} AND {NEW_TO_CODER}""",
        {"item": item, "coder": coder},
    ).fetchone()


def opened(db: Database) -> int:
    """Counts up with each item that enters the queue."""
    return scalar(db, "SELECT coalesce(max(id), 0) FROM demand")


def is_new(db: Database, round_id: int, item: int, digest: int) -> bool:
    """Whether neither the item nor an equal text is queued in this round, went out by name or was in a pilot."""
    sql = f"""SELECT NOT EXISTS (SELECT 1 FROM demand WHERE round_id = :round AND (item_id = :item OR digest = :digest))
        AND NOT EXISTS (SELECT 1 FROM assignments WHERE item_id = :item AND round_id = :round AND named)
        AND NOT EXISTS (SELECT 1 FROM demand CROSS JOIN assignments USING (item_id, round_id)
                        WHERE digest = :digest AND round_id IN {PILOTS} AND state != 'reserved')
        AND :item NOT IN (SELECT item_id FROM exclusions)"""
    return bool(scalar(db, sql, {"round": round_id, "item": item, "digest": digest}))


def any_unqueued(db: Database, round_id: int) -> bool:
    sql = """SELECT 1 FROM items WHERE id NOT IN (SELECT item_id FROM exclusions) AND text != ''
             AND NOT EXISTS (SELECT 1 FROM demand WHERE item_id = items.id AND round_id = ?) LIMIT 1"""
    return scalar(db, sql, [round_id]) is not None


def queued_items(db: Database, round_id: int) -> list[int]:
    return [item for (item,) in db.conn.execute("SELECT item_id FROM demand WHERE round_id = ?", [round_id])]


def waiting(db: Database) -> tuple[int, int]:
    """How many items have a free place for an expert, and for the crowd."""
    sql = "SELECT (SELECT count(*) FROM demand WHERE open_expert), (SELECT count(*) FROM demand WHERE open_crowd)"
    return db.conn.execute(sql).fetchone()


def free_entries(db: Database) -> dict[int, int]:
    """The item of each entry with a free place, by the entry's id. A pilot for everyone is never full."""
    sql = f"""SELECT id, item_id FROM demand WHERE open_expert AND anyone < {EVERYONE}
              UNION SELECT id, item_id FROM demand WHERE open_crowd AND anyone < {EVERYONE}"""
    return dict(db.conn.execute(sql))


def open_to(db: Database, entries: Iterable[int], coder: int | None, expert: bool) -> set[int]:
    """Those of the entries that this coder could take; with None, a coder who has yet to join."""
    sql = f"""SELECT id FROM demand WHERE id IN (SELECT value FROM json_each(:entries))
              AND +{"open_expert" if expert else "open_crowd"} AND {NEW_TO_CODER}"""
    return {id for (id,) in db.conn.execute(sql, {"entries": listed(entries), "coder": coder})}
