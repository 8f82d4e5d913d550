"""A text as HTML, with the words that were searched for or a coder's evidence marked."""

from collections.abc import Iterable
from html import escape

from annotator.coding.browsing.filters import terms_of
from db import search

FIRST_SCREEN = 1_200  # characters; a match beyond them is also shown above the text
AROUND = 100


def marked(text: str, spans: Iterable[tuple[int, int]] = ()) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if (start := max(start, done)) < end:
            parts += [escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"]
            done = end
    return "".join(parts) + escape(text[done:])


def with_matches(text: str, query: str) -> str:
    found = search.spans(text, terms_of(query)) if query else []
    if not found or found[0][0] < FIRST_SCREEN:
        return marked(text, found)
    start, end = found[0]
    excerpt = marked(text[start - AROUND : end + AROUND], [(AROUND, AROUND + end - start)])
    return f"<i>…{excerpt}…</i><hr>{marked(text, found)}"
