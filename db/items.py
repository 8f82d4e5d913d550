"""Items, the user's columns, imports and exclusions."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from db.connection import Database, scalar

AMONG = "IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    """Any number of ids as the one parameter of AMONG."""
    return json.dumps([int(value) for value in values])


def last_id(db: Database) -> int:
    """The highest id ever given: ids of removed items are not used again."""
    return scalar(db, "SELECT seq FROM sqlite_sequence WHERE name = 'items'") or 0


def count(db: Database) -> int:
    return scalar(db, "SELECT coalesce(sum(last_item - first_item + 1), 0) FROM imports")


def insert(db: Database, rows: Iterable[tuple[int, str, float, str, str]]) -> None:
    db.conn.executemany("INSERT INTO items VALUES (?, ?, ?, ?, ?)", rows)


def fill(db: Database, rows: Iterable[tuple[str, str, int]]) -> None:
    db.conn.executemany("UPDATE items SET text = ?, fields = ? WHERE id = ?", rows)


def _with_keys(db: Database, columns: str, keys: Sequence[str]) -> Iterator[Any]:
    for start in range(0, len(keys), 10_000):
        part = keys[start : start + 10_000]
        yield from db.conn.execute(
            f"SELECT {columns} FROM items WHERE key IN ({','.join('?' * len(part))})", part
        )


def by_keys(db: Database, keys: Sequence[str]) -> dict[str, tuple[int, str, str]]:
    """The id, text and fields of those of the user's ids that exist."""
    return {row[0]: row[1:] for row in _with_keys(db, "key, id, text, fields", keys)}


def ids_by_keys(db: Database, keys: Sequence[str]) -> dict[str, int]:
    """The same for the ids alone, which the index holds."""
    return dict(_with_keys(db, "key, id", sorted(keys)))


def any_text(db: Database) -> bool:
    return scalar(db, "SELECT 1 FROM items WHERE text != ''") is not None


def rows(db: Database, ids: Iterable[int] | None, size: int) -> Iterator[list[tuple[int, str, str, str]]]:
    """Id, key, text and fields in order of import, `size` rows at a time."""
    where, parameters = ("", []) if ids is None else (f"WHERE id {AMONG}", [listed(ids)])
    cursor = db.conn.execute(f"SELECT id, key, text, fields FROM items {where} ORDER BY id", parameters)
    while part := cursor.fetchmany(size):
        yield part


def row(db: Database, item: int) -> tuple[str, str, float]:
    """One item's text, fields and lot."""
    return db.conn.execute("SELECT text, fields, lot FROM items WHERE id = ?", [item]).fetchone()


def texts(db: Database, ids: Iterable[int]) -> dict[int, str]:
    return dict(db.conn.execute(f"SELECT id, text FROM items WHERE id {AMONG}", [listed(ids)]))


def lots(db: Database) -> Iterator[float]:
    return (lot for (lot,) in db.conn.execute("SELECT lot FROM items ORDER BY id"))


def column_values(db: Database, position: int) -> Iterator[str]:
    sql = "SELECT coalesce(json_extract(fields, ?), '') FROM items ORDER BY id"
    return (value for (value,) in db.conn.execute(sql, [f"$[{position}]"]))


def columns(db: Database) -> list[tuple[str, bool]]:
    """Each column's name, and whether coders see it, by position."""
    return db.conn.execute("SELECT name, shown FROM columns ORDER BY position").fetchall()


def add_column(db: Database, name: str) -> None:
    db.execute("INSERT INTO columns (position, name) SELECT count(*), ? FROM columns", [name])


def stratifying(db: Database) -> set[int]:
    return {place for (place,) in db.execute("SELECT position FROM strata WHERE position IS NOT NULL")}


def rename_column(db: Database, position: int, name: str) -> None:
    db.execute("UPDATE columns SET name = ? WHERE position = ?", [name, position])


def remove_column(db: Database, position: int) -> None:
    """Remove a column that no stratum uses. The later ones move up."""
    db.execute("UPDATE items SET fields = json_remove(fields, ?)", [f"$[{position}]"])
    kept = [column for place, column in enumerate(columns(db)) if place != position]
    db.execute("UPDATE strata SET position = position - 1 WHERE position > ?", [position])
    db.execute("DELETE FROM columns WHERE position = ?", [len(kept)])
    # Names are unique, so they are set aside before they move.
    db.execute("UPDATE columns SET name = char(0) || position WHERE position >= ?", [position])
    db.conn.executemany(
        "UPDATE columns SET name = ?, shown = ? WHERE position = ?",
        [(name, shown, place) for place, (name, shown) in enumerate(kept) if place >= position],
    )


def clear_cells(db: Database, position: int, ids: Iterable[int]) -> None:
    db.execute(
        f"UPDATE items SET fields = json_replace(fields, ?, '') WHERE id {AMONG}",
        [f"$[{position}]", listed(ids)],
    )


def rename_value(db: Database, position: int, old: str, new: str) -> None:
    """Rename a value of a column, in the items and in the sample's strata."""
    values = {"path": f"$[{position}]", "position": position, "old": old, "new": new}
    db.execute(
        "UPDATE items SET fields = json_replace(fields, :path, :new) WHERE json_extract(fields, :path) = :old",
        values,
    )
    db.execute("UPDATE strata SET value = :new WHERE position = :position AND value = :old", values)


def show_columns(db: Database, names: Sequence[str]) -> None:
    db.execute(f"UPDATE columns SET shown = name {AMONG}", [json.dumps(list(names))])


def replace_span(
    db: Database, id: int | None, source: str, created: float, runs: Sequence[Sequence[int]]
) -> None:
    """Record an import's items as unbroken runs, in place of the row `id` if there is one."""
    db.conn.execute("DELETE FROM imports WHERE id = ?", [id])
    db.conn.executemany(
        "INSERT INTO imports (source, created, first_item, last_item) VALUES (?, ?, ?, ?)",
        ((source, created, first, last) for first, last in runs),
    )


def spans(db: Database) -> list[tuple[int, str, float, int, int]]:
    """The rows of `imports`, which between them hold every item once, in order."""
    return db.execute(
        "SELECT id, source, created, first_item, last_item FROM imports ORDER BY first_item"
    ).fetchall()


def imports(db: Database) -> list[tuple[int, str, float, int, int, int]]:
    """Id, source, time, first and last item, and size. An import that was undone in part has several runs."""
    sql = """SELECT min(id), source, created, min(first_item), max(last_item), sum(last_item - first_item + 1)
             FROM imports GROUP BY created, source ORDER BY 4"""
    return db.execute(sql).fetchall()


def among(db: Database, ids: Iterable[int], condition: str) -> list[int]:
    """Those of the items for which a condition on `item_id` holds."""
    sql = f"SELECT item_id FROM (SELECT value AS item_id FROM json_each(?)) WHERE {condition}"
    return [item for (item,) in db.conn.execute(sql, [listed(ids)])]


def forget_strata(db: Database) -> None:
    db.execute("DELETE FROM strata")


def exclusions(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT item_id, reason FROM exclusions").fetchall())


def exclude(db: Database, ids: Iterable[int], reason: str) -> None:
    db.execute("INSERT OR REPLACE INTO exclusions SELECT value, ? FROM json_each(?)", [reason, listed(ids)])


def include(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM exclusions WHERE item_id {AMONG}", [listed(ids)])
