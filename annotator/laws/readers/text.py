"""Plain text: one paragraph a line, wrapped at a fixed width, in pages, or all on one line."""

from annotator.laws.content import Content
from annotator.laws.lines import unwrap
from annotator.laws.page_headers import find_page_headers, is_page_mark


def read_text(text: str) -> Content:
    pages = [page.strip("\r\n").splitlines() for page in text.split("\f") if page.strip()]
    margins = [_margins(page) for page in pages] if len(pages) > 1 else [[]]
    furniture = find_page_headers(
        [[page[at] for at in margin] for page, margin in zip(pages, margins, strict=False)]
    )
    lines: list[str] = []
    for page, margin in zip(pages, margins, strict=False):
        kept = (line for at, line in enumerate(page) if not (at in margin and line in furniture))
        lines += "\n".join(line for line in kept if not is_page_mark(line)).strip("\n").split("\n")
    return Content(unwrap(lines), verbatim=text)


def _margins(page: list[str]) -> list[int]:
    written = [at for at, line in enumerate(page) if line.strip()]
    return written[:2] + written[-2:]
