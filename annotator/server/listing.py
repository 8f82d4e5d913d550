"""The studies of a workspace, as the home page lists them, and those that can be brought back."""

from dataclasses import dataclass

from annotator.common.errors import UserError
from annotator.core import backup_folder, items
from annotator.core.backup_folder import Backup
from annotator.core.study import StorageError, storage_message
from annotator.server.workspace import Workspace


@dataclass(frozen=True)
class ListedStudy:
    name: str
    title: str
    items: int = 0
    changed: float = 0.0
    problem: str = ""  # why it cannot be opened


@dataclass(frozen=True)
class LostStudy:
    """A study that was removed, or whose file is gone or cannot be read."""

    name: str  # the file name that it had
    last_copy: Backup


def listing(workspace: Workspace) -> list[ListedStudy]:
    found = []
    for name in workspace.names():
        try:
            study = workspace.study(name)
            found.append(ListedStudy(name, study.title, items.count(study), study.path.stat().st_mtime))
        except UserError as error:
            found.append(ListedStudy(name, name, problem=str(error)))
        except StorageError as error:
            found.append(ListedStudy(name, name, problem=storage_message(error)))
    return found


def lost(workspace: Workspace) -> list[LostStudy]:
    """The most recently backed up come first."""
    present, found = {study.backup_folder.tag for study in workspace.readable()}, []
    for copy in backup_folder.in_workspace(workspace.folder):
        name, _, tag = copy.path.parent.name.rpartition("-")
        if tag not in present and copy.kind != "snapshot":
            present.add(tag)
            found.append(LostStudy(name, copy))
    return found
