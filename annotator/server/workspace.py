"""A workspace: the folder of studies that one server serves."""

import contextlib
import functools
import re
import secrets
import threading
from pathlib import Path

from annotator.common.errors import UserError
from annotator.core import backup_folder, cache
from annotator.core.study import StorageError, Study
from annotator.runtime import jobs
from annotator.runtime.learners import Learners
from annotator.runtime.writer import Writer
from annotator.server.ownership import Ownership, default_folder
from annotator.server.served_study import ServedStudy
from annotator.transfer.backups import restoring, taking
from db import connection

SUFFIX = ".db"
NOT_STUDIES = (".damaged", "-wal", "-shm", "-journal")


def _is_study(path: Path) -> bool:
    hidden = path.name.startswith(".") or path.name.endswith(NOT_STUDIES)
    return not hidden and path.is_file() and bool(connection.format_version(path))


def snapshot_address(study: Study, snapshot: backup_folder.Backup) -> str:
    """What stands for a snapshot in the browser's address, where a study has its file name."""
    return f"{study.name}/{snapshot.id}"


def split_address(address: str) -> tuple[str, str]:
    name, _, snapshot = address.partition("/")
    return name, snapshot


class Workspace:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self.ownership = Ownership(folder)
        self.owner_key = self.ownership.key()
        self.link_token = secrets.token_urlsafe(24)  # In the printed link; good until the server stops.
        self._running: dict[str | Path, ServedStudy] = {}  # studies by name, snapshots by path
        self._lock = threading.Lock()
        self._closed = False
        self._writer = Writer("annotator.server.posts")
        self._learners = Learners()

    def names(self) -> list[str]:
        """The file names of the studies, the last changed first."""
        found = [path for path in self.folder.iterdir() if _is_study(path)]
        return [path.name for path in sorted(found, key=lambda path: -path.stat().st_mtime)]

    def running(self, name: str) -> ServedStudy:
        if (running := self._running.get(name)) and not running.over():
            return running
        # Only a name from the listing will do: it cannot lead out of the folder, nor to one file in two ways.
        if all(path.name != name for path in self.folder.iterdir()) or not _is_study(self.folder / name):
            raise UserError("This workspace has no such study.")
        return self._open(name, self.folder / name)

    def snapshot(self, name: str, id: str) -> ServedStudy:
        for copy in self.study(name).backup_folder.copies():
            if copy.id == id and copy.kind == "snapshot":
                return self._open(copy.path, copy.path)
        raise UserError("This study has no such snapshot.")

    def put_away(self, path: Path) -> None:
        """Close a snapshot, if it is open, so that its file can be deleted."""
        with self._lock:
            if running := self._running.pop(path, None):
                running.stop()

    def remove(self, name: str) -> Path:
        """Take a study out of the workspace. Its backups stay, and a last one is returned."""
        path = self.study(name).path
        with self._lock:  # No answer arrives after the copy.
            if running := self._running.pop(name, None):
                running.stop()
            with Study.open(path) as study:
                jobs.stop_all(study)
                kept = taking.take(study, "removed")
                cache.forget(study)
            connection.remove(path)
        return kept

    def restore(self, name: str, source: Path) -> Path | None:
        """`restoring.restore_file` for a study that may be open. A damaged file is closed first."""
        path = self.folder / name
        if restoring.is_sound(path):
            return restoring.restore(self.study(name), source)
        with self._lock:
            if running := self._running.pop(name, None):
                running.stop()
            return restoring.restore_file(path, source)

    def readable(self) -> list[Study]:
        found = []
        for name in self.names():
            with contextlib.suppress(UserError, StorageError):
                found.append(self.study(name))
        return found

    def bring_in(self, source: Path, name: str) -> str:
        """Add a study from a backup or a download, and return its file name.

        A study that was here as `name` gets that name again, so that its links work.
        """
        with Study(source) as copy:
            uid = copy.uid
        for present in self.readable():
            if present.uid == uid:
                raise UserError(
                    f"This study is here already, as “{present.title}”. To go back to this copy, open the "
                    "study and restore the file on its Backups page."
                )
        path = self.folder / Path(name).name
        if not backup_folder.BackupFolder(path, uid).folder.is_dir() or any(
            path == each.path for each in self.readable()
        ):
            path = self.new_path(path.stem)
        self.restore(path.name, source)
        return path.name

    def _open(self, key: str | Path, path: Path) -> ServedStudy:
        with self._lock:
            # All of them, since a file that was renamed must be closed under its old name first.
            for over in [each for each, running in self._running.items() if running.over()]:
                self._running.pop(over).stop()
            if self._closed:
                raise StorageError("the server is stopping")
            if key not in self._running:
                with Study.open(path) as study:
                    self._running[key] = ServedStudy(study, self._writer, self._learners)
            return self._running[key]

    def study(self, name: str) -> Study:
        return self.running(name).study

    def new_path(self, title: str) -> Path:
        """A free file name that every operating system accepts."""
        stem = re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "study"
        if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem):
            stem += "-study"
        path, number = self.folder / f"{stem}{SUFFIX}", 1
        while path.exists():
            number += 1
            path = self.folder / f"{stem}-{number}{SUFFIX}"
        return path

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._running:
                self._running.popitem()[1].stop()
            self._writer.stop()
            self._learners.stop()


@functools.cache
def served() -> Workspace:
    """The workspace of this server process."""
    return Workspace(default_folder())
