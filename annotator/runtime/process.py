"""Child processes that yield to the server and never outlive it."""

import contextlib
import importlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import psutil

Child = subprocess.Popen[bytes]
PACKAGES = Path(__file__).resolve().parents[2]
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


def spawn(
    function: Callable[..., None], *arguments: str, pipes: bool = False, low_priority: bool = True
) -> Child:
    """Call a module-level function in a new interpreter. With `pipes`, that function can call `pipes()`."""
    priority = "low" if low_priority else "normal"
    command = [
        sys.executable,
        "-m",
        __name__,
        str(os.getpid()),
        priority,
        function.__module__,
        function.__name__,
    ]
    # Libraries that start a thread for each core would crowd out the server.
    threads = str(max(1, (os.cpu_count() or 2) - 1))
    environment = {"OMP_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": threads, **os.environ}
    if folder := environment.get("INTERCODER_CACHE"):
        environment["INTERCODER_CACHE"] = str(Path(folder).absolute())  # The child starts in another folder.
    stdin, stdout = (subprocess.PIPE, subprocess.PIPE) if pipes else (subprocess.DEVNULL, None)
    return subprocess.Popen([*command, *arguments], cwd=PACKAGES, env=environment, stdin=stdin, stdout=stdout)


def pipes() -> tuple[BinaryIO, BinaryIO]:
    """A child's input and output. Whatever a library prints from here on goes to the log instead."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # On Windows, loading a library looks at standard input, and hangs while another thread is reading it.
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return requests, replies


def stop(child: Child) -> None:
    if child.poll() is None:
        _kill_descendants(child.pid)
        child.kill()
    child.wait()


def _kill_descendants(pid: int) -> None:
    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()


def _end_with(parent_id: int) -> None:
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    _kill_descendants(os.getpid())
    os._exit(1)


def _main(parent_id: str, priority: str, module: str, function: str, *arguments: str) -> None:
    if priority == "low":
        with contextlib.suppress(psutil.Error):
            psutil.Process().nice(LOW_PRIORITY)
    threading.Thread(target=_end_with, args=[int(parent_id)], daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches children too, but the parent stops them.
    from annotator.runtime import memory  # It loads Arrow, which the command line does without.

    memory.give_back_freed_memory()
    getattr(importlib.import_module(module), function)(*arguments)


if __name__ == "__main__":
    _main(*sys.argv[1:])
