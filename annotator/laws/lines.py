"""From lines as they were laid out to paragraphs."""

import re
from collections.abc import Iterable

from annotator.laws import legal_phrases
from annotator.laws.headings import BARE, is_heading

# Soft hyphens, zero-width spaces, control characters and the change marks of consolidated texts.
_UNSEEN = re.compile(r"[\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b]|[▼►](?:B|[MAC]\d+)\b|◄")
_DANGLING = re.compile(r" (?:of|in|to|by|under|with)$")
_WIDEST_WRAP = 200


def tidy(paragraphs: Iterable[str]) -> str:
    """Paragraphs one a line with single spaces. A number that stands alone joins the text after it."""
    pieces: list[str] = []
    for paragraph in paragraphs:
        line = " ".join(_UNSEEN.sub("", paragraph).split())
        if not line:
            continue
        if pieces and not line.strip(".,;:’”"):
            pieces[-1] = ""
        pieces += [line, " " if legal_phrases.POINT.fullmatch(line) else "\n"]
    return "".join(pieces).strip()


def continues(previous: str, line: str, full: bool) -> bool:
    """Whether a printed line continues the one before, which may be `full` to the margin."""
    ended = legal_phrases.CLAUSE_END.search(previous[-12:])
    if full and _DANGLING.search(previous[-8:]):
        return True
    # With a full stop after it, "Article 5" may be the end of a sentence.
    if any(
        is_heading(each, alone=True) and (each[-1] != "." or "." in each[:4]) for each in (previous, line)
    ):
        return False
    if legal_phrases.POINT.match(line):
        return full and not ended
    if is_heading(line) or legal_phrases.DIVISION.match(line) or legal_phrases.ANNEX.match(line):
        return full and not ended and not previous.isupper() and not legal_phrases.DIVISION.match(previous)
    if legal_phrases.FULL_STOP.search(previous[-8:]) and (
        legal_phrases.SIGNATURE.match(line) or BARE.match(line)
    ):
        return False
    return full or (line[0].islower() and (not ended or previous.endswith(",")))


def unwrap(lines: list[str]) -> list[str]:
    """Paragraphs from the lines of a plain text, which may be wrapped at a fixed width."""
    lines = [line.rstrip() for line in lines]
    width = _wrap_width(lines)
    if not width:
        return lines
    paragraphs: list[list[str]] = []
    for previous, line in zip(["", *lines], lines, strict=False):
        if not (words := line.split()):
            continue
        full = len(previous) + 1 + len(words[0]) > 0.88 * width
        if previous and continues(previous.strip(), " ".join(words), full):
            paragraphs[-1].append(" ".join(words))
        else:
            paragraphs.append([" ".join(words)])
    return [re.sub(r"(?<=\w-)\n(?=\w)", "", "\n".join(paragraph)) for paragraph in paragraphs]


def _wrap_width(lines: list[str]) -> int:
    """The width at which a text is wrapped, or 0: wrapping shows as long lines that stop mid-sentence."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[int(0.95 * len(lengths))] if lengths else 0
    long = [line for line in lines if len(line) > 0.8 * width]
    broken = sum(not legal_phrases.CLAUSE_END.search(line[-12:]) for line in long)
    return width if 30 <= width <= _WIDEST_WRAP and broken > max(1, len(long) / 2) else 0
