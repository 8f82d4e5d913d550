"""The encoder's output for a run of texts, cached by content."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from annotator.common.progress import Progress, quiet
from annotator.core import cache

if TYPE_CHECKING:
    from learner.features.encoder import Encoder

CHUNK = 500


class CachedEncodings:
    """Reads like an array with a row for each text, but stays on disk: it is twice the size of the features."""

    def __init__(self, encoder: "Encoder", texts: Sequence[str], progress: Progress = quiet) -> None:
        # What the encoder makes of one sentence tells its versions apart.
        probe = encoder.encode(["The agency may set a lower limit."])
        folder = cache.root() / "encodings" / cache.fingerprint(encoder.name, probe.tobytes())
        self.shape, self._dtype, self._encoder = (len(texts), probe.shape[1]), probe.dtype, encoder
        self._parts = [list(texts[start : start + CHUNK]) for start in range(0, len(texts), CHUNK)]
        self._paths = [folder / cache.fingerprint(part) for part in self._parts]
        self._unwritten: dict[int, np.ndarray] = {}  # on a full disk
        for number, path in enumerate(self._paths):
            progress(number / len(self._paths), "Reading the texts")
            if not path.exists():
                self._chunk(number)

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        numbers, places = np.divmod(np.arange(self.shape[0])[rows], CHUNK)
        found = np.empty((len(numbers), self.shape[1]), dtype=self._dtype)
        for number in np.unique(numbers):
            found[numbers == number] = self._chunk(number)[places[numbers == number]]
        return found

    def _chunk(self, number: int) -> np.ndarray:
        if number in self._unwritten:
            return self._unwritten[number]
        if (known := cache.read(path := self._paths[number])) is None:
            cache.write(path, known := self._encoder.encode(self._parts[number]))
            if not path.exists():
                self._unwritten[number] = known
        return known
