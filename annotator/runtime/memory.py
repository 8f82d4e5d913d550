"""A process that runs for hours gives back the memory that it has freed."""

import ctypes
import platform
import threading
import time

import pyarrow

TRIM_EVERY = 2.0  # seconds
M_ARENA_MAX = -8  # from glibc's malloc.h


def give_back_freed_memory() -> None:
    """Arrow's allocator and glibc's both keep what was freed, and glibc keeps it for each thread apart."""
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_ARENA_MAX, 1)
        threading.Thread(target=_trim, args=[libc], name="trim", daemon=True).start()


def _trim(libc: ctypes.CDLL) -> None:
    while True:
        time.sleep(TRIM_EVERY)
        libc.malloc_trim(0)
