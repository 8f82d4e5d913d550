"""The writer: the one process that stores coders' answers, for every study of a workspace.

An answer takes some 45 statements. In a thread of the server, each of them could wait for Python's interpreter
lock while a page computes, and a crowd's answers would queue up for seconds. In the writer, a thread for each
study commits all the changes that are waiting together, so that they share one wait for the disk.
"""

import contextlib
import importlib
import itertools
import logging
import pickle
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

from annotator.common.errors import UserError
from annotator.core.study import StorageError, Study
from annotator.runtime import process
from db import connection

LARGEST_GROUP = 64
LOCK_WAIT_SECONDS = 13  # Then decks hear that they must try again, before they give up by themselves at 15.


class Change(NamedTuple):
    number: int
    path: Path
    function: Callable[..., Any] | None  # None closes the study
    arguments: tuple[Any, ...]


class Writer:
    """The server's end. A process that has died is replaced at the next change."""

    def __init__(self, *modules: str) -> None:
        """The process imports `modules` as it starts, so that no deck waits for them."""
        self._modules = modules
        self._child: process.Child | None = None
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._waiting: dict[int, Future[Any]] = {}
        self._numbers, self._lock = itertools.count(), threading.RLock()

    def start(self) -> None:
        with self._lock:
            if self._child is None:
                self._child = process.spawn(run, *self._modules, pipes=True, low_priority=False)
                self._outgoing = SimpleQueue()
                for target in (self._send, self._listen):
                    threading.Thread(target=target, args=[self._child, self._outgoing], daemon=True).start()

    def submit(self, path: Path, function: Callable[..., Any] | None, *arguments: Any) -> Future[Any]:
        """Run `function(study, *arguments)`, all or nothing. The result comes once the change is on disk."""
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        change = Change(next(self._numbers), path, function, arguments)
        with self._lock:
            self.start()
            self._outgoing.put(pickle.dumps(change))
            self._waiting[change.number] = future
        return future

    def close_study(self, path: Path) -> None:
        """Returns when the changes submitted so far are stored and the process has closed the file."""
        if self._child:
            self.submit(path, None).exception()

    def stop(self) -> None:
        if child := self._child:
            process.stop(child)

    def _send(self, child: process.Child, outgoing: SimpleQueue[bytes]) -> None:
        assert child.stdin
        with contextlib.suppress(OSError), child.stdin:
            while message := outgoing.get():
                child.stdin.write(message)
                child.stdin.flush()

    def _listen(self, child: process.Child, outgoing: SimpleQueue[bytes]) -> None:
        assert child.stdout
        try:
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), child.stdout:
                while True:
                    for number, outcome in pickle.load(child.stdout):
                        with self._lock:
                            future = self._waiting.pop(number)
                        (future.set_exception if isinstance(outcome, Exception) else future.set_result)(
                            outcome
                        )
        finally:
            process.stop(child)
            outgoing.put(b"")
            with self._lock:
                self._child, unanswered, self._waiting = None, self._waiting, {}
            for future in unanswered.values():
                future.set_exception(StorageError("the writer's process ended"))


def run(*modules: str) -> None:
    """The writer's process: it hands each change to the thread of its study."""
    requests, replies = process.pipes()
    queues: dict[Path, SimpleQueue[Change]] = defaultdict(SimpleQueue)
    lock = threading.Lock()

    def reply(changes: list[Change], outcomes: list[Any]) -> None:
        with lock:
            _Pickler(replies).dump(
                [(each.number, outcome) for each, outcome in zip(changes, outcomes, strict=True)]
            )
            replies.flush()

    for module in modules:
        importlib.import_module(module)
    with contextlib.suppress(EOFError):
        while True:
            change = pickle.load(requests)
            if change.path not in queues:
                threading.Thread(target=_write, args=[queues[change.path], reply], daemon=True).start()
            (queues[change.path] if change.function else queues.pop(change.path)).put(change)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle would call an exception's constructor with its message, which not every one takes."""
        if isinstance(value, Exception):
            return _exception, (type(value), value.args), vars(value)
        return NotImplemented


def _exception(kind: type[Exception], arguments: tuple[Any, ...]) -> Exception:
    return kind.__new__(kind, *arguments)


def _write(waiting: SimpleQueue[Change], reply: Callable[[list[Change], list[Any]], None]) -> None:
    study, failure = None, ""
    while True:
        group = [waiting.get()]
        # After a failure all go at once, or each group in turn would wait for a lock that is taken.
        while (failure or len(group) < LARGEST_GROUP) and not waiting.empty():
            group.append(waiting.get())
        if changes := [change for change in group if change.function]:
            try:
                study = study or Study.open(changes[0].path)
                outcomes, failure = _commit(study, changes), ""
            except Exception as error:
                if failure != str(error):
                    logging.getLogger(__name__).error(
                        "%s cannot be written to: %s", group[0].path.name, error
                    )
                outcomes, failure = [error] * len(changes), str(error)
            reply(changes, outcomes)
        if group[-1].function is None:
            if study:
                study.close()
            return reply(group[-1:], [None])


def _commit(study: Study, changes: list[Change]) -> list[Any]:
    """Each change's result, or the exception that undid it alone. Raises if none was stored."""
    study.check_writable()
    db, outcomes = study.db, []
    connection.wait_for_locks(db, LOCK_WAIT_SECONDS)
    with connection.transaction(db):
        for _, _, function, arguments in changes:
            assert function
            try:
                with connection.transaction(db):
                    outcomes.append(function(study, *arguments))
            except Exception as error:
                if not db.conn.in_transaction:  # SQLite has rolled back the whole group.
                    raise
                if not isinstance(error, UserError | StorageError | OverflowError):
                    logging.getLogger(__name__).exception("A change to %s failed.", study.name)
                outcomes.append(error)
    return outcomes
