"""What the classifier needs to know quickly about the codings."""

from typing import Any

from db.connection import Database
from db.roles import IS_PERSON

_PEOPLE = f"SELECT id FROM coders WHERE {IS_PERSON}"


def coded_by_people(db: Database) -> list[int]:
    sql = f"SELECT DISTINCT item_id FROM codings WHERE coder_id IN ({_PEOPLE}) ORDER BY item_id"
    return [item for (item,) in db.conn.execute(sql)]


def machines_state(db: Database) -> list[Any]:
    """Differs whenever the machines' answers that count do. Empty if no machine takes part."""
    machines = db.conn.execute(
        f"SELECT id, name FROM coders WHERE NOT ({IS_PERSON}) AND NOT set_aside"
    ).fetchall()
    if not machines:
        return []
    newest = f"SELECT id, latest FROM codings NOT INDEXED WHERE coder_id NOT IN ({_PEOPLE}) ORDER BY id DESC LIMIT 1"
    return [
        machines,
        *(db.conn.execute(sql).fetchall() for sql in (newest, "SELECT id FROM rounds WHERE counts")),
    ]
