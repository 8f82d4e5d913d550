"""Automatic backups of a study while it is served."""

import logging
import os
import time

from annotator.common.errors import UserError
from annotator.core.study import StorageError, Study, storage_message
from annotator.transfer.backups import taking

FIRST_AFTER = 60  # seconds; coding starts first


def minutes() -> float:
    given = os.environ.get("INTERCODER_BACKUP_MINUTES") or "10"
    if not given.replace(".", "", 1).isdecimal() or not float(given):
        raise UserError(f"INTERCODER_BACKUP_MINUTES is {given}; set it to a number above 0.")
    return float(given)


class BackupSchedule:
    def __init__(self, study: Study) -> None:
        self._study, self._seconds = study, minutes() * 60
        self._due = time.monotonic() + min(FIRST_AFTER, self._seconds)
        self.failure = ""  # why the last backup was not made

    def run_if_due(self) -> None:
        if self._study.snapshot.name or time.monotonic() < self._due:
            return
        try:
            taking.take_if_changed(self._study)
            self.failure = ""
        except (UserError, StorageError, OSError) as error:
            self.failure = storage_message(error) if isinstance(error, StorageError) else str(error)
            logging.getLogger(__name__).error("%s was not backed up. %s", self._study.name, self.failure)
        self._due = time.monotonic() + self._seconds
