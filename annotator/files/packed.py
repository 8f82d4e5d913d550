"""Tables inside a zip or a compressed file, as Qualtrics, doccano, twarc and Reddit's dumps come."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import zstandard

from annotator.common.errors import UserError
from annotator.files import limits

_BLOCK = limits.MB


def _open_zstd(path: Path) -> IO[bytes]:
    # Reddit's dumps are packed with the largest window that the format has.
    return zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(
        path.open("rb"), read_across_frames=True
    )


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}
EXTENSIONS = (".zip", *_OPENERS)


def packed_files(path: Path) -> Iterator[tuple[PurePosixPath, Iterator[bytes]]]:
    """Each file's name with its folders, and its contents in blocks, which can be read until the next is taken."""
    limits.check_file(path)
    if path.suffix.lower() in _OPENERS:
        inner = PurePosixPath(path.stem)
        with _OPENERS[path.suffix.lower()](path) as file:
            # A dump's name has no extension of its own.
            yield (
                inner if inner.suffix[1:2].isalpha() else PurePosixPath(f"{inner}.jsonl"),
                _blocks(file, path),
            )
        return
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_archive(archive, path.name)
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if not member.is_dir():
                    yield (
                        PurePosixPath(member.filename.replace("\\", "/")),
                        _member_blocks(archive, member, path),
                    )
    except zipfile.BadZipFile as error:
        raise _unreadable(path) from error


def _member_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> Iterator[bytes]:
    # Only with these two methods does zipfile unpack a bounded amount at a time.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _unreadable(path)
    try:
        with archive.open(member) as inner:
            yield from _blocks(inner, path)
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise _unreadable(path) from error


def _blocks(file: IO[bytes], path: Path) -> Iterator[bytes]:
    size = 0
    try:
        while block := file.read(_BLOCK):
            size += len(block)
            limits.check_unpacked(size, path.name)
            yield block
    except (zipfile.BadZipFile, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError, EOFError) as error:
        raise _unreadable(path) from error


def _unreadable(path: Path) -> UserError:
    return UserError(
        f"{path.name} is damaged, has a password or is packed in an unusual way; unpack it first."
    )
