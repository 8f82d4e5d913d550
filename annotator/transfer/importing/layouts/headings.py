"""What the name of a column says about it: that it is a person's, a variable, or a fact about the items.

Nothing here looks at a column's cells.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from annotator.core.codebook import Codebook
from annotator.files import names
from annotator.files.readers.header import BETWEEN_ROWS


def _words(*words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![^\W\d_])(?:{'|'.join(words)})s?(?![^\W\d_])")


def _ending(*words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?:^|[\W_])(?:{'|'.join(words)})\s*\d*$")


CODER_WORD = _words(*names.CODER, "expert|experte|crowd|assistant|student|reviewer")
PERSON_WORD = _words("user|username|name|respondent|participant|person|e-?mail|who")
SUMMARY = re.compile(
    r"(?i)majority|consensus|final|gold|agree|adjudicat|truth|total|match|^diff|^mean|^median|^mode$"
)
REMARK = _words(
    "comment|note|remark|memo|feedback|kommentar|anmerkung|bemerkung|notiz|remarque|comentario|opmerking"
)
MACHINE = re.compile(
    r"(?i)gpt|(?<![a-z])(?:llm|llama|mistral|qwen|deepseek|gemini|gemma|claude.?(?:\d|opus|sonnet))"
)
# Beside coders, these are a machine's answers or the right ones.
NO_PERSON = re.compile(
    MACHINE.pattern + r"|claude|bert\b|model|pred|auto|machine|classif|dict|correct|expect"
)
TIME = _ending("time|timestamp|zeitstempel|horodateur")
_SITTING = (
    "wave|round|batch|pilot|sheet|welle|date|datum|fecha|time|timestamp|created|updated|at",
    r"duration|dauer|spent|seconds|secs|id|id[\W_].*|index|url|link|weight",
)
# Columns that describe a row of the file or a sitting, and so are never answers.
SITTING = _ending(*_SITTING)
# Those, and the columns that most often describe an item, whoever coded it.
FACT = _ending(
    *_SITTING,
    "split|fold|group|condition|treatment|page|year|quarter|month|week|day|jahr|année|año|gender|sex|age|party",
    "country|state|region|lang|language|source|quelle|outlet|agency|author|account|speaker|title",
)
VARIABLE = _words(
    *names.LABEL,
    "tone|topic|theme|sentiment|stance|frame|framing|relevance|relevant|valence|emotion|issue|actor|bias|position",
    "polarity|genre|focus|target|intent|quality|score|civility|incivility|toxicity|populism|variable|var|question|q|v",
    "thema|tendenz|ton|tonalität|akteur|thème|sujet|tema|tono|toon|onderwerp",
)
_INITIALS = re.compile(r"[A-Z]\.?(?: ?[A-Z]\.?)?")  # Three capitals are as often a party or a variable.
_STROKED = str.maketrans("ıłøđ", "ilod")
_NUMBERED = re.compile(r"(\D*?)[\W_]*(\d+)")
_NUMBERED_CODERS = {"a", "c", "e", "k", "r", "w", "ra", "ann", *names.LABEL}
_CUTS = (
    re.compile(f"(.+?){BETWEEN_ROWS}(.+)"),
    re.compile(r"(.+?) ?[(\[](.+)[)\]]"),
    re.compile(r"(.+?)[_.: -]+(.+)"),
    re.compile(r"(.+)[_.: -]+(.+?)"),
)


@dataclass(frozen=True)
class StudyNames:
    """The names that a study already has, which say more than any list of usual ones."""

    book: Codebook = Codebook()
    coders: frozenset[str] = frozenset()

    def is_variable(self, heading: str) -> bool:
        return any(names.key(variable.name) == names.key(heading) for variable in self.book.variables)

    def is_coder(self, heading: str) -> bool:
        return names.key(heading) in self._coder_keys

    @functools.cached_property
    def _coder_keys(self) -> frozenset[str]:
        return frozenset(map(names.key, self.coders))

    def are_categories(self, headings: Sequence[str]) -> bool:
        """Whether most of the headings are categories of one variable."""
        keys = set(map(names.key, headings))
        return any(
            len(keys & set(map(names.key, each.names))) * 2 > len(keys) for each in self.book.variables
        )


def titled_coders(headings: Sequence[str]) -> list[str]:
    """Those that are called Coder A and Coder B, or A1, A2 and A3, or label and label2."""
    families: dict[str, list[str]] = {}
    for heading in headings:
        if (match := _NUMBERED.fullmatch(heading)) and names.key(match[1]) in _NUMBERED_CODERS:
            families.setdefault(names.key(match[1]), []).append(heading)
    for stem, family in families.items():
        # Beside label1 and label2, a plain label is the final one.
        if not any(heading.endswith("1") for heading in family):
            family += [heading for heading in headings if names.key(heading) == stem]
    numbered = {heading for family in families.values() if len(family) > 1 for heading in family}
    return [heading for heading in headings if heading in numbered or CODER_WORD.search(heading)]


def is_person(heading: str, known: StudyNames) -> bool:
    """Whether a heading names someone: a coder of the study, a common given name, or initials."""
    if known.is_variable(heading):
        return False
    words = re.findall(r"[^\W\d_]+", _unaccented(heading))
    named = 0 < len(words) < 4 and any(
        word in _given_names() for word in (words[0], words[-1]) if len(words) == 1 or len(word) > 2
    )
    return bool(
        named or known.is_coder(heading) or CODER_WORD.search(heading) or _INITIALS.fullmatch(heading)
    )


def people(headings: Sequence[str], known: StudyNames) -> list[str]:
    titled = titled_coders(headings)
    return [heading for heading in headings if heading in titled or is_person(heading, known)]


def is_variable(heading: str, known: StudyNames) -> bool:
    return known.is_variable(heading) or bool(VARIABLE.search(heading) and not is_person(heading, known))


def pairs(headings: Iterable[str], recurring: bool = True) -> dict[str, tuple[str, str]]:
    """Each heading in two parts, as anna_tone or Tone / Anna; nothing if they cannot all be cut alike.

    The cut in which both parts recur is preferred. With `recurring`, no other will do but two rows of names.
    """
    headings = list(headings)
    cuts = [
        {heading: (match[1], match[2]) for heading in headings if (match := cut.fullmatch(heading))}
        for cut in _CUTS
    ]
    whole = [found for found in cuts if found and len(found) == len(headings)]
    for found in whole:
        sizes = [len({pair[side] for pair in found.values()}) for side in (0, 1)]
        if min(sizes) > 1 and (max(sizes) < len(headings) or found is cuts[0]):
            return found
    return {} if recurring or not whole else whole[0]


@functools.cache
def _given_names() -> frozenset[str]:
    """A name that the list lacks costs the user one question, so it leaves out those that are common words too."""
    return frozenset(_unaccented((files(__package__) / "given_names.txt").read_text("utf-8")).split())


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_STROKED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
