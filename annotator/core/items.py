"""Items: the texts to code, with the user's own ids and columns.

Everywhere in `annotator`, `item` is the study's own whole number for an item, which rises in order
of import, and `id` is the user's string.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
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
    completed: int = 0  # of those already there, how many gained a text or a cell


@dataclass(frozen=True)
class ItemImport:
    id: int
    source: str
    created: float
    first_item: int
    last_item: int

    @property
    def size(self) -> int:
        return self.last_item - self.first_item + 1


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
        offered = completed = 0
        for chunk in [chunks] if isinstance(chunks, pd.DataFrame) else chunks:
            offered += len(chunk)
            if chunk.empty:
                continue
            rows = _stored_form(study, chunk)
            known = stored.by_keys(db, [id for id, _, _ in rows])
            completed += _complete(study, [row for row in rows if row[0] in known], known)
            new = [row for row in rows if row[0] not in known]
            drawn = zip(
                range(following, following + len(new)), lots.random(len(new)).tolist(), new, strict=True
            )
            stored.insert(db, ((item, id, lot, fields, text) for item, lot, (id, text, fields) in drawn))
            following += len(new)
        if following > first:
            stored.add_import(db, source, first, following - 1)
        demand.refresh(db)  # Queued items may have gained their texts.
    return AddedItems(following - first, offered - (following - first), completed)


def _stored_form(study: Study, chunk: pd.DataFrame) -> list[tuple[str, str, str]]:
    """Each item once, as id, text and fields. Adds the columns that the study lacks."""
    if chunk["id"].duplicated().any():
        chunk = chunk.drop_duplicates(["id", "text"])
        for id in chunk["id"][chunk["id"].duplicated()]:
            raise IdConflict(id)
    # "Agency" in this file is the last file's "agency".
    spelled = {name.casefold(): name for name in columns(study)}
    chunk = chunk.rename(
        columns=lambda name: name if name in ("id", "text") else spelled.get(name.casefold(), name)
    )
    for name in chunk.columns.difference(["id", "text", *spelled.values()], sort=False):
        stored.add_column(study.db, name)
    values = [chunk[name].tolist() if name in chunk else [""] * len(chunk) for name in columns(study)]
    fields = map(_encode, zip(*values, strict=True)) if values else ["[]"] * len(chunk)
    return list(zip(chunk["id"].tolist(), chunk["text"].tolist(), fields, strict=True))


def _complete(study: Study, rows: list[tuple[str, str, str]], known: dict[str, tuple[int, str, str]]) -> int:
    """Fill in what stored items lack, and return how many gained something."""
    # The sample's chances rest on the columns that it was stratified by.
    fixed = stratifying(study) if rows else set()
    filled = []
    for id, text, fields in rows:
        item, old_text, old_fields = known[id]
        if text and old_text and text != old_text:
            raise IdConflict(id)
        gains = bool(text) and not old_text
        if fields != old_fields:
            pairs = list(zip_longest(json.loads(old_fields), json.loads(fields), fillvalue=""))
            cells = [old if old or at in fixed else new for at, (old, new) in enumerate(pairs)]
            gains, fields = gains or cells != [old for old, _ in pairs], _encode(cells)
        if gains:
            filled.append((old_text or text, fields, item))
    if filled:
        stored.fill(study.db, filled)
        note_change(study, filled)
    return len(filled)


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
    return cache.fingerprint(imports(study), settings.read(study.db, "texts"))


def is_coded(study: Study, done: ItemImport) -> bool:
    return stored.any_coded(study.db, done.first_item, done.last_item)


def undo_import(study: Study, undone: ItemImport) -> None:
    with study.write() as db:
        if is_coded(study, undone):
            raise UserError("Some of these items are coded already; exclude them on the Items page instead.")
        stored.remove_import(db, undone.first_item, undone.last_item)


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
    return {id: item for id, (item, _, _) in stored.by_keys(study.db, ids).items()}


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
    done = imports(study)

    def count_up() -> pd.Index:
        spans = [np.arange(each.first_item, each.last_item + 1) for each in done]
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
