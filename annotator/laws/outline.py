"""Find the parts and articles of a text that has no markup for them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from annotator.laws import legal_phrases
from annotator.laws.headings import SEPARATOR, ArticleHeading, find_headings, is_heading, opening_formula
from annotator.laws.lines import tidy
from annotator.laws.passages import (
    ANNEXES,
    DIVISIONS,
    ENACTING,
    NOTES,
    RECITALS,
    SIGNATURES,
    TITLE,
    Passage,
    Provision,
)
from annotator.laws.provisions import cut_provisions
from annotator.laws.quotations import Quotations, find_quotations

_CAPITALS = re.compile(r"(?:[^\na-z]{3,250}?\.(?=\s+(?:\(a\)|[A-Z][a-z ])|\n)|[^\na-z]{3,250}(?=\n))")
# A subject line with a full stop, beside the number: very short, or followed by a first paragraph.
_WITH_STOP = re.compile(
    r"(?![^\n.]*\b(?i:shall|must|may|is|are)\b)"
    r"(?:[^\W\d]+(?: [^\W\d]+)?\.(?=\n.)|[^\W\d]+(?:[,;]? [^\W\d]+){0,9}\.(?=\s(?:\([1a]\)|1\.) ))"
)
_PROSE = re.compile(rf"[{legal_phrases.LOWER}à-ž)][.:;](?:\s|$)|\b(?i:shall|is|are)\b.{{0,300}}[.:;]")
_NO_HEADING = re.compile(
    r"[.:;,—?!]\W?$|\. [A-Z]|: \(|(?i:\b(?:shall|must)\b|\b(?:of|the|to|and|in|by|for)$)"
)
_SENTENCE = re.compile(rf"[.!?…:;,][{legal_phrases.CLOSING_QUOTES})]*$|[^\W\d_]{{4}}[.!?] ", re.MULTILINE)
_LONGEST_TITLE = 1500
_FIRST_NOTE = re.compile(r"(?:^|(?<= ))\( ?1 ?\) ?\S", re.MULTILINE)


def outline(paragraphs: Iterable[str], notes: Iterable[str] = ()) -> list[Passage]:
    """The passages of a text. One with no articles is a single enacting passage, so nothing is left out."""
    text = tidy(paragraphs)
    quotations = find_quotations(text)
    headings = find_headings(text, quotations)
    end = _end_of_articles(text, quotations, headings) if headings else len(text)
    if end < len(text):
        headings = find_headings(text[:end], quotations)
    if not headings:
        return _without_articles(text) + passage(NOTES, tidy(notes))
    headings = _after_memorandum(text, headings)
    front = text[: headings[0].start]
    law = _is_law(front, signed=bool(legal_phrases.SIGNATURE.match(text, end)))
    passages = list(_front(front, headings[0])) if law else passage(ENACTING, front)
    for heading, stop in zip(headings, [*(h.start for h in headings[1:]), end], strict=True):
        body, footnotes = _take_footnotes(text[heading.end : stop])
        label = text[heading.start : heading.end]
        body, division = _take_division(body, label == heading.article) if stop < end else (body, "")
        passages.append(_article(label, heading.article, body))
        passages += footnotes + passage(DIVISIONS, division)
    passages += _back(text[end:])
    return [each if law else replace(each, part=ENACTING, prose=True) for each in passages] + passage(
        NOTES, tidy(notes)
    )


def _is_law(front: str, signed: bool) -> bool:
    """Letters and reports have sections too. Sentences above the first are a law's only if its wording shows it."""
    return bool(
        not _SENTENCE.search(front)
        or legal_phrases.ENACTING_FORMULA.search(front)
        or legal_phrases.PUBLISHED.search(front)
        or (signed and legal_phrases.PREAMBLE.search(front))
    )


def passage(part: str, text: str) -> list[Passage]:
    """A text outside any article as a passage of the given part; none if it is empty."""
    text = text.strip()
    if not text:
        return []
    if part in (TITLE, DIVISIONS, SIGNATURES):
        provisions = [Provision(text)]
    else:
        provisions = cut_provisions(text, numbers_after_colon=part == RECITALS)
    if part in (RECITALS, NOTES):
        provisions = [
            piece
            for whole in provisions
            for piece in ([whole] if whole.number else map(Provision, whole.text.split("\n")))
        ]
    return [Passage(part, tuple(provisions))]


def _without_articles(text: str) -> list[Passage]:
    """All of it is enacting text, unless a preamble and a formula show an act such as a resolution."""
    formula = opening_formula(text)
    preamble = formula and legal_phrases.PREAMBLE.search(text, 0, formula.start())
    if not (formula and preamble and _PROSE.search(text, formula.end())):
        return [replace(each, prose=True) for each in passage(ENACTING, text)]
    signature = legal_phrases.SIGNATURE.search(text, formula.end())
    end = signature.start() if signature else len(text)
    front = passage(TITLE, text[: preamble.start()]) + passage(
        RECITALS, text[preamble.start() : formula.end()]
    )
    return front + passage(ENACTING, text[formula.end() : end]) + list(_back(text[end:]))


def _end_of_articles(text: str, quotations: Quotations, headings: list[ArticleHeading]) -> int:
    """The first signature or, failing that, annex after an article: what follows may have articles too."""
    formula = legal_phrases.ENACTING_FORMULA.search(text, 0, headings[0].start)
    enacted = formula.start() if formula else 0
    for pattern in (legal_phrases.SIGNATURE, legal_phrases.ANNEX):
        for match in islice(pattern.finditer(text), 50):
            at = match.start()
            before = text[max(0, at - 300) : at].rstrip()
            after_prose = _PROSE.search(before) or before.endswith(".")
            referred_to = before.endswith(":") or legal_phrases.REFERENCE_BEFORE.search(
                text[max(0, at - 20) : at]
            )
            if at in quotations or referred_to or not after_prose or at < enacted:
                continue
            following = next((index for index, h in enumerate(headings) if h.start > at), None)
            if following is None:
                return at
            # Articles follow. They are an annex's only if their numbers start again, or one follows the signature.
            own = find_headings(text[:at], quotations)
            if (
                own
                and pattern is legal_phrases.SIGNATURE
                and legal_phrases.ANNEX.search(text, at, headings[following].end)
            ):
                return at
            later = find_headings(text[at:], find_quotations(text[at:]))
            if own and (later or headings[following:])[0].rank <= max(own[-1].rank, (1, "")):
                return at
    return len(text)


def _after_memorandum(text: str, headings: list[ArticleHeading]) -> list[ArticleHeading]:
    """A proposal explains its articles one by one before the formula that enacts them."""
    first = legal_phrases.ENACTING_FORMULA.search(text)
    after = [heading for heading in headings if first and heading.start > first.start()]
    return after if after and after[0].rank[0] == 1 else headings


def _article(label: str, article: str, body: str) -> Passage:
    separator = SEPARATOR.match(body)
    assert separator
    body = body[separator.end() :]
    subject = (label.startswith("SEC") and _CAPITALS.match(body.lstrip())) or _WITH_STOP.match(body)
    body = body.strip()
    heading, body = (subject[0], body[subject.end() :].strip()) if subject else _take_heading(body)
    return Passage(ENACTING, tuple(cut_provisions(body)), article, label + separator[0].rstrip(), heading)


def _take_heading(body: str) -> tuple[str, str]:
    """An article's subject line, and the rest."""
    if legal_phrases.POINT.match(body):
        return "", body
    first, _, rest = body.partition("\n")
    provisions = cut_provisions(body)
    # Before a first numbered paragraph, the heading may share its line or take several.
    if (
        len(provisions) > 1
        and provisions[1].number
        and not legal_phrases.FULL_STOP.search(provisions[0].text)
    ):
        first, rest = provisions[0].text.replace("\n", " "), body[len(provisions[0].text) :].strip()
    point = legal_phrases.POINT.match(rest)
    goes_on = rest[point.end() if point else 0 :].lstrip()[:1].islower()
    if rest and not goes_on and len(first) <= 300 and not _NO_HEADING.search(first):
        return first, rest
    return "", body


def _take_division(text: str, any_case: bool = False) -> tuple[str, str]:
    """A text, and the headings of chapters or titles that it ends with.

    An unnumbered heading must be in capitals, unless `any_case`.
    """
    for match in legal_phrases.DIVISION.finditer(text, max(0, len(text) - 600)):
        if not _PROSE.search(text, match.end()):
            return text[: match.start()], text[match.start() :]
    rest, _, last = text.rstrip().rpartition("\n")
    cased = last.isupper() or (any_case and last[:1].isupper() and len(last) < 100)
    unnumbered = cased and last[-1].isalpha() and re.search(r"[^A-Z ]\.”?$", rest[-3:])
    return (rest, last) if unnumbered else (text, "")


def _take_footnotes(text: str) -> tuple[str, list[Passage]]:
    notes = legal_phrases.FOOTNOTE.findall(text)
    if not notes:
        return text, []
    return tidy(legal_phrases.FOOTNOTE.sub("", text).split("\n")), passage(NOTES, "\n".join(notes))


def _front(text: str, first: ArticleHeading) -> Iterator[Passage]:
    text, footnotes = _take_footnotes(text)
    text, division = _take_division(text)
    formulas = list(legal_phrases.ENACTING_FORMULA.finditer(text))
    preamble = legal_phrases.PREAMBLE.search(text)
    end = formulas[-1].end() if formulas else len(text)
    # Text between the formula and the first heading enacts too, as does prose that is no preamble.
    if not formulas and (first.rank[0] > 1 or (not preamble and len(text) > _LONGEST_TITLE)):
        end = 0
    enacts = _PROSE.search(text, end) and not any(map(is_heading, text[end:].split("\n")))
    end = end if enacts else len(text)
    start = min(preamble.start() if preamble else formulas[0].start() if formulas else end, end)
    yield from passage(TITLE, text[:start]) + passage(RECITALS, text[start:end]) + footnotes
    if rest := text[end:].strip():
        yield Passage(ENACTING, tuple(cut_provisions(rest)), "1" if formulas and first.rank[0] == 2 else "")
    yield from passage(DIVISIONS, division)


def _back(text: str) -> Iterator[Passage]:
    starts = [match.start() for match in legal_phrases.ANNEX.finditer(text)]
    closing = text[: starts[0]] if starts else text
    note = _FIRST_NOTE.search(closing)
    cut = note.start() if note else len(closing)
    yield from passage(SIGNATURES, closing[:cut]) + passage(NOTES, closing[cut:])
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        yield from passage(ANNEXES, text[start:end])
