"""Items: the texts to code, with the user's own ids and columns.

Everywhere in `annotator`, `item` is the study's own whole number for an item, which rises in order
of import, and `id` is the user's string.
"""

import functools
import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.core import cache
from annotator.core.study import Study
from db import assignments, demand, settings
from db import items as stored

CHUNK = 50_000
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class AddedItems:
    added: int
    already_there: int
    met: Sequence[int] = ()  # the items that were there before this call
    # The columns, or the text, that each item gained.
    filled: Mapping[int, Sequence[str]] = field(default_factory=dict)

    @property
    def completed(self) -> int:
        return len(self.filled)


@dataclass(frozen=True)
class ItemImport:
    id: int
    source: str
    created: float
    first_item: int
    last_item: int
    size: int  # fewer than lie between the two if the import was undone and some stayed


class IdConflict(UserError):
    """One id for two different texts."""

    def __init__(self, id: str) -> None:
        super().__init__(f"The id {id} stands for two different texts; give each text an id of its own.")
        self.id = id


def add_items(study: Study, chunks: pd.DataFrame | Iterable[pd.DataFrame], source: str) -> AddedItems:
    """Store frames of strings with the columns `id`, `text` and the user's own, all or nothing.

    An item may lack a text, as when only codings were imported. It is never handed out or trained
    on. A later import of its id fills in the text and any empty cells, and changes nothing else.
    """
    with study.write() as db:
        first = following = stored.last_id(db) + 1
        lots = np.random.default_rng([study.seed, first])
        offered, met, filled = 0, list[int](), dict[int, list[str]]()
        for chunk in [chunks] if isinstance(chunks, pd.DataFrame) else chunks:
            offered += len(chunk)
            if chunk.empty:
                continue
            names, rows = _stored_form(study, chunk)
            for name in names[len(columns(study)) :]:
                stored.add_column(db, name)
            known = stored.by_keys(db, [id for id, _, _ in rows])
            if gains := _gains(study, names, rows, known):
                stored.fill(db, [(text, fields, item) for item, (text, fields, _) in gains.items()])
                note_change(study, gains)
            for item, (_, _, gained) in gains.items():
                if item < first:
                    filled.setdefault(item, []).extend(gained)
            met += [item for item, _, _ in known.values() if item < first]
            new = [row for row in rows if row[0] not in known]
            drawn = zip(
                range(following, following + len(new)), lots.random(len(new)).tolist(), new, strict=True
            )
            stored.insert(db, ((item, id, lot, fields, text) for item, lot, (id, text, fields) in drawn))
            following += len(new)
        if following > first:
            stored.replace_span(db, None, source, time.time(), [[first, following - 1]])
        demand.refresh(db)  # Queued items may have gained their texts.
    return AddedItems(following - first, offered - (following - first), met, filled)


def fates(study: Study | None, chunk: pd.DataFrame) -> np.ndarray:
    """Whether `add_items` would find each row "new", "completed" or the "same". It refuses what that would."""
    repeated = _repeated(chunk)
    found = np.where(repeated, "same", "new").astype(object)
    if study and (known := stored.by_keys(study.db, chunk["id"].tolist())):
        there = chunk["id"].isin(known).to_numpy()
        gains = _gains(study, *_stored_form(study, chunk[there]), known)
        found[there] = "same"
        found[
            chunk["id"].isin([id for id, (item, _, _) in known.items() if item in gains]).to_numpy()
            & ~repeated
        ] = "completed"
    return found


def _repeated(chunk: pd.DataFrame) -> np.ndarray:
    """Which rows repeat an earlier one's id, which they may only do with its text."""
    repeated = chunk["id"].duplicated().to_numpy()
    if repeated.any():
        for id in chunk["id"][repeated & ~chunk.duplicated(["id", "text"]).to_numpy()]:
            raise IdConflict(id)
    return repeated


def _stored_form(study: Study, chunk: pd.DataFrame) -> tuple[list[str], list[tuple[str, str, str]]]:
    """The study's columns and then the new ones; and each item once, as id, text and fields."""
    chunk = chunk[~_repeated(chunk)]
    # "Agency" in this file is the last file's "agency".
    names = columns(study)
    spelled = {name.casefold(): name for name in names}
    chunk = chunk.rename(
        columns=lambda name: name if name in ("id", "text") else spelled.get(name.casefold(), name)
    )
    names += list(chunk.columns.difference(["id", "text", *names], sort=False))
    values = [chunk[name].tolist() if name in chunk else [""] * len(chunk) for name in names]
    fields = map(_encode, zip(*values, strict=True)) if values else ["[]"] * len(chunk)
    return names, list(zip(chunk["id"].tolist(), chunk["text"].tolist(), fields, strict=True))


def _gains(
    study: Study, names: list[str], rows: list[tuple[str, str, str]], known: dict[str, tuple[int, str, str]]
) -> dict[int, tuple[str, str, list[str]]]:
    """For each stored item that the rows complete: its new text and fields, and the names of what it gains."""
    # The sample's chances rest on the columns that it was stratified by.
    fixed = stratifying(study) if known else set()
    gains = {}
    for id, text, fields in (row for row in rows if row[0] in known) if known else ():
        item, old_text, old_fields = known[id]
        if text and old_text and text != old_text:
            raise IdConflict(id)
        gained = ["text"] * bool(text and not old_text)
        if fields != old_fields:
            pairs = list(zip_longest(json.loads(old_fields), json.loads(fields), fillvalue=""))
            cells = [old if old or at in fixed else new for at, (old, new) in enumerate(pairs)]
            gained += [name for name, cell, (old, _) in zip(names, cells, pairs, strict=True) if cell != old]
            fields = _encode(cells)
        if gained:
            gains[item] = (old_text or text, fields, gained)
    return gains


def note_change(study: Study, change: object) -> None:
    """Record that stored texts or cells have changed, so that nothing cached about them is used again."""
    settings.write(study.db, "texts", cache.fingerprint(settings.read(study.db, "texts"), change))


def stratifying(study: Study) -> set[int]:
    """The positions of the columns that the sample was stratified by."""
    return stored.stratifying(study.db)


def imports(study: Study) -> list[ItemImport]:
    return [ItemImport(*row) for row in stored.imports(study.db)]


def items_fingerprint(study: Study) -> str:
    """Differs whenever the study's items, their texts or their cells do."""
    return cache.fingerprint(stored.spans(study.db), settings.read(study.db, "texts"))


def count(study: Study) -> int:
    """All items, excluded ones too."""
    return stored.count(study.db)


def any_text(study: Study) -> bool:
    """False for a study of codings alone."""
    return stored.any_text(study.db)


def columns(study: Study) -> list[str]:
    """The user's columns, in the order they came in."""
    return [name for name, _ in stored.columns(study.db)]


def shown_columns(study: Study) -> list[str]:
    """The columns that coders see beside the text."""
    return [name for name, shown in stored.columns(study.db) if shown]


def show_columns(study: Study, names: Sequence[str]) -> None:
    with study.write() as db:
        stored.show_columns(db, names)


def position(study: Study, name: str) -> int:
    names = columns(study)
    if name not in names:
        raise UserError(f"The study has no column {name}; its columns are: {', '.join(names) or 'none'}.")
    return names.index(name)


def chunks(study: Study, items: Iterable[int] | None = None, size: int = CHUNK) -> Iterator[pd.DataFrame]:
    """Frames indexed by `item` with `id`, `text` and the user's columns, in order of import."""
    names = columns(study)
    for rows in stored.rows(study.db, items, size):
        numbers, keys, texts, fields = zip(*rows, strict=True)
        values = list(zip_longest(*json.loads(f"[{','.join(fields)}]"), fillvalue=""))
        own = dict(zip_longest(names, values, fillvalue=("",) * len(rows)))
        yield pd.DataFrame(
            {"id": keys, "text": texts, **own}, index=pd.Index(numbers, name="item"), dtype="str"
        )


def table(study: Study, items: Iterable[int] | None = None) -> pd.DataFrame:
    """`chunks` as one frame: these items, or all, excluded ones too."""
    nothing = pd.Index([], name="item", dtype=int)
    empty = pd.DataFrame(columns=["id", "text", *columns(study)], index=nothing, dtype="str")
    return pd.concat([empty, *chunks(study, items)])


def texts(study: Study, items: Iterable[int]) -> list[str]:
    """The texts of these items, in the order asked for."""
    wanted = [int(item) for item in items]
    found = stored.texts(study.db, wanted)
    return [found[item] for item in wanted]


def numbers(study: Study, ids: Sequence[str]) -> dict[str, int]:
    """The `item` of each of the user's ids that the study has."""
    return stored.ids_by_keys(study.db, ids)


def as_stored(study: Study, rows: pd.DataFrame, same: Callable[[str, str], bool]) -> pd.DataFrame:
    """The rows, with the study's own text wherever it has their id and `same(stored, given)` holds."""
    known = {id: text for id, (_, text, _) in stored.by_keys(study.db, rows["id"].tolist()).items()}
    found = [
        known[id] if id in known and known[id] != text and same(known[id], text) else text
        for id, text in zip(rows["id"].tolist(), rows["text"].tolist(), strict=True)
    ]
    return rows.assign(text=pd.array(found, dtype="str"))


def every(study: Study) -> pd.Index:
    """All items in order, excluded ones too."""
    done = stored.spans(study.db)

    def count_up() -> pd.Index:
        spans = [np.arange(first, last + 1) for *_, first, last in done]
        return pd.Index(np.concatenate([np.arange(0), *spans]), name="item")

    return study.cached("every", done, count_up)


def _for_every(study: Study, name: str, read: Callable[[], pd.Series]) -> pd.Series:
    """Something of each item, kept in the cache: a million take seconds to read from the study."""
    now = items_fingerprint(study)

    def load() -> pd.Series:
        path = cache.folder(study) / f"items-{cache.fingerprint(name)}"
        marked, values = cache.read(path) or (None, None)
        if marked != now:
            values = read().set_axis(every(study))
            if len(values) > CHUNK:
                cache.write(path, (now, values))
        return values

    return study.cached(("items", name), now, load)


def random_numbers(study: Study) -> pd.Series:
    """Every item's permanent random number, by `item`."""
    return _for_every(study, "lots", lambda: pd.Series(np.fromiter(stored.lots(study.db), float), name="lot"))


def column(study: Study, name: str) -> pd.Series:
    """One of the user's columns for every item, by `item`; "" where it is empty."""

    def read() -> pd.Series:
        return pd.Series(list(stored.column_values(study.db, position(study, name))), name=name, dtype="str")

    return _for_every(study, f"column {name}", read)


def read_columns(study: Study, names: Sequence[str]) -> None:
    """Get several columns ready for `column` in one pass, which is quicker than a pass for each of four or more."""

    @functools.cache
    def together() -> pd.DataFrame:
        return pd.concat(piece[wanted] for piece in chunks(study))

    def read(name: str) -> pd.Series:
        return together()[name]

    wanted = list(dict.fromkeys(names))
    for name in wanted if len(wanted) > 3 and count(study) else ():
        _for_every(study, f"column {name}", functools.partial(read, name))


def exclusions(study: Study) -> dict[int, str]:
    """The reason for each excluded item."""
    return stored.exclusions(study.db)


def corpus(study: Study) -> pd.Index:
    """The items that findings are about: all but the excluded."""
    excluded = list(exclusions(study))
    return every(study).drop(excluded) if excluded else every(study)


def exclude(study: Study, items: Sequence[int], reason: str = "") -> None:
    """Take items out of the queue, the labels and the findings. Their codings are kept."""
    with study.write() as db:
        stored.exclude(db, items, reason)
        assignments.release_withdrawn(db)
        demand.refresh(db, items)


def include(study: Study, items: Sequence[int]) -> None:
    with study.write() as db:
        stored.include(db, items)
        demand.refresh(db, items)
