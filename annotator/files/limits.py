"""How much a file may hold. Every limit is far above real use, and is checked before the work starts."""

import zipfile
from pathlib import Path

from annotator.common.errors import UserError

MB = 1024**2
FILE_BYTES = 2048 * MB
UNPACKED_BYTES = 2048 * MB
ARCHIVE_MEMBERS = 50_000
TEXT_CHARACTERS = 10_000_000
COLUMNS = 16_384
NESTING = 64


def check_file(path: Path, any_size: bool = False) -> None:
    """Refuse a file that is missing, empty or too large."""
    if not path.is_file():
        raise UserError(f"There is no file {path}; check its name and folder.")
    size = path.stat().st_size
    if size == 0:
        raise UserError(f"{path.name} is empty; save or download it again.")
    if size > FILE_BYTES and not any_size:
        raise UserError(f"{path.name} is larger than {FILE_BYTES // MB:,} MB; split it into smaller files.")


def check_archive(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse a zip (or a workbook, which is one) by the sizes that its index declares."""
    members = archive.infolist()
    if len(members) > ARCHIVE_MEMBERS:
        raise UserError(f"{name} holds more than {ARCHIVE_MEMBERS:,} files; split it into smaller ones.")
    check_unpacked(sum(member.file_size for member in members), name)


def check_unpacked(size: int, name: str) -> None:
    if size > UNPACKED_BYTES:
        raise UserError(
            f"{name} unpacks to more than {UNPACKED_BYTES // MB:,} MB; split it into smaller files."
        )


def check_columns(count: int, name: str) -> None:
    if count > COLUMNS:
        raise UserError(f"{name} has more than {COLUMNS:,} columns; keep only those that you need.")


def too_long(name: str, row: int) -> UserError:
    return UserError(
        f"Row {row} of {name} has a cell of more than {TEXT_CHARACTERS:,} characters; "
        "shorten it, or look for a quotation mark that is never closed."
    )
