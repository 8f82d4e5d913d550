"""Imports of codings. Setting one aside changes which codings stand, and removes none."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from db import demand
from db.connection import Database
from db.items import AMONG, listed

KEY = "item_id, coder_id, round_id, variable_id"
ITS_OWN = """FROM codings WHERE id BETWEEN (SELECT first_coding FROM coding_imports WHERE id = :id)
                                     AND (SELECT last_coding FROM coding_imports WHERE id = :id)"""
SET_ASIDE = """EXISTS (SELECT 1 FROM coding_imports WHERE aside AND codings.id BETWEEN first_coding AND last_coding)"""
ANSWER = """FROM codings WHERE latest AND state NOT IN ('undone', 'inapplicable') AND item_id = assignments.item_id
            AND coder_id = assignments.coder_id AND round_id = assignments.round_id"""
RESTATE = (
    f"UPDATE codings SET latest = 0 WHERE latest AND ({KEY}) IN (SELECT {KEY} {ITS_OWN})",
    f"""UPDATE codings SET latest = 1 WHERE id IN (
            SELECT max(id) FROM codings WHERE ({KEY}) IN (SELECT {KEY} {ITS_OWN})
            AND NOT {SET_ASIDE} GROUP BY {KEY})""",
    f"""UPDATE assignments SET tab = NULL, expires = NULL,
            state = coalesce((SELECT min(iif(state = 'coded', 'coded', 'passed')) {ANSWER}),
                             iif(named, 'reserved', 'released')),
            draw = coalesce((SELECT draw {ANSWER} ORDER BY id DESC), iif(named, 'picked', draw))
        WHERE (item_id, round_id, coder_id) IN (SELECT item_id, round_id, coder_id {ITS_OWN})
        AND (state != 'leased' OR EXISTS (SELECT 1 {ANSWER}))""",
)
DRAWN = """EXISTS (SELECT 1 FROM strata JOIN items ON items.id = sample.item_id
    WHERE items.id BETWEEN first_item AND last_item AND lot <= cut
    AND (position IS NULL OR coalesce(json_extract(fields, '$[' || position || ']'), '') = value))"""


def add(db: Database, source: str, first: int, last: int, document: dict[str, Any]) -> None:
    db.execute(
        "INSERT INTO coding_imports (source, created, first_coding, last_coding, document) VALUES (?, ?, ?, ?, ?)",
        [source, time.time(), first, last, json.dumps(document)],
    )


def every(db: Database) -> list[tuple[int, str, float, int, str, int, str]]:
    """Id, source, time, number of codings, their coders as a JSON list, whether it is set aside, and document."""
    its_own = "codings WHERE codings.id BETWEEN first_coding AND last_coding"
    return db.execute(
        f"""SELECT id, source, created, (SELECT count(*) FROM {its_own}),
                   (SELECT json_group_array(name) FROM coders WHERE coders.id IN (SELECT coder_id FROM {its_own})),
                   aside, document FROM coding_imports ORDER BY id"""
    ).fetchall()


def documents(db: Database) -> dict[int, dict[str, Any]]:
    return {
        id: json.loads(document) for id, document in db.execute("SELECT id, document FROM coding_imports")
    }


def rename_sources(db: Database, rename: Callable[[str], str]) -> None:
    """Change the file names that are recorded for imports of items and of codings."""
    for table in ("imports", "coding_imports"):
        for id, source in db.execute(f"SELECT id, source FROM {table}").fetchall():
            db.execute(f"UPDATE {table} SET source = ? WHERE id = ?", [rename(source), id])


def coder_names(db: Database) -> dict[int, str]:
    return dict(db.conn.execute("SELECT id, name FROM coders"))


def answers(db: Database) -> Iterator[tuple[int, int, str, str]]:
    """The item, coder, value and note of every coding that was ever imported."""
    return db.conn.execute("SELECT item_id, coder_id, value, note FROM codings WHERE draw = 'imported'")


def rewrite(db: Database, id: int, document: dict[str, Any]) -> None:
    db.execute("UPDATE coding_imports SET document = ? WHERE id = ?", [json.dumps(document), id])


def set_aside(db: Database, id: int, aside: bool) -> None:
    """Afterwards each answer's newest coding outside the imports set aside is the one that stands."""
    db.execute("UPDATE coding_imports SET aside = ? WHERE id = ?", [aside, id])
    for statement in RESTATE:
        db.conn.execute(statement, {"id": id})
    demand.refresh(db)


def standing_values(db: Database) -> list[tuple[int, str]]:
    """Each variable and value that a standing coding has."""
    return db.execute(
        "SELECT DISTINCT variable_id, value FROM codings WHERE latest AND state = 'coded'"
    ).fetchall()


def idle_coders(db: Database) -> dict[str, int]:
    """The id, by name, of those who were only ever named by imports that are now set aside."""
    sql = """SELECT name, id FROM coders
             WHERE NOT owner AND token_hash IS NULL AND EXISTS (SELECT 1 FROM coding_imports WHERE aside)
             AND id IN (SELECT coder_id FROM codings GROUP BY coder_id HAVING NOT max(latest))"""
    return dict(db.conn.execute(sql))


def strata(db: Database) -> set[int]:
    return {id for (id,) in db.execute("SELECT id FROM strata")}


def undeclare(db: Database, strata: Sequence[int], members: Sequence[int]) -> None:
    """Remove declared strata and their members, but for those that a draw has reached since."""
    db.execute(f"DELETE FROM strata WHERE declared IS NOT NULL AND id {AMONG}", [listed(strata)])
    db.execute(f"DELETE FROM sample WHERE item_id {AMONG} AND NOT {DRAWN}", [listed(members)])
