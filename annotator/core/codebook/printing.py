"""The codebook as a document for coders and for a paper's appendix: a web page to print, or a Word file."""

import io
import re
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from annotator.core.codebook.book import Codebook
from annotator.core.codebook.model import Variable

_HOW_TO_ANSWER = {
    "nominal": "Choose one category.",
    "ordinal": "Choose one point on this ordered scale.",
    "multi-label": "Choose every category that applies.",
    "text": "Type a short text.",
}
_STYLE = """
body { font: 11pt/1.45 Georgia, serif; max-width: 44em; margin: 2em auto; padding: 0 1em; }
h1, h2, h3 { font-family: system-ui, sans-serif; break-after: avoid; }
h2 { margin-top: 1.6em; border-bottom: 1px solid #999; }
h3 { font-size: 1em; margin: 1em 0 0; }
p { margin: .3em 0; white-space: pre-line; overflow-wrap: anywhere; }
.example { font-style: italic; }
@page { margin: 2cm; }
@media print { body { margin: 0; max-width: none; } }
"""
_HTML_TAGS = {"title": "h1", "variable": "h2", "category": "h3", "text": "p", "example": "p"}
_WORD_STYLES = {"title": "Title", "variable": "Heading 1", "text": "Normal", "example": "Quote"}


class _Line(NamedTuple):
    role: str  # one of _HTML_TAGS
    text: str
    indent: int = 0


def to_html(book: Codebook, title: str) -> str:
    """One page that loads and runs nothing."""
    body = (
        f'<{_HTML_TAGS[role]} class="{role}" dir="auto" style="margin-inline-start: {1.5 * indent}em">'
        f"{escape(text)}</{_HTML_TAGS[role]}>"
        for role, text, indent in _lines(book, title)
    )
    head = f'<meta charset="utf-8"><title>Codebook: {escape(title)}</title><style>{_STYLE}</style>'
    return "\n".join(["<!doctype html>", f"<html><head>{head}</head><body>", *body, "</body></html>", ""])


def to_word(book: Codebook, title: str) -> bytes:
    import docx
    from docx.shared import Cm

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for role, text, indent in _lines(book, title):
        paragraph = document.add_paragraph(
            re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", "", text),  # XML cannot hold these.
            _WORD_STYLES.get(role, f"Heading {indent + 2}"),
        )
        paragraph.paragraph_format.left_indent = Cm(0.75 * indent)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _lines(book: Codebook, title: str) -> Iterator[_Line]:
    yield _Line("title", f"Codebook: {title}")
    yield _Line("text", f"Version {book.version}")
    if book.instructions:
        yield _Line("variable", "Instructions")
        yield _Line("text", book.instructions)
    for number, variable in enumerate(book.asked, 1):
        yield _Line("variable", f"{number}. {variable.name}")
        yield _Line("text", f"{variable.question} {how_to_answer(book, variable)}".strip())
        for category in variable.offered:
            indent = len(variable.path(category)) - 1
            yield _Line("category", category.name, indent)
            if category.definition:
                yield _Line("text", category.definition, indent)
            yield from (_Line("example", f"Example: {example}", indent) for example in category.examples)


def how_to_answer(book: Codebook, variable: Variable) -> str:
    """When the question is asked and what kind of answer it takes, in sentences."""
    sentences = [_HOW_TO_ANSWER.get(variable.kind) or f"Give {variable.range_text}."]
    if variable.depth > 1:
        sentences.append("Choose a broader category if none of those under it fits.")
    if variable.evidence:
        sentences.append("Select the passage that your answer rests on.")
    if condition := book.condition(variable):
        answers = " or ".join(f"“{category.name}”" for category in condition.parent.resolve(variable.only_if))
        sentences.append(f"This is asked only if {condition.parent.name} is {answers}.")
    return " ".join(sentences)
