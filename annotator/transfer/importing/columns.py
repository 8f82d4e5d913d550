"""Which column holds the texts and which the ids, and what the others are called in a study."""

import hashlib
import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from annotator.files import names
from annotator.transfer.importing.conflicts import rounded

SAMPLE_ROWS = 2_000
_LETTER = r"[^\d\s.,:/+-]"
_WORD = "\\s\\S|^\\S|[\u0e00-\u0e7f\u3040-\u9fff]{2}"  # Thai, Chinese and Japanese have no spaces.
ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|no|nr|number|nummer|numéro|número|key|index)\W*$)|[a-z]I[Dd]$|^ID|^column 1$|^#$"
)


def blank(column: pd.Series) -> pd.Series:
    return column.str.strip() == ""


def propose_text(table: pd.DataFrame, prose_only: bool = False) -> str | None:
    """A column with a usual name for texts, or else the one that looks most like texts."""
    head = table.head(SAMPLE_ROWS)
    if exact := names.find(head.columns, ["text"]):
        return exact
    letters = pd.Series(
        {name: column.str.count(_LETTER).mean() for name, column in head.items()}, dtype=float
    )
    if usual := names.find(letters.index[letters >= max(0.5, letters.max() / 4)], names.TEXT):
        return usual
    variety = head.nunique() / max(len(head), 1)
    prose = [name for name, column in head.items() if column.str.count(_WORD).mean() >= 4]
    groups = [[name for name in prose if variety[name] >= 0.6]]
    if not prose_only:
        # A title that every row repeats has words, but is not what there is to code.
        groups.append([name for name in prose if head[name].nunique() > 1])
        groups += [list(letters.index[(variety >= 0.8) & (letters > 0)]), list(letters.index)]
    return next((letters[group].idxmax() for group in groups if group), None)


def likely_texts(table: pd.DataFrame) -> list[str]:
    """The column of texts, or its rivals too where no name decides among columns of prose of like length."""
    text = propose_text(table)
    if text is None or names.key(text) in names.TEXT:
        return [text] if text else []
    head = table.head(SAMPLE_ROWS)
    lengths = {name: column.str.len().mean() for name, column in head.items()}
    rivals = [
        name
        for name in head
        if name != text and lengths[name] * 2 > lengths[text] and propose_text(head[[name]], prose_only=True)
    ]
    return [text, *rivals]


def propose_id(table: pd.DataFrame, text: str | None) -> str | None:
    """The column called id, or else one with a name like that which tells the texts apart."""
    others = [name for name in table.columns if name != text and not blank(table[name]).all()]
    if exact := names.find(others, ["id", "itemid"]):
        return exact
    usual = [found for name in names.ID if (found := names.find(others, [name]))]
    for name in usual + [name for name in others[:2] if ID_NAME.search(name)]:
        rows = table[[name, text]].drop_duplicates() if text else table
        # Rounding makes ids repeat. They are still the ids, and the import will say what happened to them.
        if rows[name].is_unique and not blank(rows[name]).any() or len(rounded(rows[name])):
            return name
    return None


def user_names(columns: Iterable[str], ours: Sequence[str]) -> list[str]:
    """The user's column names, with _user on any that is one of ours."""
    taken = {name.casefold() for name in ours}
    return names.distinct((f"{name}_user" if name.casefold() in taken else name for name in columns), ours)


def as_items(table: pd.DataFrame, ids: pd.Series, texts: pd.Series, own: list[str]) -> pd.DataFrame:
    """The frame that a study stores: id, text and the user's `own` columns."""
    frame = table[own].set_axis(user_names(own, ["id", "text"]), axis=1)
    frame.insert(0, "text", texts.array)
    frame.insert(0, "id", ids.array)
    return frame


class MadeIds:
    """Ids for a file that has none, made from each row's contents.

    Unlike row numbers, they stay the same when the file is sorted or extended, and two files do not
    share them. Rows that are alike are numbered -2, -3…. Each earlier row is remembered in eight bytes.
    """

    def __init__(self) -> None:
        # Sorted digests, in runs that each are over twice as long as the next.
        self._seen: list[np.ndarray] = []

    def __call__(self, table: pd.DataFrame) -> pd.Series:
        ids = list(map(content_id, zip(*(column.tolist() for _, column in table.items()), strict=True)))
        digests = np.array([int(id[1:], 16) for id in ids], dtype=np.uint64)
        earlier = sum(run.searchsorted(digests, "right") - run.searchsorted(digests) for run in self._seen)
        occurrences = earlier + pd.Series(digests).groupby(digests).cumcount() + 1
        while self._seen and len(self._seen[-1]) <= 2 * len(digests):
            digests = np.concatenate([self._seen.pop(), digests])
        self._seen.append(np.sort(digests))
        return pd.Series(list(map(numbered, ids, occurrences)), index=table.index, dtype="str")


def content_id(cells: Iterable[str]) -> str:
    # The letter keeps spreadsheets from reading it as a number.
    return "t" + hashlib.blake2b("\0".join(sorted(filter(None, cells))).encode(), digest_size=8).hexdigest()


def numbered(id: str, occurrence: int) -> str:
    return id if occurrence == 1 else f"{id}-{occurrence}"
