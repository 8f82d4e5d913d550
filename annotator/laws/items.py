"""From a document's passages to rows of items."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from annotator.common.errors import UserError
from annotator.laws.passages import ENACTING, PARTS, Passage, Provision
from annotator.laws.sentences import cut_sentences

SPLITS = ("provisions", "articles", "sentences")


class ItemRow(NamedTuple):
    id: str
    text: str
    document: str
    article: str
    heading: str
    number: str
    part: str
    place: int


COLUMNS = ItemRow._fields


def check_choices(split: str, parts: Collection[str]) -> None:
    if split not in SPLITS:
        raise UserError(f"Texts cannot be cut into '{split}'; choose from {', '.join(SPLITS)}.")
    if not parts or not set(parts) <= set(PARTS):
        raise UserError(f"Choose the parts to keep from {', '.join(PARTS)}.")


def fingerprint(passages: list[Passage], salt: str = "") -> str:
    """Tells different documents of one name apart, whatever their encoding, line ends and spacing."""
    letters = "".join("".join(passage.text.split()) for passage in passages)
    return hashlib.sha256((salt + letters).encode(errors="replace")).hexdigest()[:8]


def cut(
    passages: list[Passage], split: str, parts: Collection[str], key: str, document: str
) -> list[ItemRow]:
    """The rows of one document. Their ids start with `key`; ids and places do not depend on `parts`."""
    rows = []
    place = 0
    counts: Counter[str] = Counter()
    for passage in _distinct(passages):
        name = f"art{passage.article.replace(' ', '')}" if passage.article else passage.part
        for piece in _pieces(passage, split):
            place += 1
            counts[name] += 1
            if passage.part in parts:
                item = f"{key}:{name}" + (
                    "" if split == "articles" and passage.article else f":{split[0]}{counts[name]}"
                )
                rows.append(
                    ItemRow(
                        item,
                        piece.text,
                        document,
                        passage.article,
                        passage.heading,
                        piece.number,
                        passage.part,
                        place,
                    )
                )
    return rows


def parse_ids(ids: pd.Series) -> pd.DataFrame:
    """The document's `key` and the `split` in each id that `cut` made; missing for any other id."""
    found = ids.str.extract(r"(?s)^(?P<key>.*[0-9a-f]{8}(?:-\d+)?):[^:]+(?::(?P<split>[a-z])\d+)?$")
    return found.assign(split=found["split"].fillna("a").map({split[0]: split for split in SPLITS}))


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
