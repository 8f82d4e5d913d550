"""Features, fitted models and job results: outside the study, and safe to delete at any time.

The cache lies in the user's own cache folder and never beside the study, so nothing that comes with
somebody else's study or workspace is ever unpickled.
"""

import contextlib
import hashlib
import os
import pickle
import secrets
import shutil
import sys
import threading
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

import platformdirs

R = TypeVar("R")
PARTS = ("studies", "encodings", "forecasters")  # Nothing else under the root is ever deleted.
DAY = 24 * 3600
LONGEST_UNUSED = 60 * DAY
MOST_BYTES = 5 * 10**9
_after_writing: list[Callable[[], None]] = []


class StudyIdentity(Protocol):
    path: Path

    @property
    def uid(self) -> str: ...


def root() -> Path:
    return Path(os.environ.get("INTERCODER_CACHE") or platformdirs.user_cache_path("intercoder")).absolute()


def folder(study: StudyIdentity) -> Path:
    return root() / "studies" / fingerprint(str(study.path), study.uid)


def forget(study: StudyIdentity) -> None:
    """Delete all that is cached for a study. Its jobs and its learner end, and take back what they write."""
    write(folder(study).with_suffix(".generation"), secrets.token_hex(8))
    shutil.rmtree(folder(study), ignore_errors=True)


def generation(study: StudyIdentity) -> str | None:
    """Changes each time the study is forgotten."""
    return read(folder(study).with_suffix(".generation"))


def forgotten_since(study: StudyIdentity, earlier: str | None) -> bool:
    return generation(study) not in (earlier, None)  # Deleting the whole cache forgets nothing.


def exit_when_forgotten(study: StudyIdentity, earlier: str | None) -> None:
    """For a background process, which may hold data that has been erased since that `generation`.

    `forget` changes the generation before it deletes, and this looks at it after each write. So one of the two
    always removes the file. The thread is for files that are written in other ways.
    """

    def check() -> None:
        if forgotten_since(study, earlier):
            shutil.rmtree(folder(study), ignore_errors=True)
            os._exit(0)

    def watch() -> None:
        while True:
            time.sleep(0.2)
            check()

    check()
    _after_writing.append(check)
    threading.Thread(target=watch, daemon=True).start()


def fingerprint(*parts: object) -> str:
    """A short name that differs whenever the parts' bytes or representations do."""
    digest = hashlib.blake2b(digest_size=12)
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode(errors="backslashreplace")
        digest.update(len(data).to_bytes(8) + data)
    return digest.hexdigest()


def write(path: Path, value: Any) -> bool:
    """Readers see the old value or the new one. Returns False if it could not be written, as on a full disk."""
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        make_folder(path.parent)
        with partial.open("wb") as file:
            file.write(zlib.crc32(data).to_bytes(4))
            file.write(data)
        _when_free(lambda: partial.replace(path))
    except OSError:
        with contextlib.suppress(OSError):
            partial.unlink()
        return False
    finally:
        for check in _after_writing:
            check()
    return True


def _when_free(act: Callable[[], R]) -> R:
    """Windows can neither replace a file that another process is reading, nor read one that is being replaced."""
    for _ in range(200 if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            return act()
        time.sleep(0.01)
    return act()


def make_folder(folder: Path) -> None:
    root().mkdir(0o700, parents=True, exist_ok=True)  # Prepared exports lie here too.
    _tidy_daily()
    folder.mkdir(parents=True, exist_ok=True)


def _tidy_daily() -> None:
    marker = root() / "tidied"
    if abs(time.time() - (written(marker) or 0) / 1e9) > DAY:
        marker.touch()
        tidy(time.time())


def tidy(now: float, most_bytes: int = MOST_BYTES) -> None:
    """Delete what has long been unused, then the least recently used beyond the limit. Today's files stay."""
    found = []
    for path in (path for part in PARTS for path in root().glob(f"{part}/{'[0-9a-f]' * 24}*")):
        for file in (path, *path.rglob("*")):
            with contextlib.suppress(OSError):
                if file.is_file():
                    stat = file.stat()
                    found.append((now - max(stat.st_atime, stat.st_mtime), stat.st_size, file))
    total = 0
    for unused, size, file in sorted(found):
        total += size
        if unused > LONGEST_UNUSED or (unused > DAY and total > most_bytes):
            with contextlib.suppress(OSError):
                file.unlink()
                file.parent.rmdir()  # if that was its last file


def read(path: Path) -> Any:
    """The stored value, or None if it is absent, damaged or from another version."""
    try:
        data = memoryview(_when_free(path.read_bytes))
        return pickle.loads(data[4:]) if zlib.crc32(data[4:]).to_bytes(4) == data[:4] else None
    except Exception:
        return None


def written(path: Path) -> int | None:
    """When the value was last written, or None if it is absent."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
