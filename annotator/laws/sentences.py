"""Cut a provision into sentences. A list stays in the sentence that leads into it."""

import re

from annotator.laws import legal_phrases
from annotator.laws.provisions import group_lists, is_lead_in
from annotator.laws.quotations import find_quotations

_BREAK = re.compile(rf"[.!?…।؟][{legal_phrases.CLOSING_QUOTES})\]]*\s(?=\W{{0,3}}\w)|[。！？]")
# Some of these are also words, so they count as abbreviations only before a number.
_BEFORE_NUMBER = re.compile(
    r"\b(?:arts?|nos?|nr|pp?|paras?|secs?|ch|vol|stat|reg|res|app|approx|jan|feb|aug|sept|oct|nov|dec|abs|ca"
    r"|pag|núm|blz|stk|ust|odst|poz|str|čl|чл|alin|seq)\.$",
    re.IGNORECASE,
)
_NO_END = re.compile(
    r"\b(?:cf|viz|vs?|Mrs?|Ms|Dr|Prof|St|Jr|Pub|Fed|Con|Rep|Sen|Gov|ABl|Buchst|bzw|vgl|ggf|gem|Mio|Mrd|Mme|Sra?"
    r"|(?:[^\W\d_]\. ?)+[^\W\d_])\.$"
)
_INITIAL = re.compile(r"(?<!Annex )(?<!Part )(?<!Title )(?<!Chapter )(?<![\w/-])[A-Z]\.$")
_MONTH = re.compile(
    r"(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|September|Oktober|November|Dezember) \d{4}"
)
_FIRST_POINT = re.compile(r"[:—]\s(?:\(?[a1iA]\)|1\.|Sec\.|[-–—•]) ")


def cut_sentences(text: str) -> list[str]:
    """The sentences of a provision, which together hold all its text once."""
    return [sentence for paragraph in _paragraphs(text) for sentence in _sentences(paragraph)]


def _paragraphs(text: str) -> list[str]:
    """As `group_lists`, except that points with no lead-in stand alone, being sentences of their own."""
    found = []
    for group in group_lists(text):
        lines = group.split("\n")
        start = 0
        for index, line in enumerate(lines[:-1]):
            if is_lead_in(line):
                break
            if legal_phrases.FULL_STOP.search(line[-8:]):
                found.append("\n".join(lines[start : index + 1]))
                start = index + 1
        found.append("\n".join(lines[start:]))
    return found


def _sentences(text: str) -> list[str]:
    quotations = find_quotations(text)
    first_point = _FIRST_POINT.search(text)
    sentences, start = [], 0
    for match in _BREAK.finditer(text, 0, first_point.start() if first_point else len(text)):
        before = text[max(start, match.start() - 20) : match.start() + 1]
        after = text[match.end() : match.end() + 20]
        ordinal = before[-2:-1].isdigit() and (_MONTH.match(after) or after[:1].isdigit())
        numbered = after.lstrip("(")[:1].isdigit() and _BEFORE_NUMBER.search(before)
        abbreviated = numbered or _NO_END.search(before) or _INITIAL.search(before)
        only_number = legal_phrases.POINT.fullmatch(before.strip())
        if not (after[:1].islower() or ordinal or abbreviated or only_number or match.end() in quotations):
            sentences.append(text[start : match.end()].strip())
            start = match.end()
    return [sentence for sentence in (*sentences, text[start:].strip()) if sentence]
