"""From a document's content to rows of items."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from annotator.common.errors import UserError
from annotator.laws import prose
from annotator.laws.content import Content
from annotator.laws.passages import ENACTING, PARTS, Passage, Provision
from annotator.laws.sentences import cut_sentences

SPLITS = ("documents", "paragraphs", "sentences", "provisions", "articles")
_LAW_IDS = {"p": "provisions", "a": "articles", "s": "sentences"}
_PROSE_IDS = {"paragraph": "paragraphs", "sentence": "sentences"}
_ID = (
    r"(?s)^(?P<key>.*[0-9a-f]{8}(?:-\d+)?):"
    r"(?:(?P<prose>paragraph|sentence)\d+|[^:]+(?::(?P<law>[pas])\d+)?)$"
)


class ItemRow(NamedTuple):
    id: str
    text: str
    document: str = ""
    article: str = ""
    heading: str = ""
    number: str = ""
    part: str = ""
    place: int = 1
    paragraph: str = ""


COLUMNS = ItemRow._fields


class Cut(NamedTuple):
    """How a document is cut: into one of SPLITS, by the rules for laws or for prose."""

    split: str
    as_law: bool


def check_choices(split: str | None, parts: Collection[str]) -> None:
    if split is not None and split not in SPLITS:
        raise UserError(f"Texts cannot be cut into '{split}'; choose from {', '.join(SPLITS)}.")
    if not parts or not set(parts) <= set(PARTS):
        raise UserError(f"Choose the parts to keep from {', '.join(PARTS)}.")


def default_split(contents: list[Content]) -> str:
    """One unit for the whole import, so that a speech which reads like a law is not cut apart among its peers."""
    laws = [content.is_law for content in contents if content.passages]
    return "provisions" if 2 * sum(laws) >= len(laws) else "documents"


def choose_cut(content: Content, split: str) -> Cut:
    return Cut(split, content.is_law if split == "sentences" else split in _LAW_IDS.values())


def fingerprint(content: Content, salt: str = "") -> str:
    """Tells different documents of one name apart, whatever their encoding, line ends and spacing."""
    letters = "".join("".join(passage.text.split()) for passage in content.passages)
    return hashlib.sha256((salt + letters).encode(errors="replace")).hexdigest()[:8]


def item_rows(content: Content, cut: Cut, parts: Collection[str], key: str) -> list[ItemRow]:
    """The rows of one document, with ids that start with `key`. `parts` matters only for laws."""
    if cut.as_law:
        return [row for row in _law_rows(content.passages, cut.split, key) if row.part in parts]
    if cut.split == "documents":
        return [ItemRow(key, content.text)] if content.text else []
    paragraphs, unit = content.paragraphs, cut.split.removesuffix("s")
    groups = prose.sentences(paragraphs) if cut.split == "sentences" else [[text] for text in paragraphs]
    pieces = ((number, text) for number, group in enumerate(groups, 1) for text in group)
    return [
        ItemRow(f"{key}:{unit}{place}", text, place=place, paragraph=str(number))
        for place, (number, text) in enumerate(pieces, 1)
    ]


def parse_ids(ids: pd.Series) -> pd.DataFrame:
    """The document's `key`, and its cut's `split` and `as_law`, in each id of a piece; no key for any other id."""
    found = ids.str.extract(_ID)
    as_law = found["prose"].isna()
    split = found["law"].fillna("a").map(_LAW_IDS).where(as_law, found["prose"].map(_PROSE_IDS))
    return pd.DataFrame({"key": found["key"], "split": split, "as_law": as_law})


def without_unused_columns(pieces: pd.DataFrame) -> pd.DataFrame:
    """Prose has no articles, laws have no `paragraph`, and whole documents have no `place`."""
    has_law, has_prose = ((pieces[column] != "").any() for column in ("part", "paragraph"))
    unused = [] if has_law else ["article", "heading", "number", "part"]
    unused += [] if has_prose else ["paragraph"] if has_law else ["paragraph", "place"]
    return pieces.drop(columns=unused)


def citation(article: str, number: str = "") -> str:
    """Where a provision stands, as lawyers write it: "Article 1(1)". Empty outside any article."""
    own, bracket, remark = article.partition(" (")  # as in "101 (2)" or "2 (struck)"
    return article and f"Article {own}" + (f"({number})" if number else "") + bracket + remark


def _law_rows(passages: list[Passage], split: str, key: str) -> Iterator[ItemRow]:
    place = 0
    counts: Counter[str] = Counter()
    for passage in _distinct(passages):
        name = f"art{passage.article.replace(' ', '')}" if passage.article else passage.part
        for piece in _pieces(passage, split):
            place += 1
            counts[name] += 1
            ending = "" if split == "articles" and passage.article else f":{split[0]}{counts[name]}"
            where = passage.article, passage.heading, piece.number, passage.part, place
            yield ItemRow(f"{key}:{name}{ending}", piece.text, "", *where)


def _distinct(passages: list[Passage]) -> Iterator[Passage]:
    """A number that a document uses again, as each division of a large bill does, becomes "101 (2)"."""
    seen: Counter[str] = Counter()
    for passage in passages:
        seen[passage.article] += 1
        again = passage.part == ENACTING and passage.article and seen[passage.article] > 1
        yield replace(passage, article=f"{passage.article} ({seen[passage.article]})") if again else passage


def _pieces(passage: Passage, split: str) -> list[Provision]:
    if split == "articles" or not passage.provisions:
        return [Provision(passage.text)] if passage.text else []
    if split == "provisions":
        return list(passage.provisions)
    return [Provision(text, each.number) for each in passage.provisions for text in cut_sentences(each.text)]
