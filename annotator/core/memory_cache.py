"""Results that an open study keeps in memory. Those that were used longest ago make room for new ones."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

R = TypeVar("R")
MOST_RESULTS, FEWEST_RESULTS = 512, 16
MOST_BYTES = 128 * 2**20  # of one revision's results, unless that would be fewer than FEWEST_RESULTS
SMALL_TABLE = 100_000  # cells; below it, measuring a table can take as long as making it
MOST_REVISIONS = 2  # While people code, two pages may be drawing two moments.


def _weight(result: Any) -> int:
    """Only tables and arrays grow with the study."""
    is_table = hasattr(result, "columns") and hasattr(result, "memory_usage")
    if is_table and result.size < SMALL_TABLE:
        size = 8 * result.size
    else:
        size = result.memory_usage().sum() if is_table else getattr(result, "nbytes", 0)
    return min(max(int(size), MOST_BYTES // MOST_RESULTS), MOST_BYTES // FEWEST_RESULTS)


class MemoryCache:
    def __init__(self) -> None:
        self._latest: LRUCache[Hashable, tuple[Any, Any]] = LRUCache(MOST_RESULTS)
        self._by_revision: LRUCache[Hashable, LRUCache[Hashable, Any]] = LRUCache(MOST_REVISIONS)
        self._lock = threading.Lock()  # It is never held while a result is computed.

    def latest(self, key: Hashable, fingerprint: Any, compute: Callable[[], R], keep: bool) -> R:
        """The value last computed for `key`, if the `fingerprint` of its inputs is what it was then."""
        with self._lock:
            if key in self._latest and self._latest[key][0] == fingerprint:
                return self._latest[key][1]
            if keep:  # The outdated value may be large, so it goes before its successor is made.
                self._latest.pop(key, None)
        value = compute()
        if keep:
            with self._lock:
                self._latest[key] = fingerprint, value
        return value

    def at_revision(self, revision: Hashable, key: Hashable, compute: Callable[[], R]) -> R:
        with self._lock:
            results = self._by_revision.setdefault(revision, LRUCache(MOST_BYTES, _weight))
            if key in results:
                return results[key]
        value = compute()
        with self._lock:
            results[key] = value
        return value
