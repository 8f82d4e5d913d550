"""Formex, Akoma Ntoso and US bill XML, where the markup says what is an article."""

import re
from collections.abc import Iterator
from itertools import count, groupby

from lxml import etree

from annotator.laws.content import Content
from annotator.laws.headings import article_number
from annotator.laws.lines import tidy
from annotator.laws.outline import passage
from annotator.laws.passages import DIVISIONS, ENACTING, NOTES, STRUCK, TITLE, Passage, Provision
from annotator.laws.provisions import cut_provisions, group_lists, is_lead_in
from annotator.laws.readers.dialects import dialect_of
from annotator.laws.readers.markup import all_text, name_of
from annotator.laws.readers.xml_text import Renderer, is_struck


def read_xml(root: etree._Element) -> Content:
    document = _Document(root)
    passages: list[Passage] = []
    for (part, is_article), run in groupby(document.walk(root), lambda each: (each.part, bool(each.article))):
        found = list(run)
        passages += found if is_article else passage(part, "\n".join(each.text for each in found))
    passages += passage(NOTES, tidy(document.renderer.notes))
    return Content((line for each in passages for line in each.text.split("\n")), marked_up=passages)


class _Document:
    def __init__(self, root: etree._Element) -> None:
        self.dialect = dialect = dialect_of(root)
        self.renderer = Renderer(dialect)
        self.positions = count(1)
        # British instruments name their units in an attribute, as in <hcontainer name="regulation">.
        for element in root.iter("{*}hcontainer"):
            if (name := element.get("name", "")) in (*dialect.articles, *dialect.paragraphs, *dialect.parts):
                element.tag = etree.QName(etree.QName(element).namespace, name).text
        found = (self._own(root, name) for name in dialect.articles)
        self.articles = set(next(filter(None, found), []))
        landmarks = self.articles.union(*(self._own(root, name) for name in dialect.parts))
        self.containers = {ancestor for element in landmarks for ancestor in element.iterancestors()}

    def _own(self, root: etree._Element, name: str) -> list[etree._Element]:
        """The elements of that name that belong to this act, not to one that it quotes or annexes."""
        foreign = self.dialect.quotations | self.dialect.metadata | self.dialect.parts.keys()
        return [
            element
            for element in root.iter(f"{{*}}{name}")
            if foreign.isdisjoint(map(name_of, element.iterancestors()))
        ]

    def walk(self, element: etree._Element) -> Iterator[Passage]:
        """A passage for each article, and an uncut one for each element outside the articles."""
        name = name_of(element)
        part = self.dialect.parts.get(name) or self.dialect.parts.get(element.get("name", ""))
        if element in self.articles:
            yield self._article(element)
        elif element in self.containers and not part:
            yield from _loose(element.text)
            for child in element:
                yield from self.walk(child)
                yield from _loose(child.tail)
        elif text := self.renderer.text(element):
            if name in self.dialect.numbers | self.dialect.headings:
                part = TITLE if name_of(element.getparent()) in ("ACT", "AGR", "CONS.DOC") else DIVISIONS
            yield Passage(part or ENACTING, (Provision(text),))

    def _article(self, element: etree._Element) -> Passage:
        label, headings = None, []
        body = [Provision(tidy([element.text or ""]))]
        for child in element:
            name, text = name_of(child), self.renderer.text(child)
            if name in self.dialect.numbers and label is None:
                label = text
            elif name in self.dialect.numbers | self.dialect.headings:
                headings.append(text.replace("\n", " "))
            else:
                body.append(Provision(text, self._number(child)))
            body.append(Provision(tidy([child.tail or ""])))
        position = next(self.positions)
        article = article_number(label or "") or str(position)
        if is_struck(element):
            article += STRUCK
        provisions = _provisions([piece for piece in body if piece.text])
        return Passage(ENACTING, tuple(provisions), article, label or "", " ".join(headings))

    def _number(self, element: etree._Element) -> str:
        if name_of(element) not in self.dialect.paragraphs:
            return ""
        label = next((child for child in element if name_of(child) in self.dialect.numbers), None)
        return "" if label is None else re.sub(r"\W", "", all_text(label))


def _loose(text: str | None) -> Iterator[Passage]:
    if line := tidy([text or ""]):
        yield Passage(ENACTING, (Provision(line),))


def _provisions(pieces: list[Provision]) -> list[Provision]:
    """Each numbered paragraph with the unnumbered ones after it, unless they are all points of one list."""
    first = next((index for index, piece in enumerate(pieces) if piece.number), len(pieces))
    opening = tidy(line for piece in pieces[:first] for line in piece.text.split("\n"))
    if first == len(pieces):
        return cut_provisions(opening)
    provisions = [Provision(text) for text in group_lists(opening)]
    for piece in pieces[first:]:
        if piece.number and not is_lead_in(opening):
            provisions.append(piece)
        else:
            provisions[-1] = Provision(f"{provisions[-1].text}\n{piece.text}", provisions[-1].number)
    return provisions
