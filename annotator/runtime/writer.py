"""Group commit: one thread writes for every deck of a study, and answers each only once it is on disk."""

import contextlib
import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from annotator.core.study import StorageError, Study
from annotator.runtime import group
from annotator.runtime.group import Change
from annotator.server.deputy import Deputy
from annotator.server.file_watch import FileWatch

R = TypeVar("R")
IDLE_SECONDS = 0.5
LARGEST_GROUP = 64


class Writer:
    def __init__(self, study: Study, watch: FileWatch) -> None:
        self._study, self._watch, self._deputy = study, watch, Deputy(study)
        self._waiting: queue.SimpleQueue[tuple[Change, Future[Any]] | None] = queue.SimpleQueue()
        self._stopped = False
        self._lock = threading.Lock()
        self._failure = ""
        self._thread = threading.Thread(target=self._run, name=f"writer of {study.name}", daemon=True)
        self._thread.start()

    def submit(self, change: Callable[[], R]) -> Future[R]:
        """A `functools.partial` may go to the deputy: it must pickle, and be safe to run twice."""
        future: Future[R] = Future()
        with self._lock:
            if self._stopped:
                future.set_exception(StorageError("it was closed"))
            else:
                self._waiting.put((change, future))
        return future

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        while True:
            try:
                taken = [self._waiting.get(timeout=IDLE_SECONDS)]
            except queue.Empty:
                self._deputy.rest_if_quiet()
                self._checkpoint()
                continue
            # After a failure all go at once, or each group in turn would wait for a lock that is taken.
            while (self._failure or len(taken) < LARGEST_GROUP) and not self._waiting.empty():
                taken.append(self._waiting.get())
            wanted = [entry for entry in taken if entry and entry[1].set_running_or_notify_cancel()]
            outcomes = self._commit([change for change, _ in wanted]) if wanted else []
            for (_, future), outcome in zip(wanted, outcomes, strict=True):
                (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)
            if None in taken:
                return self._deputy.stop()

    def _checkpoint(self) -> None:
        with contextlib.suppress(StorageError):  # On a full disk the log keeps all until there is room.
            self._watch.checkpoint(self._study.db)

    def _check_file(self) -> None:
        if self._watch.gone():
            raise StorageError("its file was moved, replaced or deleted")

    def _commit(self, changes: list[Change]) -> list[Any]:
        try:
            self._study.check_writable()
            self._check_file()
            outcomes = {} if self._failure else self._deputy.commit(changes)
            if left := [at for at in range(len(changes)) if at not in outcomes]:
                outcomes.update(
                    zip(left, group.commit(self._study, [changes[at] for at in left]), strict=True)
                )
            self._check_file()
        except Exception as error:
            if self._failure != str(error):
                logging.getLogger(__name__).error("%s cannot be written to: %s", self._study.name, error)
            self._failure = str(error)
            return [error] * len(changes)
        self._failure = ""
        return [outcomes[at] for at in range(len(changes))]
