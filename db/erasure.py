"""Removing one coder from a study file, bytes and all."""

from db.connection import Database, scalar

POINTING_AT_CODERS = """SELECT tables.name, keys."from"
                        FROM sqlite_schema AS tables, pragma_foreign_key_list(tables.name) AS keys
                        WHERE tables.type = 'table' AND keys."table" = 'coders'"""


def participants(db: Database) -> dict[int, str]:
    sql = """SELECT id, coalesce(platform_id || ' (' || name || ')', name)
             FROM coders LEFT JOIN workers ON coder_id = id WHERE NOT owner ORDER BY id"""
    return dict(db.conn.execute(sql))


def created(db: Database, coder: int) -> float | None:
    """With the id, this tells a coder from one who has that id in another file."""
    return scalar(db, "SELECT created FROM coders WHERE id = ?", [coder])


def names(db: Database, coder: int) -> list[str]:
    """The coder's name and, for a worker, their platform's id."""
    sql = "SELECT name, platform_id FROM coders LEFT JOIN workers ON coder_id = id WHERE id = ?"
    return list(filter(None, db.conn.execute(sql, [coder]).fetchone()))


def delete(db: Database, coder: int) -> None:
    """Delete the coder and every row that refers to them, in whichever format the file is."""
    db.conn.execute("PRAGMA secure_delete=ON")
    for table, column in db.conn.execute(POINTING_AT_CODERS).fetchall():
        table, column = (name.replace('"', '""') for name in (table, column))
        db.conn.execute(f'DELETE FROM "{table}" WHERE "{column}" = ?', [coder])
    db.conn.execute("DELETE FROM coders WHERE id = ?", [coder])
