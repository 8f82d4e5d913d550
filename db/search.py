"""Finding items by their words. A scan needs no index to keep, and finds parts of words in any script."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from db.connection import Database


class Term(NamedTuple):
    words: str
    wanted: bool = True  # or: must not occur
    at_start: bool = False


PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u02bc`\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
)
VARIABLE = re.compile(r"""[^!-~]|['"`.-]""")  # what a text may spell otherwise than a search does


def _plain(text: str) -> str:
    """One spelling for cases, curly and straight quotes, dashes and composed letters."""
    return unicodedata.normalize("NFKD", text.translate(PLAIN_SIGNS)).casefold()


def folded(text: str) -> str:
    return " ".join(_plain(text).split())


def spans(text: str, terms: Sequence[Term]) -> list[tuple[int, int]]:
    """Where the wanted terms stand in the text as it is written, as pairs of start and end."""
    letters = list(text.lower()) if text.isascii() and "`" not in text else list(map(_plain, text))
    origin = [place for place, letter in enumerate(letters) for _ in letter]
    found = []
    for words, wanted, at_start in terms:
        if wanted and (pattern := r"\s+".join(map(re.escape, folded(words).split()))):
            matches = re.finditer(rf"\A\s*{pattern}" if at_start else pattern, "".join(letters))
            found += [(origin[match.start()], origin[match.end() - 1] + 1) for match in matches]
    return sorted(found)


def _holds(text: str, words: str, at_start: int) -> bool:
    return folded(text).startswith(words) if at_start else words in folded(text)


def matching(db: Database, terms: Sequence[Term], key: str) -> list[int]:
    """Items whose text meets every term, in any case, and the item with that id."""
    db.conn.create_function("holds", 3, _holds, deterministic=True)
    conditions: list[str] = []
    parameters: list[object] = []
    for words, wanted, at_start in terms:
        # LIKE is quick but knows the cases of ASCII alone, so for anything else it only narrows the field.
        pattern = VARIABLE.sub("%", re.sub(r"[%_\\]", r"\\\g<0>", words))
        condition = r"text LIKE ? ESCAPE '\'"
        parameters.append(f"{pattern}%" if at_start else f"%{pattern}%")
        if VARIABLE.search(words):
            condition += " AND holds(text, ?, ?)"
            parameters += [folded(words), at_start]
        conditions.append(f"{'' if wanted else 'NOT '}({condition})")
    sql = f"SELECT id FROM items WHERE ({' AND '.join(conditions) or '1'}) OR key = ? ORDER BY id"
    return [item for (item,) in db.conn.execute(sql, [*parameters, key])]
