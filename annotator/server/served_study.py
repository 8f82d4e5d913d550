"""A study while it is served: its writer, its backups, and the worker that learns from it."""

import contextlib
import logging
import threading
import time

from annotator.common.errors import UserError
from annotator.core.study import StorageError, Study
from annotator.runtime import learner_process, process
from annotator.runtime.writer import Writer
from annotator.server.file_watch import FileWatch
from annotator.transfer.backups import taking
from annotator.transfer.backups.schedule import BackupSchedule
from db import connection

WORKER_RESTS_AFTER = 15 * 60
LONGEST_PAUSE = 30


class ServedStudy:
    def __init__(self, study: Study) -> None:
        study.revision  # noqa: B018  (a damaged study fails here, before any thread starts)
        self.study = study
        self.backups = BackupSchedule(study)
        self._file = FileWatch(study.path)
        self.writer = Writer(study, self._file)
        self._wanted_until = 0.0
        self._child: process.Child | None = None
        self._started = self._pause = 0.0
        self._stopping, self._connected = threading.Event(), threading.Event()
        self._keeper = threading.Thread(target=self._keep, name=f"keeper of {study.name}", daemon=True)
        self._keeper.start()
        self._connected.wait()

    def wake(self) -> None:
        """Somebody is working on the study, so its worker should run."""
        self._wanted_until = time.monotonic() + WORKER_RESTS_AFTER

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
                self._tend_worker()
                self.backups.run_if_due()
        finally:
            self._shut_down()

    def _tend_worker(self) -> None:
        now = time.monotonic()
        if self._child and (self._child.poll() is not None or now > self._wanted_until):
            process.stop(self._child)
            self._child = None
            # A worker that keeps dying young is started ever more slowly.
            young = now - self._started < LONGEST_PAUSE
            self._pause = min(2 * self._pause + 0.5, LONGEST_PAUSE) if young else 0
        if self._child is None and self._started + self._pause <= now < self._wanted_until:
            self._started = now
            try:
                self._child = process.spawn(learner_process.run, str(self.study.path))
            except OSError as error:
                self._pause = LONGEST_PAUSE
                logging.getLogger(__name__).error("The worker of %s cannot start: %s", self.study.name, error)

    def _shut_down(self) -> None:
        if self._child:
            process.stop(self._child)
        self.writer.stop()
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
