"""Opening, creating and copying a study file."""

import os
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import pandas as pd
from sqlite_utils import Database

from db import integrity, migrations
from db.log_lock import Busy, log_lock

__all__ = ["Database", "StorageError"]

StorageError = sqlite3.DatabaseError
APPLICATION_ID = 0x49434F44  # "ICOD"
LOCK_WAIT_SECONDS = 120
ROWS_A_PART = 10_000
# Every thread's connection has a page cache of its own. A reader's misses are met by the operating system's.
READING_CACHE_KB, WRITING_CACHE_KB = 2048, 65536
OLDEST_SQLITE = (3, 35)  # for RETURNING


def sqlite_problem() -> str:
    """Why the SQLite that comes with this Python will not do, or ""."""
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
        with suppress(StorageError), closing(sqlite3.connect(":memory:")) as conn:
            conn.execute("SELECT json_valid('1')")
            return ""
    return "Intercoder needs SQLite {}.{} or later with JSON support, and this Python has SQLite {}".format(
        *OLDEST_SQLITE, ".".join(map(str, sqlite3.sqlite_version_info))
    )


def uri(path: PurePath, query: str) -> str:
    """`Path.as_uri` makes the server of a Windows network path the URI's host, which SQLite refuses."""
    return f"file://{'' if path.as_posix().startswith('/') else '/'}{quote(os.fsencode(path.as_posix()), '/:')}?{query}"


def is_read_only(path: Path) -> bool:
    """SQLite writes its log beside the file, so the folder counts too. So does the mode, even for root."""
    writable = all(os.access(each, os.W_OK) for each in (path, path.parent))
    return path.exists() and not (writable and path.stat().st_mode & 0o222)


def format_version(path: Path) -> int | None:
    """The format version in the file's header, or None if the file is no study. Writes nothing.

    SQLite reads the header, because closing a plain handle on the file would drop the locks that
    this process holds on it.
    """
    try:
        with closing(sqlite3.connect(uri(path.resolve(), "mode=ro&immutable=1"), uri=True)) as conn:
            # A checkpoint under way can leave the header ahead of the file's length.
            conn.execute("PRAGMA writable_schema=ON")
            if conn.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                return None
            return int(conn.execute("PRAGMA user_version").fetchone()[0])
    except StorageError:
        return None


def connect(path: Path) -> Database:
    """A connection to an existing study, on which a commit is on disk when it returns."""
    path, query = path.resolve(), "mode=rw"
    if is_read_only(path):
        log, index, _ = companions(path)
        in_use = log.exists() and (log.stat().st_size or index.exists())
        query = (
            "mode=ro" if in_use else "mode=ro&immutable=1"
        )  # Only an immutable file needs no log beside it.
    conn = sqlite3.connect(
        uri(path, query), uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    conn.execute("PRAGMA foreign_keys=ON")
    conn.execute("PRAGMA synchronous=FULL")
    conn.execute("PRAGMA fullfsync=ON")  # On macOS a plain sync stops at the drive's cache.
    conn.execute("PRAGMA journal_size_limit=67108864")
    conn.execute("PRAGMA trusted_schema=OFF")
    conn.execute(f"PRAGMA cache_size=-{READING_CACHE_KB}")
    return Database(conn, execute_plugins=False)


def create(path: Path) -> None:
    """A new, empty study file in the newest format."""
    with closing(sqlite3.connect(path)) as conn:
        conn.execute(f"PRAGMA application_id={APPLICATION_ID}")
    with closing(connect(path)) as db:
        migrate(db)
        db.enable_wal()


def stored_version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def newest_version() -> int:
    return migrations.steps()[-1].format


def is_current(db: Database) -> bool:
    return not migrations.pending(db)


def migrate(db: Database) -> None:
    """Apply every pending step, all or none. Foreign keys are off, so that a step can rebuild a table."""
    db.conn.execute("PRAGMA foreign_keys=OFF")
    try:
        with transaction(db):
            migrations.apply_pending(db)
            integrity.add_checksums(db)
    finally:
        db.conn.execute("PRAGMA foreign_keys=ON")


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """A write transaction, or a savepoint inside one.

    It takes the write lock at once: a reader that upgrades later fails without waiting. Every write to a study
    that others may have open must go through here, for the sake of the `log_lock`.
    """
    if db.conn.in_transaction:
        with db.atomic():
            yield
        return
    with log_lock(db.conn):
        db.conn.execute("BEGIN IMMEDIATE")
        db.conn.execute(f"PRAGMA cache_size=-{WRITING_CACHE_KB}")
        try:
            with db.conn:
                yield
        finally:
            db.conn.execute(f"PRAGMA cache_size=-{READING_CACHE_KB}")


def wait_for_locks(db: Database, seconds: float) -> None:
    db.conn.execute(f"PRAGMA busy_timeout={round(seconds * 1000)}")


def checkpoint(db: Database) -> None:
    """Move the write-ahead log into the file, so that a plain copy of the file is whole, and empty the log.

    It waits for nobody: while someone writes or reads, the log or a part of it stays for the next time.
    """
    patience = scalar(db, "PRAGMA busy_timeout") / 1000
    wait_for_locks(db, 0)
    try:
        with suppress(Busy), log_lock(db.conn):
            db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        wait_for_locks(db, patience)


def scrub(db: Database) -> None:
    """Rewrite the file and empty its log: both keep old copies of rows that were moved or changed."""
    with log_lock(db.conn):
        db.conn.execute("VACUUM")
        if db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise StorageError("another program is reading it")


def companions(path: Path) -> list[Path]:
    """The files that SQLite keeps beside an open one; the first is the write-ahead log."""
    return [path.with_name(path.name + ending) for ending in ("-wal", "-shm", "-journal")]


def remove(path: Path) -> None:
    """A log left behind would be replayed into the next file of this name."""
    for each in (path, *companions(path)):
        each.unlink(missing_ok=True)


def partial_path(path: Path) -> Path:
    """A hidden name under which to write a file until it is whole. What a crash left there a day ago goes."""
    for left in path.parent.glob(f".*.{'[0-9a-f]' * 8}.partial"):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > 24 * 3600:
                remove(left)
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")


def copy(db: Database, target: Path, finish: Callable[[Database], None] = lambda copied: None) -> None:
    """Write a consistent copy to `target`, which is either whole or absent. `finish` may check or change it."""
    partial = partial_path(target)
    try:
        with closing(sqlite3.connect(partial)) as conn:
            db.conn.backup(conn)
        with closing(connect(partial)) as copied:
            finish(copied)
            checkpoint(copied)
        partial.replace(target)
    finally:
        remove(partial)


def frame(db: Database, sql: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> pd.DataFrame:
    """A query's rows, under its column names. Read in parts, since as tuples they take many times the room."""
    cursor = db.conn.execute(sql, parameters)
    names, parts = [column[0] for column in cursor.description], list[pd.DataFrame]()
    while (rows := cursor.fetchmany(ROWS_A_PART)) or not parts:
        parts.append(pd.DataFrame.from_records(rows, columns=names))
    if len(parts) == 1:
        return parts[0]
    table = pd.concat(parts, ignore_index=True)
    for name in table.columns[table.dtypes == "object"]:  # A part that held only NULL had no type.
        table[name] = table[name].tolist()
    return table


def scalar(db: Database, sql: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> Any:
    """The first value of a query's first row, or None without a row."""
    row = db.conn.execute(sql, parameters).fetchone()
    return None if row is None else row[0]
