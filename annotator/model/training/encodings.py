"""An encoder's output, cached text by text, so that texts can be read in any order and none is read twice."""

import contextlib
import hashlib
import secrets
import threading
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from joblib import cpu_count

from annotator.core import cache

if TYPE_CHECKING:
    from learner.features.encoder import Encoder

BATCH = 250  # texts encoded between two writes
FEWEST_STORED = 10  # Fewer are encoded again, and not given two files of their own.
MOST_THREADS = 8
ENTRY = np.dtype([("key", "u8"), ("checksum", "u4")])


class EncodingCache:
    """Each of an encoder's parts has its own store, which serves that part in any company."""

    def __init__(self, encoder: "Encoder") -> None:
        self.encoder, self._stores = encoder, [_Store(part) for part in getattr(encoder, "parts", [encoder])]
        self.width = sum(store.width for store in self._stores)

    def of(self, texts: Sequence[str]) -> "CachedEncodings":
        for store in self._stores:
            store.look_for_batches()
        return CachedEncodings(self, np.array(texts, dtype=object))

    def encode(self, texts: np.ndarray) -> np.ndarray:
        return np.hstack([store.encode(texts) for store in self._stores])


class _Store:
    """Each batch is a file of rows, and an index that is written once the rows are."""

    def __init__(self, encoder: "Encoder") -> None:
        # What the encoder makes of one sentence tells its versions apart.
        probe = encoder.encode(["The agency may set a lower limit."])
        self.encoder, self.width = encoder, probe.shape[1]
        self._folder = cache.root() / "encodings" / cache.fingerprint(encoder.name, probe.tobytes())
        self._batches: dict[Path, None] = {}  # in the order of their numbers
        self._entries = pd.DataFrame(
            {"checksum": [], "file": [], "row": []}, pd.Index([], dtype="u8"), dtype=int
        )
        self._lock = threading.Lock()

    def look_for_batches(self) -> None:
        """Other processes may have stored some."""
        with self._lock:
            paths = sorted(self._folder.glob("*.index"), key=lambda path: cache.written(path) or 0)
            found = {path: cache.read(path) for path in paths if path not in self._batches}
            self._add({path: entries for path, entries in found.items() if entries is not None})

    def encode(self, texts: np.ndarray) -> np.ndarray:
        digests = (
            hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest() for text in texts
        )
        keys, first, places = np.unique(np.frombuffer(b"".join(digests), "u8"), True, True)
        rows = np.empty((len(keys), self.width), dtype=np.float16)
        missing = np.flatnonzero(~self._read(keys, rows))
        for part in np.split(missing, range(BATCH, len(missing), BATCH)) if len(missing) else ():
            rows[part] = self.encoder.encode(texts[first[part]].tolist(), min(cpu_count(), MOST_THREADS))
            if len(part) >= FEWEST_STORED:
                self._store(keys[part], rows[part])
        return rows[places]

    def _read(self, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Fill the rows that are stored whole, and return which those are."""
        with self._lock:
            places, paths = self._entries.index.get_indexer(keys), list(self._batches)
            entries = self._entries.iloc[places[places >= 0]].assign(at=np.flatnonzero(places >= 0))
        found = np.zeros(len(keys), dtype=bool)
        for number, part in entries.groupby("file"):
            with (
                contextlib.suppress(OSError),
                paths[number].with_suffix(".rows").open("rb", buffering=0) as file,
            ):
                for checksum, _, row, at in part.to_numpy().tolist():
                    file.seek(row * rows[at].nbytes)
                    found[at] = (
                        file.readinto(rows[at]) == rows[at].nbytes and zlib.crc32(rows[at]) == checksum
                    )
        return found

    def _store(self, keys: np.ndarray, rows: np.ndarray) -> None:
        path = self._folder / f"{secrets.token_hex(8)}.index"
        entries = np.array(list(zip(keys, map(zlib.crc32, rows), strict=True)), ENTRY)
        with contextlib.suppress(OSError):  # On a full disk they are encoded again when next needed.
            cache.root().mkdir(0o700, parents=True, exist_ok=True)
            self._folder.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".rows").write_bytes(rows.tobytes())
            cache.write(path, entries)
            with self._lock:
                self._add({path: entries})

    def _add(self, batches: dict[Path, np.ndarray]) -> None:
        if batches:
            sizes, entries = list(map(len, batches.values())), np.concatenate(list(batches.values()))
            files = np.repeat(len(self._batches) + np.arange(len(sizes)), sizes)
            rows = np.concatenate([np.arange(size) for size in sizes])
            new = pd.DataFrame(
                {"checksum": entries["checksum"], "file": files, "row": rows}, entries["key"], dtype=int
            )
            both = pd.concat([self._entries, new])
            self._entries = both[~both.index.duplicated(keep="last")]
            self._batches |= dict.fromkeys(batches)


@dataclass(frozen=True, eq=False)
class CachedEncodings:
    """Reads like an array with a row for each text, and encodes those that the cache lacks."""

    source: EncodingCache
    texts: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.texts), self.source.width

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        return self.source.encode(self.texts[rows])
