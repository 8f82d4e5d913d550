"""Speeches, articles and other texts that are no laws, cut into paragraphs or sentences."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from annotator.laws import legal_phrases

_INVISIBLE = re.compile(r"[\u00ad\ufeff\x00-\x08\x0e-\x1b]")
LANGUAGE_SAMPLE = 3000  # characters
LONGEST_QUOTATION = 400


def clean_paragraphs(paragraphs: Iterable[str]) -> list[str]:
    """Each on one line with single spaces. A bullet or number that stands alone joins the text after it."""
    found: list[str] = []
    for paragraph in paragraphs:
        if line := re.sub(r"[ \t\r\n]+", " ", _INVISIBLE.sub("", paragraph)).strip():
            if found and legal_phrases.POINT.fullmatch(found[-1]):
                line = f"{found.pop()} {line}"
            found.append(line)
    return found


def sentences(paragraphs: list[str]) -> list[list[str]]:
    """The sentences of each paragraph of one document, by the rules of the document's language."""
    language, _ = _language_identifier().classify(" ".join(paragraphs[:100])[:LANGUAGE_SAMPLE])
    return [list(_sentences(paragraph, language)) for paragraph in paragraphs]


def _sentences(paragraph: str, language: str) -> Iterator[str]:
    """A short quotation stays in its sentence. A long one, or one that is never closed, is cut like other text."""
    for sentence in _sentence_detector(language, keep_quotations=True).segment(paragraph):
        if len(sentence) > LONGEST_QUOTATION:
            yield from _sentence_detector(language, keep_quotations=False).segment(sentence)
        else:
            yield sentence


@functools.cache
def _language_identifier() -> Any:
    """Chooses among the languages that have rules, so any other gets those of the most similar one."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier
    from yasbd import get_supported_langs

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(sorted(set(get_supported_langs()).intersection(identifier.labels)))
    return identifier


@functools.cache
def _sentence_detector(language: str, keep_quotations: bool) -> Any:
    from yasbd import BoundaryDetector

    return BoundaryDetector(language, preserve_quote_and_paren=keep_quotations)
