"""Tables inside a zip or a .gz file, as Qualtrics, doccano and twarc hand them out."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from annotator.common.errors import UserError
from annotator.files import limits
from annotator.files.tables import EXTENSIONS

_BLOCK = limits.MB


def packed_tables(path: Path) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each table's name without its folders, and its contents in blocks."""
    limits.check_file(path)
    if path.suffix.lower() == ".gz":
        with gzip.GzipFile(path) as file:
            yield path.stem, _blocks(file, path)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_archive(archive, path.name)
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                name = PurePosixPath(member.filename.replace("\\", "/"))
                if name.suffix.lower() not in EXTENSIONS or name.name.startswith((".", "~$")):
                    continue
                # Only with these two methods does zipfile unpack a bounded amount at a time.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise _unreadable(path)
                with archive.open(member) as inner:
                    yield name.name, _blocks(inner, path)
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise _unreadable(path) from error


def _blocks(file: IO[bytes] | gzip.GzipFile, path: Path) -> Iterator[bytes]:
    size = 0
    try:
        while block := file.read(_BLOCK):
            size += len(block)
            limits.check_unpacked(size, path.name)
            yield block
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise _unreadable(path) from error


def _unreadable(path: Path) -> UserError:
    return UserError(
        f"{path.name} is damaged, has a password or is packed in an unusual way; unpack it first."
    )
