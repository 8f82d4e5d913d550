"""A process that commits for a busy study.

An answer takes some 45 statements, and after each a thread must win Python's interpreter lock back from
any page that is computing. Under a crowd's load that holds up every deck for as long as the page takes.
"""

import contextlib
import functools
import io
import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import IO, Any

from annotator.core.study import StorageError, Study
from annotator.runtime import group, process
from annotator.runtime.group import Change
from annotator.server import posts

BUSY_CHANGES, BUSY_SECONDS = 200, 4.0  # A team at work never gets there, and is spared the process.
RESTS_AFTER = 120.0


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return "study" if isinstance(value, Study) else None


class Deputy:
    """Changes are safe to repeat, so whatever it fails to do is simply left to the writer's own thread."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._recent: deque[float] = deque(maxlen=BUSY_CHANGES)
        self._busy_at = 0.0
        self._child: process.Child | None = None
        self._ready = threading.Event()

    def commit(self, changes: Sequence[Change]) -> dict[int, Any]:
        """The results of those that it stored, by position. Only a `functools.partial` can be sent."""
        self._recent.extend([now := time.monotonic()] * len(changes))
        if len(self._recent) == BUSY_CHANGES and now - self._recent[0] < BUSY_SECONDS:
            self._busy_at = now
            if self._child is None:
                self._start()
        self.rest_if_quiet()
        if not (self._child and self._child.stdin and self._child.stdout and self._ready.is_set()):
            return {}
        sendable = {at: change for at, change in enumerate(changes) if isinstance(change, functools.partial)}
        _Pickler(message := io.BytesIO()).dump(sendable)
        try:
            self._child.stdin.write(message.getvalue())
            self._child.stdin.flush()
            return pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            return {}

    def rest_if_quiet(self) -> None:
        if self._child and time.monotonic() - self._busy_at > RESTS_AFTER:
            self.stop()

    def stop(self) -> None:
        if child := self._child:
            self._child = None
            process.stop(child)
            with contextlib.suppress(OSError), child:  # closes the pipes
                self._recent.clear()

    def _start(self) -> None:
        def listen(answers: IO[bytes], ready: threading.Event) -> None:
            with contextlib.suppress(OSError, ValueError):
                answers.read(1)
            ready.set()  # If it has died instead, the next commit finds out.

        self._recent.clear()
        with contextlib.suppress(OSError):
            self._child, self._ready = (
                process.spawn(run, str(self._study.path), pipes=True, partner=True),
                threading.Event(),
            )
            threading.Thread(target=listen, args=[self._child.stdout, self._ready], daemon=True).start()


def run(path: str) -> None:
    study, answers, sys.stdout = Study.open(path), sys.stdout.buffer, sys.stderr

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: object) -> Study:
            return study

    posts.ranking(study)  # Loads the queue's modules before any deck waits for them.
    answers.write(b"!")
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            answers.flush()
            changes, outcomes = Unpickler(sys.stdin.buffer).load(), []
            with contextlib.suppress(StorageError):
                outcomes = group.commit(study, list(changes.values()))
            stored = zip(changes, outcomes, strict=False)
            answers.write(
                pickle.dumps({at: result for at, result in stored if not isinstance(result, Exception)})
            )
