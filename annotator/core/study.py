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
from annotator.core import cache, study_file
from annotator.core.backup_folder import BackupFolder
from annotator.core.memory_cache import MemoryCache
from annotator.core.study_file import storage_message
from db import connection, integrity, settings
from db.connection import Database, StorageError
from db.threads import Connections

__all__ = ["About", "Snapshot", "StorageError", "Study", "cached_per_revision", "storage_message"]

P = ParamSpec("P")
R = TypeVar("R")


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
    """`name` is empty unless this study is a read-only snapshot."""

    KEY: ClassVar[str] = "snapshot"
    name: str = ""
    versions: dict[str, str] = dataclasses.field(default_factory=dict)  # of the software that made it


class Study:
    """An open study. Safe to share between threads: each gets a connection of its own."""

    def __init__(self, path: Path) -> None:
        """The file as it is, unchecked and in whatever format. Nearly always, use `open`."""
        self.path = path.resolve()
        self._connections = Connections(self.path.resolve)
        self._memory = MemoryCache()
        self.snapshot = Snapshot()

    @classmethod
    def open(cls, path: Path | str) -> "Study":
        """Open a study, bringing an older format up to date. Any other file is refused untouched."""
        path = Path(path)
        if not path.is_file():
            raise UserError(f"There is no study at {path}; check the path, or import texts to create one.")
        study_file.check_format(path)
        with cls(path) as study:
            # The log may be ahead of the file's header.
            study_file.check_format(path, connection.stored_version(study.db))
            study.load(About)  # Every page needs it, so damage here is reported at once.
            study.snapshot = study.load(Snapshot)
            # Looking into a backup must not change it.
            if not study.snapshot.name and (
                study.backup_folder.holds_study or connection.is_read_only(study.path)
            ):
                study.snapshot = Snapshot(path.stem)
            if not connection.is_current(study.db):
                study._upgrade()
        return study

    def _upgrade(self) -> None:
        if self.snapshot.name:
            locate = functools.partial(study_file.upgraded_copy, self.path, cache.folder(self))
            self.close()
            self._connections = Connections(locate)
        else:
            self.copy(self.backup_folder.new_path("before-upgrade"))
            connection.migrate(self.db)

    @classmethod
    @contextmanager
    def creating(cls, path: Path | str, about: About | None = None) -> Iterator["Study"]:
        """Fill a new study in the block. The file appears only if the block ends well; open it then."""
        with study_file.new_file(Path(path)) as partial, cls(partial) as study:
            study.save(about or About(title=Path(path).stem))
            yield study
            connection.checkpoint(study.db)  # Closing would do it too, but say nothing of a full disk.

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
            raise study_file.Damaged(fault) from error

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
            raise UserError(
                "This is a read-only snapshot or file; make changes in the study itself, or in a copy."
            )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See the study as it is at one moment, however fast people code, until the block ends or writes."""
        with self._connections.mine().reading():
            try:
                yield
            except Exception as error:
                self._blame_damage(error)
                raise

    def stop_reading(self) -> None:
        self._connections.mine().stop_reading()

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

    def cached(self, key: Any, fingerprint: Any, compute: Callable[[], R]) -> R:
        """The value last computed for `key`, so long as the `fingerprint` of its inputs is what it was then."""
        return self._memory.latest(key, fingerprint, compute, keep=not self._connections.mine().writing)


def cached_per_revision(function: Callable[Concatenate[Study, P], R]) -> Callable[Concatenate[Study, P], R]:
    """Keep a result until the study changes. Arguments must be hashable, and callers must not alter it."""

    @functools.wraps(function)
    def recall(study: Study, /, *args: P.args, **kwargs: P.kwargs) -> R:
        compute = functools.partial(function, study, *args, **kwargs)
        if study._connections.mine().writing:  # What a change computes on its way may yet be rolled back.
            return compute()
        return study._memory.at_revision(study.revision, (function, args, frozenset(kwargs.items())), compute)

    return recall
