"""Fine-tuned networks and their scores in the cache, so that a long run can be interrupted and taken up again."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotator.core import cache
from annotator.model.training.classifiers import learner_version

MOST_BYTES = 3 * 10**9  # Beyond this, what was used longest ago is deleted.


@dataclass(frozen=True)
class KeptNetworks:
    """A `learner.finetuning.classifier.Keep`."""

    folder: Path

    def __call__(self, basis: tuple[Any, ...], make: Callable[[], Any]) -> Any:
        path = self.folder / cache.fingerprint(learner_version(), *basis)
        if (value := cache.read(path)) is None:
            cache.write(path, value := make())
        with contextlib.suppress(OSError):  # Another process may be tidying too.
            path.touch()
            self._tidy()
        return value

    def _tidy(self) -> None:
        files, total = {path: path.stat() for path in self.folder.iterdir()}, 0
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            if (total := total + files[path].st_size) > MOST_BYTES:
                path.unlink()
