"""Word files, with tracked changes accepted and automatic numbers written out."""

import re
from collections.abc import Mapping

from lxml import etree

from annotator.laws.content import Content
from annotator.laws.passages import Unreadable
from annotator.laws.readers.list_numbers import spell
from annotator.laws.readers.markup import name_of, parse_xml

_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A fallback repeats its text box for older programs.
_UNREAD = ("del", "moveFrom", "Fallback", "pPr")


def read_word(members: Mapping[str, bytes]) -> Content:
    """The content of a .docx file, given the files that it holds by name."""
    parts = {
        name: parse_xml(members.get(f"word/{name}.xml", b"<none/>"))
        for name in ("numbering", "styles", "footnotes")
    }
    main = next((name for name in members if re.fullmatch(r"word/document\d*\.xml", name)), None)
    if main is None:
        raise Unreadable("it holds no Word document; open it in Word and save it as .docx")
    numbering = _Numbering(parts["numbering"], parts["styles"])
    paragraphs = _text(parse_xml(members[main]), numbering).split("\n")
    return Content(paragraphs, _text(parts["footnotes"], numbering).split("\n"))


def _text(element: etree._Element, numbering: "_Numbering") -> str:
    name = name_of(element)
    if name == "t":
        return (element.text or "").replace("\n", " ")
    if name in _UNREAD or name in _CHARACTERS:
        return _CHARACTERS.get(name, "")
    label = numbering.next_label(element) if name == "p" else ""
    text = "".join([_text(child, numbering) for child in element])
    return f"\n{label} {text}\n" if name == "p" else text


def _attribute(element: etree._Element | None, name: str = "val") -> str:
    # Strict and transitional files differ in namespace, which attributes share with their element.
    return "" if element is None else element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


def _value(element: etree._Element, path: str) -> str:
    return _attribute(element.find("/".join("{*}" + step for step in path.split("/"))))


def _integer(value: str, default: int) -> int:
    return int(value) if value.isdecimal() and len(value) < 9 else default


class _Numbering:
    """Counts the paragraphs of each automatic list as Word does (ECMA-376, part 1, 17.9)."""

    def __init__(self, numbering: etree._Element, styles: etree._Element) -> None:
        self.styles = {_attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self.lists = {_attribute(each, "numId"): each for each in numbering.iterfind("{*}num")}
        self.levels = {
            (_attribute(kind, "abstractNumId"), _integer(_attribute(level, "ilvl"), 0)): level
            for kind in numbering.iterfind("{*}abstractNum")
            for level in kind.iterfind("{*}lvl")
        }
        self.counters: dict[str, dict[int, int]] = {}
        self.started: set[tuple[str, int]] = set()

    def next_label(self, paragraph: etree._Element) -> str:
        list_id, depth = self._inherited(paragraph, "numId"), _integer(self._inherited(paragraph, "ilvl"), 0)
        kind = _value(self.lists[list_id], "abstractNumId") if list_id in self.lists else ""
        level = self.levels.get((kind, depth))
        if level is None or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            return ""
        counters = {at: value for at, value in self.counters.get(kind, {}).items() if at <= depth}
        counters[depth] = counters[depth] + 1 if depth in counters else _integer(_value(level, "start"), 1)
        for override in self.lists[list_id].iterfind("{*}lvlOverride"):
            if _attribute(override, "ilvl") == str(depth) and (list_id, depth) not in self.started:
                counters[depth] = _integer(_value(override, "startOverride"), counters[depth])
        self.started.add((list_id, depth))
        self.counters[kind] = counters
        if _value(level, "numFmt") == "bullet":
            return "—"

        def counter(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            return spell(counters.get(at, 1), _value(self.levels.get((kind, at), level), "numFmt"))

        return re.sub(r"%([1-9])", counter, _value(level, "lvlText")[:100])

    def _inherited(self, paragraph: etree._Element, name: str) -> str:
        """A list setting of the paragraph, or else of its style or that style's parents."""
        holder, style = paragraph, _value(paragraph, "pPr/pStyle")
        for _ in range(20):
            if (value := _value(holder, f"pPr/numPr/{name}")) or style not in self.styles:
                return value
            holder = self.styles[style]
            style = _value(holder, "basedOn")
        return ""
