"""The documents in files, folders and zips. A zip is read in memory, so it writes nothing anywhere."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from annotator.common.errors import UserError
from annotator.files import limits

EXTENSIONS = (".txt", ".md", ".html", ".htm", ".xhtml", ".xml", ".akn", ".fmx", ".fmx4", ".pdf", ".docx")
DOCUMENT_BYTES = 100 * limits.MB
ZIP_DEPTH = 3
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)

LeftOut = Callable[[str, str], None]


@dataclass(frozen=True)
class Source:
    """A document's bytes, its path as the user knows it, and the share of its folder or zip before it."""

    path: PurePosixPath
    data: bytes
    fraction: float = 0.0


def find_sources(path: Path, left_out: LeftOut, extensions: tuple[str, ...] = EXTENSIONS) -> Iterator[Source]:
    """A file that is named outright is always read; inside folders and zips, only those of `extensions`."""
    search = _Search(left_out, extensions)
    return search.folder(path) if path.is_dir() else search.file(path, PurePosixPath(path.name))


def word_members(source: Source) -> dict[str, bytes]:
    """The XML files inside a Word file, by name."""
    archive = _open(io.BytesIO(source.data), source.path)
    members = [
        m for m in archive.infolist() if m.filename.startswith("word/") and m.filename.endswith(".xml")
    ]
    _check_size(sum(member.file_size for member in members), source.path)
    return {member.filename: _unpack(archive, member, source.path) for member in members}


def is_hidden(name: PurePosixPath) -> bool:
    """Whether a file is one that macOS, Word or Git leaves beside the user's own."""
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in name.parts)


@dataclass
class _Search:
    """Zips within a zip, as the EU publishes Formex, share one count of `unpacked` bytes."""

    left_out: LeftOut
    extensions: tuple[str, ...]
    unpacked: int = 0

    def folder(self, path: Path) -> Iterator[Source]:
        files = (file for file in path.rglob("*") if file.is_file())
        names = sorted(PurePosixPath(file.relative_to(path).as_posix()) for file in files)
        for index, name in enumerate(names):
            if self._wants(name, (path / name).stat().st_size):
                yield from _nth(self.file(path / name, name), index, len(names))

    def file(self, path: Path, name: PurePosixPath) -> Iterator[Source]:
        limits.check_file(path)
        if name.suffix.lower() == ".zip":
            self.unpacked = 0
            with _open(path, name) as archive:
                yield from self._zip(archive, name, depth=1)
        else:
            _check_size(path.stat().st_size, name)
            yield Source(name, path.read_bytes())

    def _zip(self, archive: zipfile.ZipFile, name: PurePosixPath, depth: int) -> Iterator[Source]:
        if depth > ZIP_DEPTH:
            raise UserError(f"{name} lies inside {ZIP_DEPTH} other zips; unpack them first.")
        members = sorted((m for m in archive.infolist() if not m.is_dir()), key=lambda m: m.filename)
        self.unpacked += sum(member.file_size for member in members)
        limits.check_unpacked(self.unpacked, name.parts[0])
        for index, member in enumerate(members):
            path = name / member.filename.replace("\\", "/").lstrip("/")
            if not self._wants(path, member.file_size):
                continue
            data = _unpack(archive, member, path)
            if path.suffix.lower() == ".zip":
                inner = self._zip(_open(io.BytesIO(data), path), path, depth + 1)
                yield from _nth(inner, index, len(members))
            else:
                yield Source(path, data, index / len(members))

    def _wants(self, name: PurePosixPath, size: int) -> bool:
        if is_hidden(name):
            return False
        if name.suffix.lower() not in (*self.extensions, ".zip"):
            self.left_out(str(name), "not a kind of document that can be read")
            return False
        if not size:
            self.left_out(str(name), "empty")
        return size > 0


def _nth(sources: Iterator[Source], index: int, count: int) -> Iterator[Source]:
    return (replace(source, fraction=(index + source.fraction) / count) for source in sources)


def _open(file: Path | io.BytesIO, name: PurePosixPath) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_FAULTS as error:
        raise UserError(f"{name} is damaged or incomplete; save or download it again.") from error
    limits.check_archive(archive, str(name))
    return archive


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: PurePosixPath) -> bytes:
    _check_size(member.file_size, name)
    # Only with these two methods does zipfile stop at the size that the member declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError(f"{name} is packed by an unusual method; unpack it first.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _ZIP_FAULTS as error:
        raise UserError(f"{name} is damaged or password-protected; unpack it first.") from error


def _check_size(size: int, name: PurePosixPath) -> None:
    if size > DOCUMENT_BYTES:
        raise UserError(
            f"{name} is larger than {DOCUMENT_BYTES // limits.MB} MB; split it into smaller files."
        )
