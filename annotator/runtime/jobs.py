"""Long jobs, each in a process of its own: with progress and cancel, and a result that outlasts the page.

The process gets its arguments, and reports progress or failure, through pipes. Only a result goes to the cache.
"""

import contextlib
import importlib
import logging
import pickle
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from annotator.common.errors import UserError
from annotator.common.progress import bar_length
from annotator.core import cache
from annotator.core.study import StorageError, Study, storage_message
from annotator.runtime import process

MOST_RUNNING = 4
SECONDS_BETWEEN_NEWS = 0.2


@dataclass(frozen=True)
class JobStatus:
    state: str  # running, done, failed or cancelled
    arguments: dict[str, Any] = field(default_factory=dict)
    revision: tuple[Any, ...] = ()  # the study's when the job started
    fraction: float = 0.0
    message: str = "Starting"  # if it failed, the reason
    result: Any = None


class _Run:
    """A job's process, and the last that was heard from it."""

    def __init__(self, study: Study, path: Path, function: Callable[..., Any], job: JobStatus) -> None:
        self.job, self._path = job, path
        self.generation = cache.generation(study)
        request = pickle.dumps((path, self.generation, function.__module__, function.__name__, job))
        self._child = process.spawn(_run, str(study.path), pipes=True)
        self._listener = threading.Thread(target=self._listen, args=[request], daemon=True)
        self._cancelled = False
        self._listener.start()

    def _listen(self, request: bytes) -> None:
        child, ending = self._child, None
        assert child.stdin and child.stdout
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), child:
            child.stdin.write(request)
            child.stdin.close()
            while "state" not in (news := pickle.load(child.stdout)):
                self.job = replace(self.job, **news)
            ending = news
            self._end(**ending)
        if ending is None:
            self._end("cancelled" if self._cancelled else "failed", _why_it_stopped(child.wait()))

    def _end(self, state: str, message: str = "") -> None:
        self.job = replace(self.job, state=state, message=message)
        with _lock:
            if state == "done" and _runs.get(self._path) is self:  # The cache has it from here on.
                del _runs[self._path]

    def stop(self) -> None:
        self._cancelled = True
        process.stop(self._child)
        self._listener.join()


_runs: dict[Path, _Run] = {}
_lock = threading.Lock()


def _why_it_stopped(code: int) -> str:
    if code == -getattr(signal, "SIGKILL", 9):
        return "The system ended the job, most likely because memory ran out. Close other programs and try again."
    cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
    return f"The job's process ended unexpectedly ({cause}). The server's log may say more."


def _path(study: Study, name: str) -> Path:
    return cache.folder(study) / "jobs" / cache.fingerprint(name)


def start(study: Study, name: str, function: Callable[..., Any], /, **arguments: Any) -> None:
    """Run `function(study, progress=..., **arguments)`, in place of any earlier job of that name.

    The function stands at the top level of its module; its arguments and result can be pickled.
    """
    cancel(study, name)
    path = _path(study, name)
    with _lock:
        running = [each for each, run in _runs.items() if run.job.state == "running"]
        if path in running:  # Another tab has started it this instant.
            return
        if len(running) >= MOST_RUNNING:
            raise UserError(f"{MOST_RUNNING} long jobs are running already; wait for one or cancel it.")
        _runs[path] = _Run(study, path, function, JobStatus("running", arguments, study.revision))


def status(study: Study, name: str) -> JobStatus | None:
    """The last job of that name, if there was one."""
    path = _path(study, name)
    if (run := _runs.get(path)) and (job := run.job).state != "done":
        if cache.forgotten_since(study, run.generation):
            cancel(study, name)
            _runs.pop(path, None)
            return None
        return job
    return study.cached(path, cache.written(path), lambda: cache.read(path))


def cancel(study: Study, name: str) -> None:
    if run := _runs.get(_path(study, name)):
        run.stop()


def stop_all(study: Study | None = None) -> None:
    """Those of one study, or of all."""
    for path in list(_runs):
        if (study is None or path.is_relative_to(cache.folder(study))) and (run := _runs.pop(path, None)):
            run.stop()


def _run(study_path: str) -> None:
    requests, replies = process.pipes()
    told = 0.0

    def tell(**news: Any) -> None:
        replies.write(pickle.dumps(news))
        replies.flush()

    def progress(fraction: float, message: str = "") -> None:
        nonlocal told
        if time.monotonic() - told > SECONDS_BETWEEN_NEWS:
            told = time.monotonic()
            tell(fraction=bar_length(fraction), message=message)

    try:
        path, generation, module, function, job = pickle.load(requests)
        with Study.open(study_path) as study:
            cache.exit_when_forgotten(study, generation)
            result = getattr(importlib.import_module(module), function)(
                study, progress=progress, **job.arguments
            )
        if not cache.write(path, replace(job, state="done", fraction=1.0, message="", result=result)):
            raise UserError(f"The result could not be saved in {cache.root()}; check the free space there.")
        tell(state="done")
    except Exception as error:
        tell(state="failed", message=failure_message(error))


def failure_message(error: Exception) -> str:
    """What to tell a lead about an error in the background. An unforeseen one is logged as well."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, StorageError):
        return storage_message(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs and try again."
    logging.getLogger(__name__).error("A job failed.", exc_info=error)
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:500]
    return f"The job failed ({cause}). The server's log has the details."
