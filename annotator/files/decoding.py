"""Bytes to text."""

import io
from itertools import filterfalse, islice
from typing import BinaryIO

import chardet

from annotator.common.errors import UserError

# What spreadsheets and editors save. Without this list, DOS and mail encodings win on short files.
USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-2"),
    *("koi8-r", "cp874", "cp932", "euc-jis-2004", "gb18030", "big5hkscs", "cp949"),
)
_FIRST_LINES, _SAMPLE_LINES = 3, 20


def encoding_of(file: BinaryIO) -> str:
    """chardet weighs only the start of what it is given, so it gets the first lines and the next ones beyond ASCII."""
    with io.TextIOWrapper(file, "latin-1", newline="") as lines:
        telling = [*islice(lines, _FIRST_LINES), *islice(filterfalse(str.isascii, lines), _SAMPLE_LINES)]
    sample = "".join(telling).encode("latin-1")
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=USUAL_ENCODINGS, compat_names=False
    )
    # chardet names no encoding for a text with many control characters.
    return found["encoding"] or "utf-8"


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode(encoding_of(io.BytesIO(data)))
    except UnicodeDecodeError as error:
        raise stray_byte(error, name) from error


def stray_byte(error: UnicodeDecodeError, name: str) -> UserError:
    if b"\0" in error.object:
        return UserError(f"{name} does not hold text in a usual encoding; save it again as UTF-8.")
    around = error.object[max(error.start - 30, 0) : error.end + 30].decode(errors="replace")
    return UserError(
        f"{name} seems to change its encoding at “{' '.join(around.split())}”; "
        "retype that character and save the file as UTF-8, or name the encoding."
    )
