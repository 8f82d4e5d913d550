"""Members of a zip, undated so that the same study gives the same bytes."""

import zipfile
from pathlib import PurePosixPath

from annotator.files.writing import Table, table_bytes


def add_text(archive: zipfile.ZipFile, name: str, text: str) -> None:
    _add(archive, name, text.encode())


def add_table(archive: zipfile.ZipFile, name: str, table: Table, verbatim: bool = False) -> None:
    _add(archive, name, table_bytes(table, PurePosixPath(name).suffix, verbatim=verbatim))


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o644 << 16
    archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=3)
