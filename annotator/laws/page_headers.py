"""Page headers, footers and page numbers."""

import re
from collections import Counter

from annotator.laws import legal_phrases
from annotator.laws.headings import is_heading

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:(?i:page|seite|pagina|página) )?\d{1,4}(?: ?(?:/|of|von|sur|de) ?\d{1,4})?[-–— ]*"
)
_PAGE_MARK = re.compile(
    r"\[\[Page [^\]]{1,30}\]\]|ELI: http\S+(?: \d+/\d+)?|\d+/\d+ ELI: http\S+"
    r"|https?://\S+ \d+/\d+|[\d/.]{6,10}, \d\d?:\d\d .*EUR-Lex.*"  # from a browser's Print
)


def is_page_mark(line: str) -> bool:
    """Whether a line is a running head of an official journal, wherever it stands."""
    line = " ".join(line.split()) if len(line) < 250 else ""
    return bool(legal_phrases.JOURNAL_HEAD.match(line) or _PAGE_MARK.fullmatch(line))


def find_page_headers(margins: list[list[str]]) -> set[str]:
    """Of the lines at the top and bottom of each page, those that recur with only their numbers changed."""
    counts = Counter(shape for lines in margins for shape in {_shape(line) for line in lines})
    # Left and right pages may differ, and so may the pages of annexes.
    often = max(2, len(margins) / 3)
    return {
        line
        for lines in margins
        for line in lines
        if is_page_mark(line)
        or _PAGE_NUMBER.fullmatch(line.strip())
        or (counts[_shape(line)] >= often and not _is_content(line.strip()))
    }


def _shape(line: str) -> tuple[str, ...]:
    return tuple(sorted(re.sub(r"\d+", "0", line).split()))


def _is_content(line: str) -> bool:
    sentence = legal_phrases.CLAUSE_END.search(line) and not re.search(r"\bp\. ?\d+|©", line)
    return bool(
        is_heading(line) or legal_phrases.DIVISION.match(line) or legal_phrases.POINT.match(line) or sentence
    )
