"""Choose a document's reader by its content, since EUR-Lex serves HTML under the name .xml."""

import re
import zipfile
from pathlib import Path, PurePosixPath

from annotator.common.errors import UserError
from annotator.files import limits
from annotator.files.decoding import decode
from annotator.laws.content import Content
from annotator.laws.passages import Unreadable
from annotator.laws.readers.html import read_html
from annotator.laws.readers.markup import parse_xml
from annotator.laws.readers.text import read_text
from annotator.laws.readers.word import read_word
from annotator.laws.readers.xml import read_xml
from annotator.laws.sources import EXTENSIONS, Source, is_hidden, word_members

_FIRST_TAG = re.compile(r"<(?:\w+:)?([A-Za-z][\w.-]*)[\s/>]")
_HTML_TAGS = frozenset(
    ("html", "head", "body", "meta", "title", "div", "p", "pre", "table", "h1", "h2", "h3", "span")
    + ("section", "main", "article", "br")
)
_TABLES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".js", ".parquet", ".dta", ".sav", ".rds")
_TEXT_HEADER = re.compile(r"(?im)(?:^|[\t,;|]) *\"?(?:id|text|\w+_text)\"? *(?:[\t,;|]|$)")


def is_law(path: Path) -> bool:
    """Whether a path is a document, or a folder or zip of documents, rather than a table.

    A .txt file can be either. It is a document if it has articles or sections and no row of column names.
    """
    suffix = path.suffix.lower()
    if suffix == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = [name for name in map(PurePosixPath, archive.namelist()) if not is_hidden(name)]
        laws = sum(name.suffix.lower() in (*EXTENSIONS, ".zip") for name in names)
        return laws > 0 and laws >= sum(name.suffix.lower() in _TABLES for name in names)
    if suffix == ".txt" and path.is_file():
        if not 0 < path.stat().st_size <= limits.TEXT_CHARACTERS:
            return False
        text = decode(path.read_bytes(), path.name)
        top = "\n".join(text[:5000].splitlines()[:6])
        return not _TEXT_HEADER.search(top) and any(
            passage.article for passage in read_text(text[:1_000_000]).passages
        )
    return path.is_dir() or suffix in (*EXTENSIONS, ".doc", ".rtf", ".odt")


def read_content(source: Source) -> Content:
    try:
        return _read(source)
    except Unreadable as error:
        raise UserError(f"{source.path} cannot be read because {error}.") from error


def _read(source: Source) -> Content:
    data, suffix = source.data, source.path.suffix.lower()
    if b"%PDF-" in data[:1024]:
        from annotator.laws.readers.pdf import read_pdf

        return read_pdf(data)
    if data.startswith(b"PK\x03\x04"):
        return read_word(word_members(source))
    if data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise Unreadable("it is in an old or protected Word format; save it as .docx without a password")
    text = decode(data, str(source.path))
    tag = _FIRST_TAG.search(text) if text.lstrip().startswith("<") else None
    if tag and tag[1].lower() in _HTML_TAGS:
        return read_html(text)
    if tag and suffix not in (".html", ".htm"):
        return read_xml(parse_xml(data))
    if suffix in (".html", ".htm") and _FIRST_TAG.search(text):
        return read_html(text)
    if suffix in (".pdf", ".docx"):
        raise Unreadable(f"it is not really a {suffix} file; save or download it again")
    if len(text) > limits.TEXT_CHARACTERS:
        raise Unreadable(
            f"it has more than {limits.TEXT_CHARACTERS:,} characters; split it into smaller files"
        )
    return read_text(text)
