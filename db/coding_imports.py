"""The record of each import, and imported codings. Setting an import aside changes which codings stand."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import pandas as pd

from db import demand
from db.connection import Database, frame, scalar
from db.items import AMONG, listed
from db.sample import DRAWN

ROWS_A_STATEMENT = 2_000
DRAWS = ("random", "active", "test", "picked", "imported")
KEY = "item_id, coder_id, round_id, variable_id"
ITS_OWN = """FROM codings WHERE id BETWEEN (SELECT first_coding FROM coding_imports WHERE id = :id)
                                     AND (SELECT last_coding FROM coding_imports WHERE id = :id)"""
SET_ASIDE = """EXISTS (SELECT 1 FROM coding_imports WHERE aside AND codings.id BETWEEN first_coding AND last_coding)"""
ANSWER = """FROM codings WHERE latest AND state NOT IN ('undone', 'inapplicable') AND item_id = assignments.item_id
            AND coder_id = assignments.coder_id AND round_id = assignments.round_id"""
RESTATE = (
    f"UPDATE codings SET latest = 0 WHERE latest AND ({KEY}) IN (SELECT {KEY} {ITS_OWN})",
    f"""UPDATE codings SET latest = 1 WHERE id IN (
            SELECT max(id) FROM codings WHERE ({KEY}) IN (SELECT {KEY} {ITS_OWN})
            AND NOT {SET_ASIDE} GROUP BY {KEY})""",
    f"""UPDATE assignments SET tab = NULL, expires = NULL,
            state = coalesce((SELECT min(iif(state = 'coded', 'coded', 'passed')) {ANSWER}),
                             iif(named, 'reserved', 'released')),
            draw = coalesce((SELECT draw {ANSWER} ORDER BY id DESC), iif(named, 'picked', draw))
        WHERE (item_id, round_id, coder_id) IN (SELECT item_id, round_id, coder_id {ITS_OWN})
        AND (state != 'leased' OR EXISTS (SELECT 1 {ANSWER}))""",
)


def add(db: Database, source: str, first: int, last: int, document: dict[str, Any]) -> int:
    sql = "INSERT INTO coding_imports (source, created, first_coding, last_coding, document) VALUES (?, ?, ?, ?, ?)"
    return db.conn.execute(sql, [source, time.time(), first, last, json.dumps(document)]).lastrowid or 0


def every(db: Database) -> list[tuple[int, str, float, int, int, int, dict[str, Any]]]:
    """Id, source, time, first and last coding, whether it is set aside, and document."""
    sql = "SELECT id, source, created, first_coding, last_coding, aside, document FROM coding_imports ORDER BY id"
    return [(*row[:-1], json.loads(row[-1])) for row in db.conn.execute(sql)]


def last_coding(db: Database) -> int:
    """The highest id ever given: those of codings that were taken out are not used again."""
    return scalar(db, "SELECT seq FROM sqlite_sequence WHERE name = 'codings'") or 0


def standing_answers(db: Database, round_id: int, variable: int, coders: Iterable[int]) -> pd.DataFrame:
    """The item_id, coder_id and value of these coders' standing codings."""
    sql = f"""SELECT item_id, coder_id, value FROM codings NOT INDEXED
              WHERE latest AND state = 'coded' AND round_id = ? AND variable_id = ? AND coder_id {AMONG}"""
    return frame(db, sql, [round_id, variable, listed(coders)])


def add_codings(db: Database, round_id: int, variable: int, version: int, rows: pd.DataFrame) -> None:
    """Store many codings at once. `rows` has item_id, coder_id, value and any other columns of `codings`.

    Each supersedes its coder's earlier coding. What all rows share is written into the statement, for speed.
    """
    first = last_coding(db) + 1
    shared: dict[str, object] = {
        "round_id": round_id,
        "variable_id": variable,
        "version": version,
        "created": time.time(),
    }
    shared |= {"state": "'coded'", "draw": "'imported'", "note": "''", "blind": 1}
    shared = {name: value for name, value in shared.items() if name not in rows}
    sql = (
        "SELECT item_id, coder_id FROM codings NOT INDEXED WHERE latest AND round_id = ? AND variable_id = ?"
    )
    earlier = frame(
        db, f"{sql} AND coder_id {AMONG}", [round_id, variable, listed(rows["coder_id"].unique())]
    )
    if len(earlier):
        db.conn.executemany(
            f"""UPDATE codings SET latest = 0 WHERE item_id = ? AND coder_id = ?
                AND round_id = {round_id:d} AND variable_id = {variable:d} AND latest""",
            earlier.merge(rows[["item_id", "coder_id"]]).to_numpy().tolist(),
        )
    values = f"({', '.join(['?'] * len(rows.columns) + [str(value) for value in shared.values()])})"
    if "draw" in rows and not rows["draw"].isin(DRAWS).all():
        raise ValueError(f"A draw must be one of {DRAWS}.")
    with _without_checks(db):
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            part = rows.iloc[start : start + ROWS_A_STATEMENT]
            db.conn.execute(
                f"INSERT INTO codings ({', '.join([*rows.columns, *shared])}) VALUES {', '.join([values] * len(part))}",
                part.to_numpy(dtype=object).ravel().tolist(),  # SQLite stores NaN as NULL.
            )
        db.conn.execute(
            """INSERT INTO assignments (round_id, item_id, coder_id, draw, state)
               SELECT round_id, item_id, coder_id, draw, 'coded' FROM codings WHERE id >= ?
               ON CONFLICT (item_id, round_id, coder_id)
               DO UPDATE SET draw = excluded.draw, state = 'coded', tab = NULL, expires = NULL""",
            [first],
        )
    demand.refresh(db, rows["item_id"].unique().tolist())


@contextmanager
def _without_checks(db: Database) -> Iterator[None]:
    """Testing each row's state and draw against their lists takes a third of the time. Keys are still checked."""
    db.conn.execute("PRAGMA ignore_check_constraints=ON")
    try:
        yield
    finally:
        db.conn.execute("PRAGMA ignore_check_constraints=OFF")


def item_spans(db: Database, size: int) -> list[tuple[int, int]]:
    """Ranges that cover all items, each with about `size` codings."""
    spans, first = [], 0
    sql = "SELECT item_id FROM codings INDEXED BY codings_by_item WHERE item_id >= ? ORDER BY item_id LIMIT 1 OFFSET ?"
    while (last := scalar(db, sql, [first, size])) is not None:
        spans.append((first, last))
        first = last + 1
    return [*spans, (first, 2**62)]


def any_with(db: Database, detail: Literal["confidence", "evidence"]) -> bool:
    return bool(scalar(db, f"SELECT 1 FROM codings WHERE {detail} != ''"))


def coded_here(db: Database) -> set[int]:
    """The items that have a standing answer which was not imported."""
    sql = "SELECT item_id FROM codings WHERE latest AND state = 'coded' AND draw != 'imported'"
    return {item for (item,) in db.conn.execute(sql)}


def undone_items_coded(db: Database, codings: tuple[int, int]) -> list[int]:
    """The items that are out of the study and have one of these codings."""
    sql = """SELECT DISTINCT item FROM undone_rows
             WHERE table_name = 'codings' AND json_extract(document, '$.id') BETWEEN ? AND ?"""
    return [item for (item,) in db.conn.execute(sql, codings)]


def documents(db: Database) -> dict[int, dict[str, Any]]:
    return {
        id: json.loads(document) for id, document in db.execute("SELECT id, document FROM coding_imports")
    }


def rename_sources(db: Database, rename: Callable[[str], str]) -> None:
    """Change the file names that are recorded for imports of items and of codings."""
    for table in {"imports", "coding_imports", "undone_items"}.intersection(db.table_names()):
        for (source,) in db.execute(f"SELECT DISTINCT source FROM {table}").fetchall():
            db.execute(f"UPDATE {table} SET source = ? WHERE source = ?", [rename(source), source])


def coder_names(db: Database) -> dict[int, str]:
    return dict(db.conn.execute("SELECT id, name FROM coders"))


def answers(db: Database) -> Iterator[tuple[int, int, str, str]]:
    """The item, coder, value and note of every coding that was ever imported."""
    return db.conn.execute("SELECT item_id, coder_id, value, note FROM codings WHERE draw = 'imported'")


def rewrite(db: Database, id: int, document: dict[str, Any]) -> None:
    db.execute("UPDATE coding_imports SET document = ? WHERE id = ?", [json.dumps(document), id])


def set_aside(db: Database, id: int, aside: bool) -> None:
    """Afterwards each answer's newest coding outside the imports set aside is the one that stands."""
    db.execute("UPDATE coding_imports SET aside = ? WHERE id = ?", [aside, id])
    for statement in RESTATE:
        db.conn.execute(statement, {"id": id})
    demand.refresh(db)


def standing_values(db: Database) -> list[tuple[int, str]]:
    """Each variable and value that a standing coding has."""
    return db.execute(
        "SELECT DISTINCT variable_id, value FROM codings WHERE latest AND state = 'coded'"
    ).fetchall()


def idle_coders(db: Database) -> dict[str, int]:
    """The id, by name, of those who were only ever named by imports that are now set aside."""
    if not scalar(db, "SELECT 1 FROM coding_imports WHERE aside"):
        return {}
    sql = """SELECT name, id FROM coders WHERE NOT owner AND token_hash IS NULL
             AND id IN (SELECT value FROM coding_imports, json_each(document, '$.coders') WHERE aside)
             AND id NOT IN (SELECT coder_id FROM codings WHERE latest)"""
    return dict(db.conn.execute(sql))


def strata(db: Database) -> set[int]:
    return {id for (id,) in db.execute("SELECT id FROM strata")}


def undeclare(db: Database, strata: Sequence[int], members: Sequence[int]) -> None:
    """Remove declared strata and their members, but for those that a draw has reached since."""
    db.execute(f"DELETE FROM strata WHERE declared IS NOT NULL AND id {AMONG}", [listed(strata)])
    db.execute(f"DELETE FROM sample WHERE item_id {AMONG} AND NOT ({DRAWN})", [listed(members)])
