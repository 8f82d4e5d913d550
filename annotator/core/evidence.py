"""Evidence: the passages of an item's text that a coding rests on.

Offsets count Unicode code points from 0, and the end is exclusive. A passage is `text[start:end]` in
Python and `substr(text, start + 1, end)` in R. They are stored as in "12-40;55-60".
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.common.errors import UserError

MOST_PASSAGES = 20


class Passage(NamedTuple):
    start: int
    end: int
    words: str


def stored(spans: Iterable[Sequence[int]], text: str) -> str:
    """Pairs of start and end in the stored form: in order, without blank edges, and joined where they overlap."""
    kept: list[tuple[int, int]] = []
    for start, end in sorted(map(tuple, spans)):
        if not 0 <= start <= end <= len(text):
            raise UserError(
                f"The passage from {start} to {end} lies outside a text of {len(text):,} characters."
            )
        if not (words := text[start:end].strip()):
            continue
        start = text.index(words, start)
        end = start + len(words)
        while kept and start <= kept[-1][1]:
            before = kept.pop()
            start, end = min(start, before[0]), max(end, before[1])
        kept.append((start, end))
    if len(kept) > MOST_PASSAGES:
        raise UserError(f"An answer can have up to {MOST_PASSAGES} passages as evidence.")
    return ";".join(f"{start}-{end}" for start, end in kept)


def spans(evidence: str) -> list[tuple[int, int]]:
    """The pairs of start and end in a stored form."""
    pairs = (span.partition("-") for span in evidence.split(";") if span)
    return [(int(start), int(end)) for start, _, end in pairs]


def passages(evidence: str, text: str) -> list[Passage]:
    return [Passage(start, end, text[start:end]) for start, end in spans(evidence)]
