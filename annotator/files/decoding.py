"""Bytes to text."""

import io
from typing import BinaryIO

import chardet

from annotator.common.errors import UserError

# What spreadsheets and editors save. Without this list, DOS and mail encodings win on short files.
USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-2"),
    *("koi8-r", "cp874", "cp932", "euc-jis-2004", "gb18030", "big5hkscs", "cp949"),
)
# A longer file is judged by its start, so that it can be read in bounded memory.
_JUDGED_BYTES = 8 * 1024**2


def encoding_of(file: BinaryIO) -> str:
    """What chardet finds. UTF-8 is the default, where it finds no text or nothing beyond ASCII."""
    found = chardet.detect(
        file.read(_JUDGED_BYTES + 1),
        max_bytes=_JUDGED_BYTES,
        include_encodings=USUAL_ENCODINGS,
        compat_names=False,
    )["encoding"]
    return found if found and found != "ascii" else "utf-8"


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
