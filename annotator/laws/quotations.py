"""Where an act quotes the wording that it puts into another act."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from annotator.laws import legal_phrases

_CLOSERS = {
    "‘": ("’",),
    "“": ("”",),
    "„": ("“", "”", '"'),
    "‚": ("‘", "’"),
    "«": ("»",),
    "»": ("«", "»"),
    "”": ("”",),
    '"': ('"',),
    "'": ("'",),
    "``": ("''",),
    "‘‘": ("’’",),
    "`": ("'",),
}
_AMERICAN = ("“", "``", "‘‘")
_MARK = re.compile("``|''|‘‘|’’|[‘’“”„‚«»\"'`]")
_ARTICLE = re.compile(rf" ?(?i:{legal_phrases.ARTICLE_WORDS}|SEC\.) ?\d")
_NUMBERED = re.compile(r" ?(?:\(\w{1,5}\)|\d+\w?\.|\w\)|[-–—]|(?i:art|sec|chap|title|sub|part))")


@dataclass(frozen=True)
class Quotations:
    """Stretches of a text. `position in quotations` tells whether one holds that position."""

    starts: list[int]
    ends: list[int]

    def __contains__(self, position: int) -> bool:
        index = bisect_right(self.starts, position) - 1
        return index >= 0 and position < self.ends[index]


def find_quotations(text: str) -> Quotations:
    """The quotations that a colon introduces or an article's heading starts. One that is never closed is ignored."""
    found = Quotations([], [])
    opened: list[tuple[str, int, bool]] = []
    # No quotation runs past a signature, though its closing mark may stand in a footnote after one.
    signatures = [match.start() for match in legal_phrases.SIGNATURE.finditer(text)][::-1]
    for match in _MARK.finditer(text):
        mark, at = match[0], match.start()
        while signatures and signatures[-1] < at:
            signatures.pop()
            opened.clear()
        before, after = text[max(0, at - 3) : at], text[match.end() : match.end() + 200]
        opener, start, introduced = opened[-1] if opened else ("", 0, False)
        opens = mark in _CLOSERS and before[-1:] in " \n([" and (mark == "«" or bool(after[:1].strip()))
        if opens and mark == opener and _reopens(text[max(0, at - 6) : at], after, mark):
            continue
        introduces = _after_colon(before) or (before.endswith("\n") and bool(_ARTICLE.match(after)))
        if opens and (mark == opener or introduces):
            opened.append((mark, at, introduces))
        elif opened and mark in _CLOSERS[opener] and _closes(text, start, at):
            opened.pop()
            if introduced:
                while found.starts and found.starts[-1] > start:
                    found.starts.pop()
                    found.ends.pop()
                found.starts.append(start)
                found.ends.append(match.end())
    return found


def _after_colon(before: str) -> bool:
    return before.rstrip().endswith(":") or before.endswith("—\n")


def _reopens(before: str, after: str, mark: str) -> bool:
    """US bills and older EU acts open each quoted paragraph anew, and close only the last."""
    if _NUMBERED.match(after) and re.search(r"(?:\n|[.;:,—] ?|\b(?:and|or) )$", before):
        return mark in _AMERICAN or not _after_colon(before)
    term = re.match(rf"[^\n]{{1,80}}?(?:{'|'.join(_CLOSERS[mark])})[ ,]+\w", after)
    new_paragraph = before.endswith("\n") or (
        mark in _AMERICAN and (before.endswith(". ") or after[:4] in ("Sec.", "SEC."))
    )
    return new_paragraph and not term and not _after_colon(before)


def _closes(text: str, start: int, at: int) -> bool:
    """An apostrophe looks like a closing mark, but a quoted provision ends with its clause."""
    if text[at] not in "'’" or text[at : at + 2] in ("''", "’’"):
        return True
    after = text[at + 1 : at + 2]
    possessive = text[at - 1] in "sS" and after == " "
    phrase = at - start < 100 and not _NUMBERED.match(text, start + 1)
    return not after.isalpha() and (phrase or not possessive)
