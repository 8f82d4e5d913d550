"""Settings of the interpreter that let one server hold a crowd."""

import contextlib
import gc
import sys
import time

from annotator.runtime import memory

MOST_FILES = 8192
THOROUGH_EVERY = 120.0  # seconds


class ShortCollections:
    """A full garbage collection stops every thread, for a quarter of a second with 500 sessions.

    So what survives one is left out of the next ones, and only now and then is everything looked at.
    """

    def __init__(self) -> None:
        self._thorough_at = time.monotonic()

    def __call__(self, phase: str, collection: dict[str, int]) -> None:
        if collection["generation"] < 2:
            return
        if phase == "stop":
            gc.freeze()
        elif time.monotonic() - self._thorough_at > THOROUGH_EVERY:
            self._thorough_at = time.monotonic()
            gc.unfreeze()


def tune() -> None:
    memory.give_back_freed_memory()
    # By default a page that is computing keeps the routes waiting for 5 ms at each turn.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    gc.callbacks.append(ShortCollections())
    if sys.platform != "win32":  # Each coder holds two sockets, and a process starts with 256 or 1,024 files.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < MOST_FILES:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(
                    resource.RLIMIT_NOFILE, (min(MOST_FILES, hard) if hard > 0 else MOST_FILES, hard)
                )
