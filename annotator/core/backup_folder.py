"""Where the copies of a study lie. A copy's file name tells when and why it was made."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

FOLDER = "backups"
KINDS = {
    "automatic": "Automatic",
    "by-hand": "By hand",
    "before-upgrade": "Before an upgrade",
    "before-restore": "Before a restore",
    "rescued": "Rescued when the file was moved or deleted",
    "removed": "When the study was removed",
    "snapshot": "Snapshot",
}
STAMP = "%Y%m%dT%H%M%S.%fZ"
NAME = re.compile(rf"([0-9]{{8}}T[0-9]{{6}}\.[0-9]{{6}}Z)-({'|'.join(KINDS)})\.db")


@dataclass(frozen=True, order=True)
class Backup:
    taken: datetime
    kind: str
    path: Path

    @property
    def id(self) -> str:
        return self.path.stem


@dataclass(frozen=True)
class BackupFolder:
    """The copies of one study. They are found by its `uid`, so renaming the file loses none."""

    study_path: Path
    uid: str

    @property
    def tag(self) -> str:
        return hashlib.sha256(self.uid.encode(errors="replace")).hexdigest()[:8]

    @property
    def holds_study(self) -> bool:
        """Whether the study is itself one of the copies."""
        return bool(NAME.fullmatch(self.study_path.name)) and self.study_path.parent.name.endswith(self.tag)

    @property
    def folder(self) -> Path:
        around = self.study_path.parent
        return around if self.holds_study else around / FOLDER / f"{self.study_path.name}-{self.tag}"

    def new_path(self, kind: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{datetime.now(UTC):{STAMP}}-{kind}.db"

    def _with_this_uid(self) -> list[Path]:
        return list(self.folder.parent.glob(f"*-{self.tag}"))

    def _own(self) -> list[Path]:
        """This file's folder, and those of its earlier names. A file beside it with the same uid keeps its own."""
        taken = {f"{path.name}-{self.tag}" for path in self.folder.parent.parent.iterdir()}
        return [
            folder for folder in self._with_this_uid() if folder == self.folder or folder.name not in taken
        ]

    def copies(self) -> list[Backup]:
        return _in_folders(self._own())

    def settled_paths(self) -> list[Path]:
        """Every copy, once any that is half written has been thrown away. An erasure must reach them all."""
        for folder in self._with_this_uid():
            for partial in folder.glob(".*.partial*"):
                partial.unlink(missing_ok=True)
        return [copy.path for copy in _in_folders(self._with_this_uid())]


def _in_folders(folders: list[Path]) -> list[Backup]:
    """The newest first."""
    named = ((path, NAME.fullmatch(path.name)) for folder in folders for path in folder.iterdir())
    found = [
        Backup(datetime.strptime(name[1], STAMP).replace(tzinfo=UTC), name[2], path)
        for path, name in named
        if name
    ]
    return sorted(found, reverse=True)


def in_workspace(folder: Path) -> list[Backup]:
    """The copies of every study that lies in this folder, or once did."""
    return _in_folders(list(folder.glob(f"{FOLDER}/*-{'[0-9a-f]' * 8}/")))


def left_by(study_path: Path) -> list[Backup]:
    """The copies made of any study under this file name, for when the file itself cannot be read."""
    return [copy for copy in in_workspace(study_path.parent) if copy.path.parent.name[:-9] == study_path.name]
