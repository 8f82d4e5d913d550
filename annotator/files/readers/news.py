"""Articles downloaded from Nexis and Factiva as Word, RTF, HTML or text: a row for each article."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime

import pandas as pd

from annotator.files import limits
from annotator.files.readers.source_file import SourceFile

Article = dict[str, str]

_COLUMNS = ("text", "headline", "source", "date", "author", "section")
_DATE = re.compile(
    r"(?:\w+,? )?(?:[^\W\d]+\.? \d\d?,|\d\d?\.? (?:de )?[^\W\d]+\.?(?: de)?|[^\W\d]+,?) \d{4}\b"
)
_DATE_FORMATS = ("%B %d, %Y", "%d %B %Y")
_NEXIS_END = re.compile(r"End of Document|Ende des Dokuments|Fin du document|Einde van document")
_NEXIS_START = re.compile(r"(?:Dokument )?\d+ (?:of|von|de|van) \d+(?: DOCUMENTS?)?")
_NEXIS_FOOT = re.compile(r"(?i)Classification$|Graphic$|(?:Load-Date|Language|Graphic|Update):")
_NEXIS_FIELD = re.compile(r"(?i)(Byline|Section|Length|Dateline|Highlight|Rubrik|Autor|Länge):\s*(.*)")
_FACTIVA_END = re.compile(r"(?:AN\W+)?(?:Do[ck]ument[o]?|Документ) (\w{20,})")
_FACTIVA_LENGTH = re.compile(r"[\d,.]+ (?:words|Wörter|mots|palabras|parole|palavras|слов)")
_FACTIVA_TAG = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|ART|RF|CO|IN|NS|RE|IPC|IPD|PUB|AN)(?:\s*[|\t]\s*(.*))?"
)
_FACTIVA_COLUMNS = {
    "HD": "headline",
    "SN": "source",
    "PD": "date",
    "BY": "author",
    "SE": "section",
    "LP": "text",
    "TD": "text",
}
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)|all rights|alle rechte|tous droits")


def recognises(source: SourceFile) -> bool:
    if source.path.stat().st_size > 200 * limits.MB:
        return False
    return next(_articles(_paragraphs(source)), None) is not None


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    articles = list(_articles(_paragraphs(source)))
    source.notes.remarks.append(
        "These are news articles. Cover pages, copyright lines and index terms are left out."
    )
    table = pd.DataFrame(
        articles, index=range(1, len(articles) + 1), columns=list(_COLUMNS), dtype="str"
    ).fillna("")
    yield table.assign(date=table["date"].map(_iso_date).astype("str"))


def _paragraphs(source: SourceFile) -> list[str]:
    suffix = source.path.suffix.lower()
    if suffix == ".docx":
        from lxml import etree

        with zipfile.ZipFile(source.path) as archive:
            limits.check_archive(archive, source.path.name)
            root = etree.fromstring(
                archive.read("word/document.xml"), etree.XMLParser(resolve_entities=False)
            )
        lines = ["".join(run.text or " " for run in each.iter("{*}t", "{*}br")) for each in root.iter("{*}p")]
    else:
        with source.open_text() as file:
            text = file.read()
        if text.startswith("{\\rtf"):
            from striprtf.striprtf import rtf_to_text

            text = rtf_to_text(text, errors="replace")
        elif suffix in (".html", ".htm"):
            from lxml import html

            page = html.fromstring(" ".join(text.split()).encode(), parser=html.HTMLParser(encoding="utf-8"))
            for block in page.iter("p", "div", "td", "br"):
                block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
            text = page.text_content()
        elif any(_NEXIS_START.fullmatch(line.strip()) for line in text[:20_000].splitlines()):
            # These files break lines at 80 characters.
            text = re.sub(r"(?<=\S) *\r?\n(?=\S)(?![A-Z-]+:)", " ", text)
        lines = text.splitlines()
    return [line for line in (line.replace("\xa0", " ").strip(" \t\ufeff|") for line in lines) if line]


def _articles(lines: list[str]) -> Iterator[Article]:
    layouts: list[tuple[re.Pattern[str], Callable[[list[str]], Article | None]]] = [
        (_NEXIS_END, _nexis),
        (_FACTIVA_END, _factiva),
        (_NEXIS_START, _old_nexis),
    ]
    for border, article in layouts:
        if cuts := [place for place, line in enumerate(lines) if len(line) < 60 and border.fullmatch(line)]:
            parts = [
                lines[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(lines)], strict=True)
            ]
            found = [article(part) for part in parts]
            if any(found):
                # An article that cannot be read has no text, so that the receipt lists it.
                yield from (each or {} for each in (found[1:] if border is _NEXIS_START else found[:-1]))
                return


def _first(pattern: re.Pattern[str], lines: list[str], start: int = 0) -> int:
    return next((place for place in range(start, len(lines)) if pattern.match(lines[place])), len(lines))


def _nexis_fields(lines: list[str]) -> Article:
    fields = {match[1].casefold(): match[2] for match in map(_NEXIS_FIELD.fullmatch, lines) if match}
    return {
        "author": fields.get("byline") or fields.get("autor", ""),
        "section": fields.get("section") or fields.get("rubrik", ""),
    }


def _nexis(lines: list[str]) -> Article | None:
    """Headline, source, date, a few fields, the word Body and the text. A cover page may come before."""
    if "Body" not in lines:
        return None
    body = lines.index("Body")
    dates = [at for at in range(2, body) if _DATE.match(lines[at]) and not _COPYRIGHT.match(lines[at])]
    date = dates[-1] if dates else 2
    head = dict(zip(("headline", "source", "date"), lines[date - 2 : min(date + 1, body)], strict=False))
    return {
        "text": "\n\n".join(lines[body + 1 : _first(_NEXIS_FOOT, lines, body)]),
        **head,
        **_nexis_fields(lines[date:body]),
    }


def _old_nexis(lines: list[str]) -> Article | None:
    """Source, date, headline, fields in capitals and the text."""
    date, first_field = _first(_DATE, lines), _first(_NEXIS_FIELD, lines)
    if not 0 < date < first_field < len(lines):
        return None
    body = next(
        (at for at in range(first_field, len(lines)) if not _NEXIS_FIELD.match(lines[at])), len(lines)
    )
    head = {
        "source": lines[date - 1],
        "date": lines[date],
        "headline": lines[first_field - 1] if first_field > date + 1 else "",
    }
    return {
        "text": "\n\n".join(lines[body : _first(_NEXIS_FOOT, lines, body)]),
        **head,
        **_nexis_fields(lines[:body]),
    }


def _factiva(lines: list[str]) -> Article | None:
    """Headline, author, length, date, time, source, a few codes, a copyright line and the text."""
    if any(match and match[1] == "WC" for match in map(_FACTIVA_TAG.fullmatch, lines)):
        return _tagged_factiva(lines)
    length = _first(_FACTIVA_LENGTH, lines)
    if not 0 < length < len(lines) - 3:
        return None
    source = length + 2 + bool(re.match(r"\d\d?:\d\d", lines[length + 2]))
    rights = _first(_COPYRIGHT, lines[: source + 8], source)
    body = rights + 1 if rights < min(source + 8, len(lines)) else source + 3
    above = lines[max(length - 3, 0) : length]
    signed = len(above) > 1 and (
        re.match(r"(?i)(by|von|par|por) ", above[-1]) or len(above[-1]) < len(above[-2])
    )
    return {
        "text": "\n\n".join(lines[body:]),
        "headline": above[-2 if signed else -1],
        "author": above[-1] if signed else "",
        "date": lines[length + 1],
        "source": lines[source],
    }


def _tagged_factiva(lines: list[str]) -> Article:
    """With "Full Article plus Indexing", each field follows its tag."""
    fields: dict[str, list[str]] = {}
    column = None
    for line in lines:
        if match := _FACTIVA_TAG.fullmatch(line):
            column, line = _FACTIVA_COLUMNS.get(match[1]), match[2]
        if column and line:
            fields.setdefault(column, []).append(line)
    return {name: ("\n\n" if name == "text" else " ").join(parts) for name, parts in fields.items()}


def _iso_date(written: str) -> str:
    """An English date as 2021-03-04. Any other is kept as it is written."""
    match = _DATE.match(written)
    for form in _DATE_FORMATS if match else ():
        with suppress(ValueError):
            return datetime.strptime(match[0] if match else "", form).date().isoformat()
    return written
