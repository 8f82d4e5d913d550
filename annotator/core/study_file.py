"""A study's file before it is open: whether it can be opened, making a new one, and what its errors mean."""

import functools
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from annotator.common.errors import UserError
from annotator.core import cache
from db import connection, settings
from db.connection import StorageError


class Damaged(StorageError):
    sqlite_errorname = "SQLITE_CORRUPT"


@functools.cache
def check_sqlite() -> None:
    if problem := connection.sqlite_problem():
        raise UserError(f"{problem}. Install Intercoder with uv, as the README shows, or use a newer Python.")


def check_format(path: Path, version: int | None = None) -> None:
    """Refuse a file that is no study, or one from a newer Intercoder, without touching it."""
    check_sqlite()
    if (version := version or connection.format_version(path)) is None:
        raise UserError(f"{path.name} is not an Intercoder study; check the file name.")
    if version > connection.newest_version():
        raise UserError(f"{path.name} was saved by a newer Intercoder; upgrade Intercoder to open it.")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """An empty study under a hidden name. It gets the name `path` if the block ends well, having closed it."""
    check_sqlite()
    if path.exists():
        raise UserError(f"{path.name} exists already; choose another name.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}; create it first.")
    partial = connection.partial_path(path.resolve())
    try:
        connection.create(partial)
        with closing(connection.connect(partial)) as db:
            settings.write(db, "uid", secrets.token_hex(8))
        yield partial
        if path.exists():
            raise UserError(f"{path.name} was created by someone else meanwhile; try again.")
        connection.remove(path)
        partial.rename(path)
    finally:
        connection.remove(partial)


def upgraded_copy(path: Path, folder: Path) -> Path:
    """A snapshot or backup in an older format stays as it is, and is read through a copy in the cache."""
    copy = folder / f"upgraded-{cache.fingerprint(cache.written(path), connection.newest_version())}.db"
    if not copy.exists():
        cache.make_folder(folder)
        with closing(connection.connect(path)) as db:
            connection.copy(db, copy, connection.migrate)
    return copy


def storage_message(error: StorageError) -> str:
    cause = getattr(error, "sqlite_errorname", "")
    if cause.startswith("SQLITE_BUSY"):
        return "Another long change, such as an import, is writing to the study; try again when it is done."
    unreadable = str(error).startswith(("Could not decode", "malformed JSON"))
    if unreadable or cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        fault = "a value in it cannot be read" if unreadable else error  # Python's message quotes the value.
        return f"The study's file is damaged ({fault}). Restore one of its backups."
    return f"The study could not be read or written ({error}); check the disk's free space and permissions."
