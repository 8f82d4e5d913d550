"""A study while it is served: storing answers, checkpoints, backups and its learner."""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from annotator.common.errors import UserError
from annotator.core.study import StorageError, Study
from annotator.runtime.learners import Learners
from annotator.runtime.writer import Writer
from annotator.server.file_watch import FileWatch
from annotator.transfer.backups import taking
from annotator.transfer.backups.schedule import BackupSchedule
from db import connection

R = TypeVar("R")
IDLE_SECONDS = 0.5


class ServedStudy:
    def __init__(self, study: Study, writer: Writer, learners: Learners) -> None:
        study.revision  # noqa: B018  (a damaged study fails here, before any thread starts)
        self.study = study
        self.backups = BackupSchedule(study)
        self._file = FileWatch(study.path)
        self._writer, self._checkpoint_due = writer, 0.0
        self._submitting, self._closed = threading.Lock(), False
        self._learners, self._demand = learners, learners.add(study)
        self._stopping, self._connected = threading.Event(), threading.Event()
        self._keeper = threading.Thread(target=self._keep, name=f"keeper of {study.name}", daemon=True)
        self._keeper.start()
        self._connected.wait()

    async def commit(self, function: Callable[..., R], *arguments: Any) -> R:
        """Have the writer run `function(study, *arguments)`, and return its result once the change is on disk."""
        self._checkpoint_due = time.monotonic() + IDLE_SECONDS
        with self._submitting:  # No change may follow the one that closes the file.
            self._check_file()
            future = self._writer.submit(self.study.path, function, *arguments)
        result = await asyncio.wrap_future(future)
        self._check_file()
        return result

    def _check_file(self) -> None:
        if self._closed or self._file.gone():
            raise StorageError("it was closed, or its file was moved, replaced or deleted")

    def wake(self) -> None:
        """Somebody is working on the study, so its learner and the writer should run."""
        self._writer.start()
        self._demand.wanted = time.monotonic()

    def over(self) -> bool:
        """Whether the file under this name is no longer the one that was opened."""
        return self._file.gone() or not self._keeper.is_alive()

    def stop(self) -> None:
        self._stopping.set()
        self._keeper.join()

    def _keep(self) -> None:
        try:
            try:
                self.study.revision  # noqa: B018  (an open connection can still read the file once it is deleted)
            finally:
                self._connected.set()
            while not self._file.gone() and not self._stopping.wait(0.1):
                self._checkpoint_if_idle()
                self.backups.run_if_due()
        finally:
            self._shut_down()

    def _checkpoint_if_idle(self) -> None:
        if time.monotonic() > self._checkpoint_due:
            self._checkpoint_due = time.monotonic() + IDLE_SECONDS
            with contextlib.suppress(StorageError):  # On a full disk the log keeps all until there is room.
                self._file.checkpoint(self.study.db)

    def _shut_down(self) -> None:
        self._learners.remove(self.study)
        with self._submitting:
            self._closed = True
        self._writer.close_study(self.study.path)
        if self._file.gone() and self._file.moved and not self.study.snapshot.name:
            with contextlib.suppress(UserError, StorageError):
                rescued = taking.take(self.study, "rescued")
                logging.getLogger(__name__).warning(
                    "%s was moved, replaced or deleted while it was served. All it held is in %s",
                    self.study.name,
                    rescued,
                )
        with contextlib.suppress(StorageError):
            connection.checkpoint(self.study.db)
        self.study.close_everywhere()
