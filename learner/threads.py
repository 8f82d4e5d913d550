"""One thread for linear algebra. On matrices this small more gain little, and crawl if another core is busy."""

import threading
from contextlib import ContextDecorator
from typing import Any

import scipy.linalg  # noqa: F401  (its own BLAS must be loaded before the controller looks)
from threadpoolctl import ThreadpoolController


class _OneThread(ContextDecorator):
    """The limit is the whole process's, so it is lifted only when the last of its users leaves."""

    def __init__(self) -> None:
        self._controller, self._lock, self._users = ThreadpoolController(), threading.Lock(), 0
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._controller.limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


one_thread = _OneThread()
