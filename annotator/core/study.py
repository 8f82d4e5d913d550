"""A study: one SQLite file that holds everything people put in."""

import dataclasses
import functools
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Concatenate, ParamSpec, Protocol, TypeVar

from annotator.common.errors import UserError
from annotator.core import cache
from annotator.core.backup_folder import BackupFolder
from db import connection, integrity, settings
from db.connection import Database, StorageError
from db.threads import Connections

__all__ = [
    "About",
    "Snapshot",
    "StorageError",
    "Study",
    "check_format",
    "cached_per_revision",
    "storage_message",
]

P = ParamSpec("P")
R = TypeVar("R")
MOST_REMEMBERED = 64
MOST_REVISIONS = 2  # While people code, two pages may be drawing two moments.


class StoredSettings(Protocol):
    """A frozen dataclass of JSON values with defaults, stored under its KEY."""

    KEY: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Any]]


S = TypeVar("S", bound=StoredSettings)


@dataclass(frozen=True)
class About:
    KEY: ClassVar[str] = "about"
    title: str = ""
    seed: int = 1
    made_up: bool = False


@dataclass(frozen=True)
class Snapshot:
    """What makes a copy of a study a read-only snapshot. A study that is none has no name here."""

    KEY: ClassVar[str] = "snapshot"
    name: str = ""
    versions: dict[str, str] = dataclasses.field(default_factory=dict)  # of the software that made it


class Study:
    """An open study. Safe to share between threads: each gets a connection of its own."""

    def __init__(self, path: Path) -> None:
        check_sqlite()
        self.path = path.resolve()
        self._connections = Connections(self.path.resolve)
        self._memory: dict[Any, tuple[Any, Any]] = {}
        self._results: dict[Any, dict[Any, Any]] = {}  # by revision, then by call
        self.snapshot = Snapshot()

    @classmethod
    def open(cls, path: Path | str) -> "Study":
        """Open a study, bringing an older format up to date. Any other file is refused untouched."""
        path = Path(path)
        if not path.is_file():
            raise UserError(f"There is no study at {path}; `intercoder import` creates one.")
        check_format(path)
        study = cls(path)
        _refuse_newer(path, connection.stored_version(study.db))  # The log may be ahead of the file's header.
        with study:
            study.load(About)  # Every page needs it, so damage here is reported at once.
            study.snapshot = study.load(Snapshot)
            if (
                not study.snapshot.name and study.backup_folder.holds_study
            ):  # Looking into a backup must not change it.
                study.snapshot = Snapshot(path.stem)
            if connection.is_current(study.db):
                return study
            if study.snapshot.name:
                study.close()
                study._connections = Connections(
                    functools.partial(_upgraded_copy, study.path, cache.folder(study))
                )
            else:
                study.copy(study.backup_folder.new_path("before-upgrade"))
                connection.migrate(study.db)
        return study

    @classmethod
    @contextmanager
    def creating(cls, path: Path | str, about: About | None = None) -> Iterator["Study"]:
        """Fill a new study in the block. The file appears only if the block ends well; open it then."""
        path = Path(path)
        if path.exists():
            raise UserError(f"{path.name} exists already; choose another name.")
        if not path.parent.is_dir():
            raise UserError(f"There is no folder {path.parent}; create it first.")
        study = cls(connection.partial_path(path))
        try:
            connection.create(study.path)
            study.save(about or About(title=path.stem))
            settings.write(study.db, "uid", secrets.token_hex(8))
            yield study
            connection.checkpoint(study.db)  # Closing would do it too, but say nothing of a full disk.
            study.close()
            if path.exists():
                raise UserError(f"{path.name} was created by someone else meanwhile; try again.")
            connection.remove(path)
            study.path.rename(path)
        finally:
            study.close()
            connection.remove(study.path)

    @classmethod
    def create(cls, path: Path | str, about: About | None = None) -> "Study":
        with cls.creating(path, about):
            pass
        return cls.open(path)

    @classmethod
    @contextmanager
    def changing(cls, path: Path | str) -> Iterator["Study"]:
        """One all-or-nothing change to a study, which is created if it is absent."""
        if Path(path).exists():
            with cls.open(path) as study, study.write():
                yield study
        else:
            with cls.creating(path) as study, study.write():
                yield study

    @property
    def db(self) -> Database:
        return self._connections.mine().db

    def close(self) -> None:
        """Close this thread's connection. The last one to close leaves the file whole."""
        self._connections.close_mine()

    def close_everywhere(self) -> None:
        """Close every thread's connection, for good."""
        self._connections.end()

    def __enter__(self) -> "Study":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        try:
            self._blame_damage(error)
        finally:
            self.close()

    def _blame_damage(self, error: BaseException | None) -> None:
        """A flipped bit can break any code that reads it, so after an unforeseen error the file is checked."""
        if isinstance(error, ValueError | TypeError | LookupError) and (fault := integrity.damage(self.db)):
            raise Damaged(fault) from error

    @contextmanager
    def write(self) -> Iterator[Database]:
        """An all-or-nothing change. Every change goes through here, so that `revision` moves."""
        self.check_writable()
        self.stop_reading()
        with connection.transaction(self.db):
            yield self.db
            settings.write(self.db, "stamp", secrets.token_hex(8))
            integrity.add_checksums(self.db)

    def check_writable(self) -> None:
        if self.snapshot.name:
            raise UserError("This is a read-only snapshot; make changes in the study itself.")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See the study as it is at one moment, however fast people code, until the block ends or writes."""
        held = self._connections.mine()
        if held.db.conn.in_transaction:
            yield
            return
        held.db.conn.execute("BEGIN")
        held.reading = True
        try:
            yield
        except Exception as error:
            self._blame_damage(error)
            raise
        finally:
            self.stop_reading()

    def stop_reading(self) -> None:
        held = self._connections.mine()
        if held.reading:
            held.reading = False
            held.db.conn.commit()

    @property
    def _unsettled(self) -> bool:
        """What a change computes on its way may yet be rolled back."""
        held = self._connections.mine()
        return held.db.conn.in_transaction and not held.reading

    @property
    def revision(self) -> tuple[Any, ...]:
        return settings.revision(self.db)

    def load(self, kind: type[S]) -> S:
        return kind(**(settings.read(self.db, kind.KEY) or {}))

    def save(self, values: StoredSettings) -> None:
        with self.write() as db:
            settings.write(db, values.KEY, dataclasses.asdict(values))

    def copy(self, target: Path) -> None:
        """A consistent copy, also while people code."""
        connection.copy(self.db, target)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def backup_folder(self) -> BackupFolder:
        return BackupFolder(self.path, self.uid)

    @functools.cached_property
    def uid(self) -> str:
        """Tells this study from another that once had its file name."""
        return str(settings.read(self.db, "uid"))

    @property
    def title(self) -> str:
        return self.load(About).title or self.path.stem

    @property
    def seed(self) -> int:
        return self.load(About).seed

    def cached(self, key: Any, mark: Any, compute: Callable[[], R]) -> R:
        """The value last computed for `key`, so long as `mark` is what it was then."""
        if self._unsettled:
            known = self._memory.get(key)
            return known[1] if known and known[0] == mark else compute()
        known = self._memory.pop(key, None)
        if known is None or known[0] != mark:
            known = (mark, compute())
        return _keep(self._memory, key, known, MOST_REMEMBERED)[1]

    def _result(self, key: Any, compute: Callable[[], R]) -> R:
        if self._unsettled:
            return compute()
        revision = self.revision
        results = _keep(self._results, revision, self._results.get(revision, {}), MOST_REVISIONS)
        known = results.get(key) or (compute(),)
        return _keep(results, key, known, MOST_REMEMBERED)[0]


class Damaged(StorageError):
    sqlite_errorname = "SQLITE_CORRUPT"


def _upgraded_copy(path: Path, folder: Path) -> Path:
    """A snapshot or backup in an older format stays as it is, and is read through a copy in the cache."""
    copy = folder / f"upgraded-{cache.fingerprint(cache.written(path), connection.newest_version())}.db"
    if not copy.exists():
        cache.root().mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        with Study(path) as original:
            connection.copy(original.db, copy, connection.migrate)
    return copy


@functools.cache
def check_sqlite() -> None:
    if problem := connection.sqlite_problem():
        raise UserError(f"{problem}. Install Intercoder with uv, as the README shows, or use a newer Python.")


def check_format(path: Path) -> None:
    """Refuse a file that is no study, or one from a newer version, without touching it."""
    version = connection.format_version(path)
    if version is None:
        raise UserError(f"{path.name} is not an Intercoder study; check the file name.")
    _refuse_newer(path, version)


def _refuse_newer(path: Path, version: int) -> None:
    if version > connection.newest_version():
        raise UserError(f"{path.name} was saved by a newer Intercoder; upgrade Intercoder to open it.")


def _keep(kept: dict[Any, R], key: Any, value: R, most: int) -> R:
    """Store a value, and drop those that were used longest ago."""
    kept.pop(key, None)
    kept[key] = value
    for oldest in list(kept)[:-most]:
        kept.pop(oldest, None)
    return value


def cached_per_revision(function: Callable[Concatenate[Study, P], R]) -> Callable[Concatenate[Study, P], R]:
    """Keep a result until the study changes. Arguments must be hashable, and callers must not alter it."""

    @functools.wraps(function)
    def recall(study: Study, /, *args: P.args, **kwargs: P.kwargs) -> R:
        key = (function, args, tuple(sorted(kwargs.items())))
        return study._result(key, lambda: function(study, *args, **kwargs))

    return recall


def storage_message(error: StorageError) -> str:
    cause = getattr(error, "sqlite_errorname", "")
    if cause.startswith("SQLITE_BUSY"):
        return "Another long change, such as an import, is writing to the study; try again when it is done."
    unreadable = str(error).startswith(("Could not decode", "malformed JSON"))
    if unreadable or cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        fault = "a value in it cannot be read" if unreadable else error  # Python's message quotes the value.
        return f"The study's file is damaged ({fault}). Restore a backup, in the app or with `intercoder restore`."
    return f"The study could not be read or written ({error}); check the disk's free space and permissions."
