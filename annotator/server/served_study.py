"""A study while it is served: storing answers, checkpoints, backups and its learner."""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

from annotator.common.errors import UserError
from annotator.core.study import StorageError, Study
from annotator.runtime import learner_process, process
from annotator.runtime.writer import Writer
from annotator.server.file_watch import FileWatch
from annotator.transfer.backups import taking
from annotator.transfer.backups.schedule import BackupSchedule
from db import connection

R = TypeVar("R")
IDLE_SECONDS = 0.5
LEARNER_RESTS_AFTER = 15 * 60
LONGEST_PAUSE = 30


class ServedStudy:
    def __init__(self, study: Study, writer: Writer) -> None:
        study.revision  # noqa: B018  (a damaged study fails here, before any thread starts)
        self.study = study
        self.backups = BackupSchedule(study)
        self._file = FileWatch(study.path)
        self._writer, self._checkpoint_due = writer, 0.0
        self._submitting, self._closed = threading.Lock(), False
        self._wanted_until = 0.0
        self._child: process.Child | None = None
        self._started = self._pause = 0.0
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

    @property
    def writer(self) -> Any:
        return SimpleNamespace(
            submit=lambda change: asyncio.ensure_future(self.commit(change.func, *change.args[1:]))
        )

    def _check_file(self) -> None:
        if self._closed or self._file.gone():
            raise StorageError("it was closed, or its file was moved, replaced or deleted")

    def wake(self) -> None:
        """Somebody is working on the study, so its learner and the writer should run."""
        self._writer.start()
        self._wanted_until = time.monotonic() + LEARNER_RESTS_AFTER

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
                self._tend_learner()
                self._checkpoint_if_idle()
                self.backups.run_if_due()
        finally:
            self._shut_down()

    def _checkpoint_if_idle(self) -> None:
        if time.monotonic() > self._checkpoint_due:
            self._checkpoint_due = time.monotonic() + IDLE_SECONDS
            with contextlib.suppress(StorageError):  # On a full disk the log keeps all until there is room.
                self._file.checkpoint(self.study.db)

    def _tend_learner(self) -> None:
        now = time.monotonic()
        if self._child and (self._child.poll() is not None or now > self._wanted_until):
            process.stop(self._child)
            self._child = None
            # A learner that keeps dying young is started ever more slowly.
            young = now - self._started < LONGEST_PAUSE
            self._pause = min(2 * self._pause + 0.5, LONGEST_PAUSE) if young else 0
        if self._child is None and self._started + self._pause <= now < self._wanted_until:
            self._started = now
            try:
                self._child = process.spawn(learner_process.run, str(self.study.path))
            except OSError as error:
                self._pause = LONGEST_PAUSE
                logging.getLogger(__name__).error(
                    "The learner of %s cannot start: %s", self.study.name, error
                )

    def _shut_down(self) -> None:
        if self._child:
            process.stop(self._child)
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
