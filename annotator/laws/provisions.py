"""Cut the text of one article, or of another part, into provisions."""

import re

from annotator.laws import legal_phrases
from annotator.laws.headings import is_heading
from annotator.laws.passages import Provision
from annotator.laws.quotations import find_quotations

_NUMBER = re.compile(
    rf"(?<!\S)(?:(?P<dot>\d{{1,3}})(?P<suffix>[a-z]| ?(?:{legal_phrases.LATIN}))? ?\."
    r"|\((?P<bracket>\d{1,3})(?P<inserted>[a-z])?\)|\((?P<letter>[a-z])\))(?: (?=\D)|(?=[A-Z][a-z]))"
)
_RUNS_ON = re.compile(r"[^\n]*[,;]\n\(?[2b][.)] ")
_LEAD_IN = re.compile(r"(?:[:,;]|[^.]—|--|\w ?-|[;,] (?:and|or))$")


def is_lead_in(text: str) -> bool:
    """Whether a text ends by announcing a list."""
    return bool(_LEAD_IN.search(text[-12:]))


def cut_provisions(text: str, numbers_after_colon: bool = False) -> list[Provision]:
    """Numbered paragraphs with all that stands under them, else paragraphs with their lists.

    With `numbers_after_colon`, as for recitals, the first list counts as numbered paragraphs.
    """
    starts = _numbered_starts(text, numbers_after_colon)
    ends = [*(start for start, _ in starts), len(text)]
    provisions = [Provision(piece) for piece in group_lists(text[: ends[0]].strip())]
    for (start, number), end in zip(starts, ends[1:], strict=True):
        provisions.append(Provision(text[start:end].strip(), number))
    return provisions


def group_lists(text: str) -> list[str]:
    """A text's paragraphs, each with the points and quotations that it introduces."""
    quotations = find_quotations(text)
    groups: list[list[str]] = []
    last_list = None
    position = 0
    for line in text.split("\n") if text else []:
        closed = bool(groups and legal_phrases.FULL_STOP.search(groups[-1][-1][-8:]))
        point = legal_phrases.POINT.match(line) or (groups and is_lead_in(groups[-1][0]) and is_heading(line))
        if point and closed and last_list is not None:
            # The list goes on, so the paragraphs since its last point belong to that point.
            groups[last_list + 1 :], between = [], groups[last_list + 1 :]
            groups[-1].extend(paragraph for group in between for paragraph in group)
        if not groups or (closed and not point and not line[0].islower() and position not in quotations):
            groups.append([])
        groups[-1].append(line)
        if point and len(groups[-1]) > 1:
            last_list = len(groups) - 1
        position += len(line) + 1
    return ["\n".join(group) for group in groups]


def _numbered_starts(text: str, numbers_after_colon: bool) -> list[tuple[int, str]]:
    """Where the paragraphs numbered 1, 2, 3… start, passing over lists that are numbered alike."""
    quotations = find_quotations(text)
    starts: list[tuple[int, str]] = []
    outer, last = "", 0
    lists: dict[str, int] = {}
    for match in _NUMBER.finditer(text):
        style = "dot" if match["dot"] else "bracket" if match["bracket"] else "letter"
        value = ord(match[style]) - ord("a") + 1 if style == "letter" else int(match[style])
        suffix = (match["suffix"] or match["inserted"] or "").strip()
        before = text[max(0, match.start() - 20) : match.start()]
        line_start = not before or before[-1] == "\n"
        if match.start() in quotations or (not line_start and legal_phrases.REFERENCE_BEFORE.search(before)):
            continue
        stop, lead_in = bool(legal_phrases.FULL_STOP.search(before.rstrip())), is_lead_in(before.rstrip())
        capital = not text[match.end()].islower()
        if value == 1 and not suffix:
            # Points that run on into the next are a list, even where no colon announces them.
            lead_in = lead_in or bool(match.start() and not stop and _RUNS_ON.match(text, match.end()))
            if lead_in and not (numbers_after_colon and not outer and before.rstrip().endswith(":")):
                lists[style] = 1
                continue
            after_heading = not outer and match.start() < 250 and ". " not in text[: match.start()]
            placed = line_start or stop or lead_in or after_heading
            opens = placed and capital and (style == outer and line_start if outer else not lists)
        else:
            follows = style == outer and value == last + (not suffix)
            if lists.get(style) == value - 1 and not (follows and stop):
                lists[style] = value
                continue
            jumps = style == outer and last < value <= last + 3 and line_start and stop and style != "letter"
            opens = jumps or (follows and (stop or line_start and (style != "letter" or not lead_in)))
        if opens:
            starts.append((match.start(), match[style] + suffix))
            outer, last, lists = style, value, {}
    lone_in_line = len(starts) == 1 and starts[0][0] and text[starts[0][0] - 1] != "\n"
    return [] if lone_in_line else starts
