"""A lock that keeps writing to a study apart from checkpointing it, across threads and processes.

Before 3.51.3, SQLite can lose a commit if one connection checkpoints while another restarts the write-ahead log
(sqlite.org/wal.html, "The WAL-Reset Bug"). Its own write lock is no guard: the automatic checkpoint runs after a
commit has released it, and a `TRUNCATE` checkpoint that cannot get it goes ahead without it. So every transaction
holds this lock until its commit has returned, and every other checkpoint holds it too.

The lock is on the log's file, which SQLite never locks and which stays while any connection is open.
"""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

POLL_SECONDS = 0.002

if sys.platform == "win32":
    import msvcrt

    def _lock(file: int, locked: bool) -> None:
        os.lseek(file, 1 << 40, os.SEEK_SET)  # Windows bars a locked byte to others, so it lies past any log.
        msvcrt.locking(file, msvcrt.LK_NBLCK if locked else msvcrt.LK_UNLCK, 1)
else:
    import fcntl

    def _lock(file: int, locked: bool) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN)


class Busy(sqlite3.OperationalError):
    sqlite_errorname = "SQLITE_BUSY"


@contextmanager
def log_lock(conn: sqlite3.Connection) -> Iterator[None]:
    """Waits as long as the connection would for one of SQLite's locks, and then raises `Busy`."""
    path = conn.execute("PRAGMA database_list").fetchone()[2]
    try:
        file = os.open(f"{path}-wal", os.O_RDWR)
    except FileNotFoundError:
        file = None
    except OSError as error:
        raise sqlite3.OperationalError(error.strerror) from error
    if file is None:  # A file that is being created has no log yet.
        yield
        return
    try:
        started = time.monotonic()
        while not _acquired(file):
            if time.monotonic() - started > conn.execute("PRAGMA busy_timeout").fetchone()[0] / 1000:
                raise Busy("database is locked")
            time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            _lock(file, False)
    finally:
        os.close(file)


def _acquired(file: int) -> bool:
    try:
        _lock(file, True)
    except (BlockingIOError, PermissionError):
        return False
    return True
