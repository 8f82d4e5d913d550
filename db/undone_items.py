"""Items that are out of the study while their import is undone, with the rows that belong to them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from db.connection import Database, scalar
from db.items import AMONG, listed

# These go and return with their item. The queue's rows are derived anew.
KEPT_TABLES = ("codings", "exclusions")
IN_USE = """SELECT tables.name, keys."from" FROM sqlite_schema AS tables, pragma_foreign_key_list(tables.name) AS keys
            WHERE tables.type = 'table' AND keys."table" = 'items' AND keys.on_delete = 'NO ACTION'"""


def in_use(db: Database, items: Sequence[int], besides: tuple[int, int]) -> list[int]:
    """Those of the items that have a standing answer outside this range of codings, or that another table needs."""
    queries = [
        f"""SELECT item_id FROM codings WHERE item_id {AMONG} AND latest AND state = 'coded'
            AND id NOT BETWEEN {besides[0]:d} AND {besides[1]:d}""",
        *(
            f'SELECT "{column}" FROM "{table}" WHERE "{column}" {AMONG}'
            for table, column in db.conn.execute(IN_USE).fetchall()
            if table not in KEPT_TABLES and table.isidentifier() and column.isidentifier()
        ),
    ]
    return [item for query in queries for (item,) in db.conn.execute(query, [listed(items)])]


def take_out(db: Database, items: Sequence[int]) -> None:
    among = [listed(items)]
    db.conn.execute(
        f"""INSERT INTO undone_items
            SELECT items.id, key, lot,
                   (SELECT json_group_object(name, coalesce(json_extract(fields, '$[' || position || ']'), ''))
                    FROM columns),
                   text, source, created
            FROM imports JOIN items ON items.id BETWEEN first_item AND last_item WHERE +items.id {AMONG}""",
        among,
    )
    for table in KEPT_TABLES:
        columns = _columns(db, table)
        document = ", ".join(f"'{name}', {name}" for name in columns)
        db.conn.execute(
            f"""INSERT INTO undone_rows (item, coder_id, table_name, document)
                SELECT item_id, {"coder_id" if "coder_id" in columns else "NULL"}, '{table}', json_object({document})
                FROM {table} WHERE item_id {AMONG}""",
            among,
        )
        db.conn.execute(f"DELETE FROM {table} WHERE item_id {AMONG}", among)
    db.conn.execute(f"DELETE FROM items WHERE id {AMONG}", among)


def rows(db: Database, items: Iterable[int]) -> list[tuple[int, str, float, str, str, str, float]]:
    """Id, key, lot, cells, text, and the source and time of the import, of those of the items that are out."""
    return db.conn.execute(
        f"SELECT * FROM undone_items WHERE id {AMONG} ORDER BY id", [listed(items)]
    ).fetchall()


def put_back(db: Database, items: dict[int, int]) -> None:
    """Return the rows of these items to the item that each now is: itself, or one that was imported again."""
    db.conn.executemany(
        "UPDATE undone_rows SET document = json_set(document, '$.item_id', ?, '$.latest', 0) WHERE item = ?",
        [(new, old) for old, new in items.items() if new != old],
    )
    for table in KEPT_TABLES:
        first = scalar(
            db,
            f"SELECT document FROM undone_rows WHERE table_name = '{table}' AND item {AMONG}",
            [listed(items)],
        )
        columns = [name for name in _columns(db, table) if name in json.loads(first or "{}")]
        values = ", ".join(f"json_extract(document, '$.{name}')" for name in columns)
        if columns:
            db.conn.execute(
                f"""INSERT OR IGNORE INTO {table} ({", ".join(columns)})
                    SELECT {values} FROM undone_rows WHERE table_name = '{table}' AND item {AMONG}""",
                [listed(items)],
            )
    db.conn.execute(
        f"""INSERT OR IGNORE INTO assignments (round_id, item_id, coder_id, draw, state)
            SELECT round_id, item_id, coder_id, draw, iif(latest AND state != 'undone', 'passed', 'released')
            FROM codings WHERE item_id {AMONG} ORDER BY id DESC""",
        [listed(items.values())],
    )
    db.conn.execute(f"DELETE FROM undone_rows WHERE item {AMONG}", [listed(items)])
    db.conn.execute(f"DELETE FROM undone_items WHERE id {AMONG}", [listed(items)])


def note_filled(db: Database, import_id: int, filled: Iterable[tuple[int, Sequence[str]]]) -> None:
    db.conn.executemany(
        "INSERT INTO filled_cells (import_id, item, names) VALUES (?, ?, ?)",
        ((import_id, item, json.dumps(list(names), ensure_ascii=False)) for item, names in filled),
    )


def filled(db: Database, import_id: int) -> Iterator[tuple[int, list[str], list[str] | None]]:
    """Each item that the import filled in, the columns, and their values if it is undone."""
    sql = "SELECT item, names, coalesce(undone, 'null') FROM filled_cells WHERE import_id = ?"
    return (
        (item, json.loads(names), json.loads(values))
        for item, names, values in db.conn.execute(sql, [import_id]).fetchall()
    )


def keep_values(db: Database, import_id: int, values: dict[int, Any]) -> None:
    db.conn.executemany(
        "UPDATE filled_cells SET undone = nullif(?, 'null') WHERE import_id = ? AND item = ?",
        ((json.dumps(cells), import_id, item) for item, cells in values.items()),
    )


def forget_cells(db: Database, columns: Sequence[str]) -> None:
    """Drop the user's columns from all that is undone, and the notes on these columns. Format 1 has neither."""
    if db.table("undone_items").exists():
        db.conn.execute("UPDATE undone_items SET cells = '{}'")
        db.conn.execute(
            f"""DELETE FROM filled_cells
                WHERE undone IS NOT NULL OR EXISTS (SELECT 1 FROM json_each(names) WHERE value {AMONG})""",
            [json.dumps(list(columns))],
        )


def _columns(db: Database, table: str) -> list[str]:
    return [
        name
        for (name,) in db.conn.execute("SELECT name FROM pragma_table_info(?)", [table])
        if name.isidentifier()
    ]
