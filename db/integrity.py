"""Finding damage in a study file. SQLite's own check looks at the structure, and not at what a text holds."""

import json
import zlib
from collections.abc import Iterator
from sqlite3 import DatabaseError

from sqlite_utils import Database

JSON_COLUMNS = {
    "codebooks": ["document"],
    "coding_imports": ["document"],
    "items": ["fields"],
    "jobs": ["document"],
    "llm_prompts": ["accepted", "document"],
    "llm_replies": ["answers"],
    "llm_runs": ["options"],
    "packets": ["places"],
    "questions": ["key"],
    "settings": ["value"],
    "strata": ["listed"],
    "workers": ["background"],
}
# The codebook and the settings give meaning to everything else, so each has a checksum. Triggers drop a row's
# checksum when SQL changes the row; one that differs therefore shows that the bytes changed in another way.
DOCUMENTS = """SELECT 'codebooks' AS source, CAST(version AS TEXT) AS name, document FROM codebooks
               UNION ALL SELECT 'settings', key, value FROM settings"""
WITH_CHECKSUMS = f"""SELECT source, name, CAST(document AS BLOB), checksum
                     FROM ({DOCUMENTS}) LEFT JOIN checksums USING (source, name)"""


def add_checksums(db: Database) -> None:
    """For the documents that were written since the last call."""
    new = db.conn.execute(f"{WITH_CHECKSUMS} WHERE checksum IS NULL").fetchall()
    db.conn.executemany(
        "INSERT INTO checksums VALUES (?, ?, ?)", [(*key, zlib.crc32(data)) for *key, data, _ in new]
    )


def damage(db: Database) -> str:
    """The first fault that is found, or "". The file may be in any format."""
    try:
        return next(_faults(db), "")
    except DatabaseError as error:
        return str(error)


def _faults(db: Database) -> Iterator[str]:
    if (found := db.conn.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        yield " ".join(found.split())
    for table in db.tables:
        for column in (column.name for column in table.columns if column.type == "TEXT"):
            if not _readable(db, table.name, column):
                yield f"a value in the table {table.name} cannot be read"
    if db["checksums"].exists():
        for source, _, data, checksum in db.conn.execute(WITH_CHECKSUMS).fetchall():
            if checksum not in (None, zlib.crc32(data)):
                yield f"a value in the table {source} is not what was saved"


def _readable(db: Database, table: str, column: str) -> bool:
    """SQLite picks out the few values that Python has to look at."""
    is_json = column in JSON_COLUMNS.get(table, ())
    table, column = ('"{}"'.format(name.replace('"', '""')) for name in (table, column))
    suspect = f"{column} GLOB '*[^\x01-\x7f]*'" + (f" OR NOT json_valid({column})" if is_json else "")
    try:
        for (data,) in db.conn.execute(
            f"SELECT CAST({column} AS BLOB) FROM {table} WHERE {column} IS NOT NULL AND ({suspect})"
        ):
            text = data.decode()
            if is_json:
                json.loads(text)
    except ValueError:
        return False
    return True
