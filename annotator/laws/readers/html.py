"""Web pages, such as those of EUR-Lex old and new. Their classes vary, so the text itself is outlined."""

from lxml import etree

from annotator.laws.content import Content
from annotator.laws.lines import unwrap
from annotator.laws.readers.list_numbers import spell
from annotator.laws.readers.markup import all_text, parse_html

_INLINE = frozenset(
    ("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd")
    + ("mark", "nobr", "q", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "wbr")
)
_UNREAD = frozenset(
    ["title", "script", "style", "noscript", "template", "nav", "footer", "button", "select", "svg", "iframe"]
)
_UNREAD_CLASSES = frozenset(
    ["hd-date", "hd-lg", "hd-ti", "hd-oj", "hd-coll", "hd-uniq", "bglang", "bgtool", "modref", "arrow"]
)
_NOTE_CLASSES = frozenset(["note", "footnote"])
_LIST_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


def read_html(page: str) -> Content:
    root = parse_html(page)
    if root is None:
        return Content([])
    notes: list[str] = []
    # A page saved from the EUR-Lex site has the act in one panel among menus.
    panels = root.findall(".//*[@id='document1']")
    # What follows a stray closing tag becomes a sibling of the root.
    elements = panels[:1] or [root, *root.itersiblings()]
    return Content("".join(_text(element, notes) for element in elements).split("\n"), notes)


def _text(element: etree._Element, notes: list[str]) -> str:
    """An element's text with a line break around each block."""
    tag = element.tag
    classes = {name.removeprefix("oj-") for name in element.get("class", "").split()}
    if tag in _UNREAD or classes & _UNREAD_CLASSES:
        return ""
    if tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        paragraphs = unwrap(all_text(element).splitlines())
        return "\n".join(["", *(paragraph.replace("\n", " ") for paragraph in paragraphs), ""])
    pieces = [(element.text or "").replace("\n", " ")]
    start = element.get("start", "")
    number = int(start) if start.isdecimal() and len(start) < 5 else 1
    for child in element:
        if tag in ("ol", "ul") and child.tag == "li":
            numbered = spell(number, _LIST_FORMATS.get(element.get("type", ""), "decimal"))
            pieces.append(f"\n{numbered}." if tag == "ol" else "\n—")
            number += 1
        pieces += [_text(child, notes), (child.tail or "").replace("\n", " ")]
    text = "".join(pieces)
    if tag == "p" and classes & _NOTE_CLASSES:
        notes.append(text)
        return "\n"
    return text if tag in _INLINE else f"\n{text}\n"
