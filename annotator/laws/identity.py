"""Telling documents apart by their text, so that no law is imported twice and no two share a name."""

import heapq
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from annotator.laws.items import Cut
from annotator.laws.passages import ENACTING

# The share of four-word phrases that two copies of a law have in common. Copies of EU laws in HTML, PDF
# and plain text share 0.95 or more; different regulations on one model share about 0.3.
SAME_TEXT = 0.85
PHRASE_WORDS = 4
PROBES = 16  # Texts that alike are all but certain to share one of their so many lowest phrase hashes.


@dataclass
class Document:
    key: str  # what its items' ids start with
    name: str
    format: str  # the file's extension, or "table"; empty if unknown
    cut: Cut
    has_articles: bool
    read_text: Callable[[], Iterable[tuple[str, str]]]  # each item's part and text

    @cached_property
    def phrases(self) -> frozenset[int]:
        """Of the enacting text if there is any, since formats differ most in what stands around it."""
        pieces = list(self.read_text())
        texts = [text for part, text in pieces if part == ENACTING] or [text for _, text in pieces]
        words = re.findall(r"[^\W_]+", " ".join(texts).casefold())
        starts = range(max(len(words) - PHRASE_WORDS, 0) + 1)
        return frozenset(crc32(" ".join(words[at : at + PHRASE_WORDS]).encode()) for at in starts)

    @cached_property
    def probes(self) -> frozenset[int]:
        return frozenset(heapq.nsmallest(PROBES, self.phrases))

    def is_copy_of(self, other: "Document") -> bool:
        """Whether this is the other document in another format.

        In one format, nearly equal texts are different documents: companion bills, or two versions of a law.
        """
        if self.format == other.format:
            return False
        if self.probes.isdisjoint(other.probes):
            return False
        return len(self.phrases & other.phrases) >= SAME_TEXT * len(self.phrases | other.phrases)


class KnownDocuments:
    """The documents of a study, and those of the import under way."""

    def __init__(self, stored: Sequence[Document] = ()) -> None:
        self.by_key: dict[str, Document] = {}
        self._by_name: dict[str, list[Document]] = {}
        self._laws_by_format: dict[str, list[Document]] = {}
        self._names = {document.key: document.name for document in stored}
        self._taken = set(self._names.values())
        for document in stored:
            self._add(document)

    def _add(self, document: Document) -> None:
        self.by_key[document.key] = document
        self._by_name.setdefault(document.name, []).append(document)
        if document.has_articles and document.format:
            self._laws_by_format.setdefault(document.format, []).append(document)

    def _possible_originals(self, document: Document) -> Iterator[Document]:
        """Only a law is recognised under another name: form letters from different people are all data."""
        yield from self._by_name.get(document.name, ())
        for format, laws in self._laws_by_format.items():
            if document.has_articles and format != document.format:
                yield from laws

    def admit(self, document: Document) -> str:
        """Note a document. Returns why its items must be left out, or "" if they can be stored."""
        if known := self.by_key.get(document.key):
            if known.cut == document.cut:
                return ""
            how = "whole" if known.cut.split == "documents" else f"cut into {known.cut.split}"
            return f"already in the study, {how}; undo that import to cut it another way"
        for other in self._possible_originals(document):
            if document.is_copy_of(other):
                return f"a copy of {other.name} in another format"
        self._add(document)
        return ""

    def name(self, key: str, wanted: str) -> str:
        """The name that a document has already, or else the wanted one, numbered if another document has it."""
        if key not in self._names:
            numbered = (f"{wanted} ({number})" for number in itertools.count(2))
            self._names[key] = next(n for n in itertools.chain([wanted], numbered) if n not in self._taken)
            self._taken.add(self._names[key])
        return self._names[key]
