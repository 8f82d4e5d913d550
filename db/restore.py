"""Putting the rows of a copy in place of a study's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from db.connection import Database, scalar

# Who may come in, and what was erased, is never turned back. Numbers are never given out twice, or an
# answer that waits in a browser could land on another item.
CARRIED = {
    "coders": "SELECT *, id IN (SELECT coder_id FROM main.workers) AS worker FROM main.coders",
    "sequence": "SELECT * FROM main.sqlite_sequence",
    "leases": """SELECT a.*, rounds.name FROM main.assignments AS a JOIN main.rounds ON rounds.id = round_id
                 WHERE state = 'leased'""",
    "packets": "SELECT * FROM main.packets",
    "settings": "SELECT * FROM main.settings WHERE key = 'erased'",
}
CARRY = """
UPDATE main.coders SET token_hash = NULL WHERE id IN (SELECT id FROM kept_coders)
    OR token_hash IN (SELECT token_hash FROM kept_coders);
UPDATE main.coders SET token_hash = kept.token_hash, role = kept.role FROM kept_coders AS kept
    WHERE kept.id = coders.id AND kept.created = coders.created;
INSERT OR IGNORE INTO main.coders (id, name, role, owner, set_aside, token_hash, created)
    SELECT id, name, role, owner, set_aside, token_hash, created FROM kept_coders
    WHERE NOT worker AND (owner OR token_hash IS NOT NULL OR id IN (SELECT coder_id FROM kept_packets));
DELETE FROM main.sqlite_sequence WHERE seq < (SELECT seq FROM kept_sequence WHERE name = sqlite_sequence.name);
INSERT INTO main.sqlite_sequence SELECT * FROM kept_sequence WHERE name NOT IN (SELECT name FROM main.sqlite_sequence);
INSERT OR IGNORE INTO main.assignments (round_id, item_id, coder_id, draw, state)
    SELECT round_id, item_id, coder_id, draw, 'released' FROM kept_leases
    WHERE (round_id, name) IN (SELECT id, name FROM main.rounds) AND draw != 'test'
    AND item_id IN (SELECT id FROM main.items) AND coder_id IN (SELECT id FROM main.coders);
INSERT OR REPLACE INTO main.packets SELECT * FROM kept_packets
    WHERE coder_id IN (SELECT id FROM main.coders) AND version IN (SELECT version FROM main.codebooks);
INSERT OR REPLACE INTO main.settings SELECT * FROM kept_settings
"""


def size(db: Database) -> int:
    """The bytes that a copy takes."""
    return scalar(db, "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()")


def end_links(db: Database) -> None:
    db.execute("UPDATE coders SET token_hash = NULL")


def unfreeze(db: Database) -> None:
    db.execute("DELETE FROM settings WHERE key = 'snapshot'")


@contextmanager
def attached(db: Database, source: Path) -> Iterator[None]:
    """Both pragmas and attaching work only outside a transaction."""
    db.conn.execute("ATTACH ? AS source", [str(source)])
    db.conn.execute("PRAGMA foreign_keys=OFF")
    try:
        yield
    finally:
        db.conn.execute("PRAGMA foreign_keys=ON")
        db.conn.execute("DETACH source")


def replace_rows(db: Database) -> None:
    """Call it inside `attached` and a transaction. Only rows are taken, never the source's schema."""
    for name, query in CARRIED.items():
        db.conn.execute(f"CREATE TEMP TABLE kept_{name} AS {query}")
    tables = db.conn.execute(
        "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    )
    # Checksums come after the tables whose triggers drop them.
    for name in [
        *sorted((name.replace('"', '""') for (name,) in tables), key="checksums".__eq__),
        "sqlite_sequence",
    ]:
        db.conn.execute(f'DELETE FROM main."{name}"')
        db.conn.execute(f'INSERT INTO main."{name}" SELECT * FROM source."{name}"')
    for statement in CARRY.split(";"):
        db.conn.execute(statement)
    for name in CARRIED:
        db.conn.execute(f"DROP TABLE kept_{name}")
