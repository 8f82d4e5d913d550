"""The model's order of what to code next, passed from the worker to the server through the cache."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator.core import cache
from annotator.core.study import Study


def _path(study: Study) -> Path:
    return cache.folder(study) / "ranking"


def publish(study: Study, items: Sequence[int]) -> None:
    cache.write(_path(study), list(items))


class Ranking:
    """Hands out each item of the newest ranking once."""

    def __init__(self, study: Study) -> None:
        self.path = _path(study)
        self._written: int | None = None
        self._items: Iterator[int] = iter(())

    def items(self) -> Iterator[int]:
        if (written := cache.written(self.path)) != self._written:
            self._written, self._items = written, iter(cache.read(self.path) or ())
        return self._items
