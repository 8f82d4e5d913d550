"""The text of an element of legislative XML, one paragraph a line."""

import html
import re
from dataclasses import dataclass, field

from lxml import etree

from annotator.laws import legal_phrases
from annotator.laws.lines import tidy
from annotator.laws.readers.dialects import XmlDialect
from annotator.laws.readers.markup import name_of

_STRUCK = ("deletedText", "deleted-phrase", "del")
_CELLS = ("CELL", "entry", "td", "th")
_SPACED = ("PREFIX", "TERM", "DEFINITION", "designator", "label", *_CELLS)
_FORMEX_QUOTES = {"QUOT.START": "‘", "QUOT.END": "’"}


def is_struck(element: etree._Element) -> bool:
    """Whether a committee has struck the element out, alone or with what holds it."""
    return any(holder.get("changed") == "deleted" for holder in (element, *element.iterancestors()))


def _is_struck_part(element: etree._Element) -> bool:
    struck = name_of(element) in _STRUCK or element.get("changed") == "deleted"
    parent = element.getparent()
    return struck and parent is not None and not is_struck(parent)


@dataclass
class Renderer:
    """Writes elements out as text, and sets their footnotes aside in `notes`."""

    dialect: XmlDialect
    notes: list[str] = field(default_factory=list)

    def text(self, element: etree._Element) -> str:
        return re.sub(r"\.—\s+", ".—", tidy(self._render(element, running=False).split("\n")))

    def _render(self, element: etree._Element, running: bool) -> str:
        name, dialect = name_of(element), self.dialect
        if not name:
            # Named characters are declared in a DTD that is never read; they are HTML's.
            return html.unescape(element.text or "")
        if name in dialect.metadata or name == "after-quoted-block":
            return ""
        if name in _FORMEX_QUOTES:
            code = element.get("CODE", "")
            return (
                chr(int(code, 16))
                if re.fullmatch("[0-9A-Ca-c][0-9A-Fa-f]{3}", code)
                else _FORMEX_QUOTES[name]
            )
        text = self._inside(element, running)
        if name in dialect.notes:
            self.notes.append(" ".join(text.split()))
            return ""
        if name in dialect.enquoted and text.strip()[:1] not in legal_phrases.OPENING_QUOTES:
            text = f"“{text.strip()}”"
        if name == "quoted-block":
            # What follows the closing quotation mark is stored inside the block.
            text += "".join(self._inside(after, True) for after in element.iterfind("after-quoted-block"))
        if name == "enum" and name_of(element.getparent()) == "section" and text.strip():
            text = f"Sec. {text}"
        if _is_struck_part(element) and text.strip():
            text = f"[struck: {text.strip()}] "
        if name == "header" and name_of(element.getparent()) not in (
            "section",
            "title",
            "subtitle",
            "division",
        ):
            text = text.strip().rstrip(".") + ".—" if text.strip() else ""
        if name in _SPACED:
            return f" {' '.join(text.split())} " if name in _CELLS else f" {text} "
        return text if running and name not in dialect.blocks else f"\n{text}\n"

    def _inside(self, element: etree._Element, running: bool) -> str:
        name = name_of(element)
        own = [(text or "").replace("\n", " ") for text in (element.text, *(child.tail for child in element))]
        mixed = name in self.dialect.running or any(text.strip() for text in own)
        running = mixed or (running and name not in self.dialect.blocks)
        pieces = [own[0]]
        for child, tail in zip(element, own[1:], strict=True):
            pieces += [self._render(child, running), tail]
        return "".join(pieces)
