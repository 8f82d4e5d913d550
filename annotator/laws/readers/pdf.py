"""PDF files that hold text. Paragraphs are rebuilt from where the lines stand on the page."""

import re
from collections import Counter
from itertools import filterfalse
from statistics import median

from annotator.laws.content import Content
from annotator.laws.lines import continues
from annotator.laws.page_headers import find_page_headers
from annotator.laws.passages import Unreadable
from annotator.laws.readers.pdf_lines import HYPHEN, Line, read_pages

_NOTE_START = re.compile(r"\( ?(?:\d{1,3}|\*+) ?\)|\d{1,3} ?[^\W\d]")
_LINE_NUMBER = re.compile(r"(\d{1,2})(?: |$)")
_MARGIN = 0.13


def read_pdf(data: bytes) -> Content:
    pages = read_pages(data)
    blank = sum(sum(len(line.text) for line in page) < 20 for page in pages)
    if blank > len(pages) / 2:
        raise Unreadable(
            f"{blank} of its {len(pages)} pages have no text, as in a scanned PDF; "
            "run text recognition (OCR) on it first, or use the HTML version"
        )
    margins = [[line for line in page if min(line.depth, 1 - line.depth) < _MARGIN] for page in pages]
    furniture = find_page_headers([[line.text for line in lines] for lines in margins])
    size = median(line.size for page in pages for line in page)
    body: list[Line] = []
    notes: list[Line] = []
    for page, margin in zip(pages, margins, strict=True):
        lines = _unnumbered([line for line in page if not (line.text in furniture and line in margin)])
        footnotes = _footnotes(lines, size)
        body += filterfalse(set(footnotes).__contains__, lines)
        notes += footnotes
    return Content(_paragraphs(body), _paragraphs(notes))


def _footnotes(page: list[Line], size: float) -> list[Line]:
    """The lines in small print at the foot of a page, from the first that starts with a note's number."""
    floor = max((line.depth for line in page if line.size > 0.94 * size), default=1)
    small = [line for line in page if line.depth > floor]
    first = next((index for index, line in enumerate(small) if _NOTE_START.match(line.text)), len(small))
    return small[first:]


def _unnumbered(page: list[Line]) -> list[Line]:
    """The page without the line numbers that bills have in the margin."""
    matches = [_LINE_NUMBER.match(line.text) for line in page]
    numbers = [int(match[1]) for match in matches if match]
    if (
        len(numbers) < 3
        or numbers != list(range(1, len(numbers) + 1))
        or len(numbers) < min(10, len(page) / 2)
    ):
        return page
    stripped = [
        line.with_text(line.text[m.end() :]) if m else line for line, m in zip(page, matches, strict=True)
    ]
    return [line for line in stripped if line.text]


def _paragraphs(lines: list[Line]) -> list[str]:
    drops = [above.y - below.y for above, below in zip(lines, lines[1:], strict=False)]
    common = Counter(round(drop) for drop in drops if drop > 1).most_common(3)
    # In a text of short paragraphs the step between them is commoner than the step within them.
    leading = min((drop for drop, times in common if times > common[0][1] / 4), default=0)
    paragraphs = [[line.text] for line in lines[:1]]
    for index, drop in enumerate(drops):
        above, line = lines[index], lines[index + 1]
        column = [n.right for n in lines[max(0, index - 12) : index + 12] if abs(n.left - above.left) < 100]
        word = len(line.text.split()[0]) + 2
        full = above.right + word * (line.right - line.left) / len(line.text) > max(column)
        spaced = drop > 1.3 * leading
        if above.text.endswith(HYPHEN) or continues(above.text, line.text, full and not spaced):
            paragraphs[-1].append(line.text)
        else:
            paragraphs.append([line.text])
    return _mend_hyphens("\n".join(" ".join(paragraph) for paragraph in paragraphs)).split("\n")


def _mend_hyphens(text: str) -> str:
    """Join the words broken at a line's end, keeping the hyphen where the document has it elsewhere."""
    words = {*re.findall(r"\w+", text.lower()), *re.findall(r"\b(?=(\w+-\w+))", text.lower())}

    def mend(match: re.Match[str]) -> str:
        first, second = match[1], match[2]
        solid, hyphenated = first + second, f"{first}-{second}"
        changes = (
            not (first[-1].isalpha() and second[0].isalpha()) or first[-1].islower() != second[0].islower()
        )
        return (
            hyphenated if changes or (hyphenated.lower() in words and solid.lower() not in words) else solid
        )

    return re.sub(rf"\b(\w+){HYPHEN} ?(\w+)", mend, text).replace(HYPHEN, "-")
