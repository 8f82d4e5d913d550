"""Tell the headings of articles from cross-references, quoted articles and tables of contents.

Each "Article N" is scored by its setting. The headings are the rising sequence with the highest total.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from annotator.laws import legal_phrases
from annotator.laws.quotations import Quotations

_SUFFIX = (
    r"(?P<suffix>[a-z]?(?:[.-]\d{1,4}){1,3}|[a-zа-яα-ω]{1,2}|-?[A-Z]"
    rf"|\.?[ -](?:{legal_phrases.LATIN})| [a-z]$)?"
)
_END = r"(?![\w/]|\.\d)"
_ARTICLE = re.compile(
    rf"(?<![\w’'])(?:(?i:{legal_phrases.ARTICLE_WORDS}) ?"
    rf"(?:(?P<number>(?:[LRD]\.? ?)?\d{{1,4}})(?:\.?[º°]|\.o|er)?{_SUFFIX}|(?i:{legal_phrases.FIRST_OR_SOLE}))"
    rf"|(?i:{legal_phrases.SOLE_ARTICLE})){_END}",
    re.MULTILINE,
)
_NUMBER_FIRST = re.compile(
    rf"(?<![\w.])(?P<number>\d{{1,4}})(?:\.? ?(?P<suffix>[a-z]))?\.? (?:(?i:{legal_phrases.ARTICLE_WORDS_AFTER})\b|§)"
)
_ROMAN = re.compile(
    rf"\b(?i:{legal_phrases.ARTICLE_WORDS}) (?P<number>{legal_phrases.ROMAN})(?P<suffix>){_END}"
)
_SECTION = re.compile(
    rf"(?<![\w§])(?:SECTION|Section|SEC\.|Sec\.|§|Rule|RULE) ?(?P<number>\d{{1,5}}){_SUFFIX}{_END}",
    re.MULTILINE,
)
# British acts head a section with its number alone.
BARE = re.compile(
    r"^(?P<number>\d{1,3})(?P<suffix>[A-Z]{0,2})(?=\.? ?[A-Z][a-z]|\.? [A-Z]|\.—\()", re.MULTILINE
)
# Acts with articles use "Section" for groups of them, so articles weigh more.
_STYLES = ((_ARTICLE, 4), (_NUMBER_FIRST, 4), (_ROMAN, 1), (_SECTION, 1))

_OWN_LINE, _LINE_START, _AFTER_STOP, _RUN_ON, _LAST_RESORT = 3.0, 2.0, 1.0, 0.5, -0.02
_DOUBT = 0.15
_GAP_COST, _RESTART_COST = 1.2, 5.0
_ENTRY_LENGTH = 300
SEPARATOR = re.compile(r"[.:]?(?: ?[-–—](?=[ A-Z(]))? ?")
_SENTENCE_END = re.compile(r"[^\W\d_]{2} ?[.:;]|[\d)’”][.:;](?:\s|$)")


@dataclass(frozen=True)
class ArticleHeading:
    """The "Article 5a" at `start:end` of a text; `rank` orders it among the others."""

    start: int
    end: int
    article: str
    rank: tuple[int, str]
    score: float


def is_heading(line: str, alone: bool = False) -> bool:
    """Whether a line could start an article or, with `alone`, holds nothing but "Article N"."""
    matches = (pattern.match(line) for pattern, _ in _STYLES)
    return any(match and _setting(line, match) >= (_OWN_LINE if alone else _LINE_START) for match in matches)


def find_headings(text: str, quotations: Quotations) -> list[ArticleHeading]:
    """The headings of the text's own articles or sections, or none if it shows no such sequence."""
    chains = [(_best_chain(_candidates(text, pattern, quotations)), weight) for pattern, weight in _STYLES]
    credible = [(chain, weight) for chain, weight in chains if chain and _is_credible(chain, text)]
    if credible:
        return max(credible, key=lambda pair: pair[1] * sum(h.score for h in pair[0]))[0]
    # Any text may number its paragraphs, so bare numbers count only after an enacting formula.
    formula = opening_formula(text)
    return (
        _best_chain([h for h in _candidates(text, BARE, quotations) if h.start > formula.end()])
        if formula
        else []
    )


def opening_formula(text: str) -> re.Match[str] | None:
    """An enacting formula that starts a line, and so is not merely mentioned."""
    formulas = legal_phrases.ENACTING_FORMULA.finditer(text)
    return next((found for found in formulas if text[found.start() - 1 : found.start()] in ("", "\n")), None)


def _is_credible(chain: list[ArticleHeading], text: str) -> bool:
    total = sum(heading.score for heading in chain)
    if chain[0].rank[0] == 1 or text.startswith(("SEC. 2.", "Sec. 2."), chain[0].start):
        # One line that starts "Rule 1" does not make a speech a law, and all above it a title.
        enough = (
            _OWN_LINE
            if len(chain) == 1 and chain[0].start and not text.startswith(("SEC", "Sec."), chain[0].start)
            else _LINE_START
        )
        return total >= enough or bool(legal_phrases.ENACTING_FORMULA.search(text, 0, chain[0].start))
    return total >= 2 * _LINE_START or (chain[0].start == 0 and chain[0].score >= _OWN_LINE)


def _setting(text: str, match: re.Match[str]) -> float:
    """How much the words around a match make it look like a heading; 0 for not at all."""
    before = text[max(0, match.start() - 20) : match.start()]
    rest = text[match.end() : match.end() + 40].partition("\n")[0]
    after = SEPARATOR.sub("", rest, count=1)
    line_start = not before or before[-1] == "\n"
    if match[0][0].islower() or not (line_start or before[-1] in " .:"):
        return 0
    if line_start and not after:
        return _OWN_LINE
    if line_start and re.fullmatch(r"\((?:\d+|\*+)\)", after):
        return _RUN_ON  # A heading with a footnote, or a reference to a paragraph.
    if line_start and re.fullmatch(r"[(\[][^\W\d]{6,}[)\]]\.?", after):
        return _LINE_START  # "(deleted)", in any language
    if not rest:
        return _AFTER_STOP if re.search(r"[.:][’”'\"]? ?$", before) else 0
    if not _opens_text(after):
        return 0
    if line_start:
        return _LINE_START
    # US references are written "section 5", so "SEC. 5." and "Sec. 5." are seldom anything but headings.
    if match[0].startswith(("SEC", "Sec.")) and rest.startswith(". "):
        return _LINE_START
    if legal_phrases.REFERENCE_BEFORE.search(before) or before[-2:-1] == ",":
        return 0
    return _AFTER_STOP if re.search(r"[.:;’”] ?$", before) or before[-2:].isupper() else _RUN_ON


def _opens_text(after: str) -> bool:
    """Whether the words after a number start a subject line or a first paragraph."""
    words = re.sub(r"^(?:(?:1 ?\.|\([1a]\)) ?){1,2}", "", after).lstrip(legal_phrases.OPENING_QUOTES)
    capital = words[:1].isupper() and not legal_phrases.REFERENCE_AFTER.match(words)
    return capital or bool(re.match(r"[(\[][A-Z]\w\w|\(ex ", after))


def _candidates(text: str, pattern: re.Pattern[str], quotations: Quotations) -> list[ArticleHeading]:
    found = []
    for match in pattern.finditer(text):
        if score := _setting(text, match):
            number, suffix = _number_and_suffix(match)
            value = int(number.lstrip("LRD")) if number[-1].isdigit() else _from_roman(number)
            found.append(ArticleHeading(match.start(), match.end(), number + suffix, (value, suffix), score))
    # "Article 5.2" is a heading where most are numbered so, and elsewhere a reference to a paragraph.
    if len(plain := [heading for heading in found if "." not in heading.article]) >= len(found) / 2:
        found = plain
    # A text that gives headings their own lines has few elsewhere: those only fill gaps.
    lined = sum(heading.score >= _LINE_START for heading in found) > len(found) / 2
    bodies = [
        text[h.end : end] for h, end in zip(found, [*(h.start for h in found[1:]), len(text)], strict=False)
    ]
    contents = _table_of_contents(found, bodies)
    scored: list[ArticleHeading] = []
    inserted = None
    for index, (heading, body) in enumerate(zip(found, bodies, strict=True)):
        score = heading.score
        # With the quotation marks stripped, only the colon shows where inserted articles start.
        if _follows_amending_colon(text, heading, first=not scored):
            inserted = heading.rank[0]
        elif inserted is not None:
            inserted = heading.rank[0] if 0 <= heading.rank[0] - inserted <= 1 else None
        if heading.start in quotations or index in contents or (lined and score < _AFTER_STOP):
            score, inserted = _LAST_RESORT, None
        elif inserted is not None or (len(body) < _ENTRY_LENGTH and not _SENTENCE_END.search(body)):
            score *= _DOUBT
        # Of two otherwise equal candidates, the one that has more text under it is the heading.
        scored.append(replace(heading, score=score + min(len(body), 1000) / 1e5))
    return scored


def _follows_amending_colon(text: str, heading: ArticleHeading, first: bool) -> bool:
    before = text[max(0, heading.start - 60) : heading.start].rstrip()
    formula = first or before[-12:].isupper() or (heading.rank == (1, "") and "replaced" not in before)
    return before.endswith(":") and not formula


def _table_of_contents(found: list[ArticleHeading], bodies: list[str]) -> set[int]:
    """The runs of three or more candidates that have hardly any text and come again later."""
    last = {heading.rank: index for index, heading in enumerate(found)}

    def is_entry(index: int) -> bool:
        body = bodies[index].strip()
        short = len(body) < _ENTRY_LENGTH and not re.search(r"\bshall\b|:\s|[a-z]\.\n[A-Z][a-z]+ [a-z]", body)
        return short and len(bodies[last[found[index].rank]]) > len(bodies[index])

    runs = (list(run) for entry, run in groupby(range(len(found)), is_entry) if entry)
    return {index for run in runs if len(run) >= 3 for index in run}


def _from_roman(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in numeral]
    return sum(
        -value if value < later else value for value, later in zip(values, [*values[1:], 0], strict=True)
    )


def _jump_cost(before: int, number: int) -> float:
    return 0 if number % 100 == 1 else _GAP_COST if number - before < 100 else 2 * _GAP_COST


def _best_chain(candidates: list[ArticleHeading]) -> list[ArticleHeading]:
    """The highest-scoring rising subsequence, less a cost for each jump in the numbers."""
    numbers = sorted({heading.rank[0] for heading in candidates})
    slots = {number: slot for slot, number in enumerate(numbers)}
    best = np.full(len(numbers), -np.inf)
    holders = [-1] * len(numbers)
    previous: list[int] = []
    for index, heading in enumerate(candidates):
        number, suffix = heading.rank
        slot = slots[number]
        options = [(0.0 if number == 1 else -_GAP_COST, -1)]
        if number - 1 in slots:
            options.append((best[slot - 1], holders[slot - 1]))
        if suffix and candidates[holders[slot]].rank != heading.rank:
            options.append((best[slot], holders[slot]))
        # A US bill starts a new hundred for each title, and starts again for a division or a substitute.
        if number % 100 == 1 and not suffix:
            top = int(best.argmax())
            options.append((best[top] - _RESTART_COST, holders[top]))
        if slot:
            top = int(best[:slot].argmax())
            options.append((best[top] - _jump_cost(numbers[top], number), holders[top]))
        total, link = max(options)
        previous.append(link)
        if total + heading.score > best[slot]:
            best[slot], holders[slot] = total + heading.score, index
    chain = []
    index = holders[int(best.argmax())] if candidates else -1
    while index >= 0:
        chain.append(candidates[index])
        index = previous[index]
    return chain[::-1]


def article_number(label: str) -> str:
    """The "5a" of "Article 5a" or of "5a.", or nothing where the label has no number."""
    for pattern, _ in _STYLES:
        if match := pattern.match(label):
            return "".join(_number_and_suffix(match))
    bare = re.search(r"\d[\w.-]*", label)
    return bare[0].rstrip(".") if bare else ""


def _number_and_suffix(match: re.Match[str]) -> tuple[str, str]:
    return re.sub(r"\W", "", match["number"] or "1"), re.sub(r"^[ .-]+(?=\D)", "", match["suffix"] or "")
