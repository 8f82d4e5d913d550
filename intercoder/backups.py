"""Copying a study, and going back to a copy."""

from pathlib import Path
from typing import TYPE_CHECKING

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method, user_errors

if TYPE_CHECKING:
    import pandas as pd


class BackupMethods(StudyBase):
    @study_method
    def backup(self, output: FilePath | None = None, *, snapshot: str | None = None) -> Path:
        """Make a checked copy, also while people code, and return where it is.

        It goes to the new file `output`, or else among the study's backups. With `snapshot`, it is kept there
        under that name and can never be changed.
        """
        from annotator.transfer.backups import snapshots, taking

        if snapshot is None:
            return taking.take(self._study, target=Path(output).expanduser() if output else None)
        if output:
            raise UserError(
                "A snapshot stays with the study's backups, so it takes no output file.", "output"
            )
        return snapshots.keep(self._study, snapshot)

    def backups(self) -> "pd.DataFrame":
        """The study's copies, the newest first. Columns: made, why, items, codings and file."""
        return backups(self._study.path)

    @study_method
    def restore(self, backup: FilePath) -> Path:
        """Go back to a copy of this study. What it held until now is backed up first, and that file returned."""
        from annotator.transfer.backups import restoring

        return restoring.restore(self._study, Path(backup).expanduser())


def backups(path: FilePath) -> "pd.DataFrame":
    """As `Study.backups`, also for a study that is deleted or damaged."""
    from annotator.transfer.backups import restoring

    with user_errors():
        return restoring.choices(Path(path).expanduser())


def restore(path: FilePath, backup: FilePath) -> Path | None:
    """As `Study.restore`, also for a study that is deleted or damaged. Returns where its old content now is."""
    from annotator.transfer.backups import restoring

    with user_errors():
        return restoring.restore_file(Path(path).expanduser(), Path(backup).expanduser())
