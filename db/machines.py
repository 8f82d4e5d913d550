"""Machines' answers, and the prompts, runs and replies of LLM coders."""

import json
import time
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from db.connection import Database, frame, scalar
from db.roles import IS_PERSON

_MACHINES = f"SELECT id FROM coders WHERE NOT ({IS_PERSON}) AND NOT set_aside"
_COUNTING = "SELECT id FROM rounds WHERE counts"


def answers(db: Database, variable: int) -> pd.DataFrame:
    """The standing answers of the machines that are not set aside, oldest first."""
    return frame(
        db,
        f"""SELECT item_id AS item, coder_id, value, confidence, blind FROM codings NOT INDEXED
            WHERE latest AND variable_id = ? AND state = 'coded'
              AND coder_id IN ({_MACHINES}) AND round_id IN ({_COUNTING})
            ORDER BY id""",
        [variable],
    )


def notes(db: Database, variable: int, items: Sequence[int]) -> pd.DataFrame:
    return frame(
        db,
        f"""SELECT item_id AS item, coder_id, note AS reason FROM codings
            WHERE item_id IN (SELECT value FROM json_each(?)) AND latest AND variable_id = ?
              AND state != 'undone' AND coder_id IN ({_MACHINES}) AND round_id IN ({_COUNTING})
            ORDER BY id""",
        [json.dumps(list(items)), variable],
    )


def item_counts(db: Database) -> dict[int, tuple[int, int]]:
    """By machine: how many items have an answer, and how many lack one on some variable."""
    sql = f"""SELECT coder_id, count(DISTINCT iif(state = 'coded', item_id, NULL)),
                    count(DISTINCT iif(state = 'skipped', item_id, NULL))
             FROM codings NOT INDEXED
             WHERE latest AND coder_id IN (SELECT id FROM coders WHERE NOT ({IS_PERSON})) GROUP BY coder_id"""
    return {coder: (answered, missing) for coder, answered, missing in db.conn.execute(sql)}


def causes(db: Database, coder: int) -> dict[str, int]:
    """How many items a machine left without an answer, by cause."""
    sql = """SELECT note, count(DISTINCT item_id) AS items FROM codings NOT INDEXED
             WHERE latest AND coder_id = ? AND state = 'skipped' GROUP BY note ORDER BY items DESC, note"""
    return dict(db.conn.execute(sql, [coder]))


def asked_items(db: Database, coder: int, without_failures: bool) -> list[int]:
    sql = f"""SELECT item_id FROM codings NOT INDEXED
              WHERE latest AND coder_id = ? AND round_id IN ({_COUNTING}) AND state != 'undone'
              GROUP BY item_id HAVING NOT (? AND max(state = 'skipped'))"""
    return [item for (item,) in db.conn.execute(sql, [coder, without_failures])]


def items_coded_by_people(db: Database) -> list[int]:
    sql = f"""SELECT DISTINCT item_id FROM codings NOT INDEXED
             WHERE latest AND state = 'coded' AND coder_id IN (SELECT id FROM coders WHERE {IS_PERSON})"""
    return [item for (item,) in db.conn.execute(sql)]


def prompts(db: Database) -> list[dict[str, Any]]:
    """Every version of every LLM coder. Of one name, the version in use comes last."""
    return list(db.query("SELECT * FROM llm_prompts ORDER BY name, chosen"))


def add_prompt(db: Database, name: str, version: int, document: dict[str, Any]) -> int:
    sql = "INSERT INTO llm_prompts (name, version, chosen, created, document) VALUES (?, ?, 0, ?, ?)"
    return db.conn.execute(sql, [name, version, time.time(), json.dumps(document)]).lastrowid or 0


def choose_prompt(db: Database, prompt: int) -> None:
    db.conn.execute(
        "UPDATE llm_prompts SET chosen = 1 + (SELECT max(chosen) FROM llm_prompts) WHERE id = ?", [prompt]
    )


def update_prompt(db: Database, prompt: int, **values: Any) -> None:
    db.table("llm_prompts").update(prompt, values)


def add_run(db: Database, prompt: int, trial: bool, options: dict[str, Any], wanted: int) -> int:
    sql = """INSERT INTO llm_runs (prompt_id, trial, options, started, state, wanted)
             VALUES (?, ?, ?, ?, 'running', ?)"""
    return db.conn.execute(sql, [prompt, trial, json.dumps(options), time.time(), wanted]).lastrowid or 0


def runs(db: Database, name: str) -> list[dict[str, Any]]:
    sql = """SELECT llm_runs.*, version FROM llm_runs JOIN llm_prompts ON llm_prompts.id = prompt_id
             WHERE name = ? ORDER BY llm_runs.id"""
    return list(db.query(sql, [name]))


def run_state(db: Database, run: int) -> str | None:
    return scalar(db, "SELECT state FROM llm_runs WHERE id = ?", [run])


def set_run_state(db: Database, run: int, state: str, message: str = "") -> None:
    db.conn.execute("UPDATE llm_runs SET state = ?, message = ? WHERE id = ?", [state, message, run])


def set_run_progress(db: Database, run: int, done: int, cost: float) -> None:
    db.conn.execute("UPDATE llm_runs SET done = ?, cost = ? WHERE id = ?", [done, cost, run])


def add_replies(db: Database, prompt: int, rows: Iterable[tuple[int, str, bool, int, int]]) -> None:
    """Rows of digest, answers, usable, tokens in and tokens out. A text that is asked again adds its tokens."""
    db.conn.executemany(
        """INSERT INTO llm_replies VALUES (?, ?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET answers = excluded.answers, usable = excluded.usable,
               tokens_in = tokens_in + excluded.tokens_in, tokens_out = tokens_out + excluded.tokens_out,
               created = excluded.created""",
        ((prompt, *row, time.time()) for row in rows),
    )


def replied(db: Database, prompt: int, usable_only: bool = False) -> list[int]:
    sql = "SELECT digest FROM llm_replies WHERE prompt_id = ? AND (usable OR NOT ?)"
    return [digest for (digest,) in db.conn.execute(sql, [prompt, usable_only])]


def replies(db: Database, prompt: int, digests: Sequence[int]) -> dict[int, str]:
    sql = """SELECT digest, answers FROM llm_replies
             WHERE prompt_id = ? AND digest IN (SELECT value FROM json_each(?))"""
    return dict(db.conn.execute(sql, [prompt, json.dumps(list(digests))]))


def usage(db: Database, prompt: int) -> tuple[int, int, int, float | None, float | None]:
    """Replies, tokens in, tokens out, and the times of the first and last reply."""
    sql = """SELECT count(*), total(tokens_in), total(tokens_out), min(created), max(created)
             FROM llm_replies WHERE prompt_id = ?"""
    count, tokens_in, tokens_out, first, last = db.conn.execute(sql, [prompt]).fetchone()
    return count, int(tokens_in), int(tokens_out), first, last
