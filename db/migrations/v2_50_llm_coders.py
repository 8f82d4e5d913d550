"""LLM coders, and the confidence of any machine's answer.

A row of `llm_prompts` is one version of an LLM coder: its model, prompt and settings. A row of `llm_runs` is one
trial or run of a version. A row of `llm_replies` is what a version replied to one distinct text.
"""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE codings ADD COLUMN confidence REAL")
    db.execute(
        """CREATE TABLE llm_prompts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            version INTEGER NOT NULL,
            chosen INTEGER NOT NULL,              -- the highest of a name marks the version in use
            coder_id INTEGER REFERENCES coders,   -- NULL while it has only been tried
            reported_model TEXT NOT NULL DEFAULT '',
            accepted TEXT NOT NULL DEFAULT '{}',  -- JSON: the settings that the endpoint took
            created REAL NOT NULL,
            document TEXT NOT NULL,               -- JSON
            UNIQUE (name, version)
        )"""
    )
    db.execute(
        """CREATE TABLE llm_runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            prompt_id INTEGER NOT NULL REFERENCES llm_prompts ON DELETE CASCADE,
            trial INTEGER NOT NULL,
            options TEXT NOT NULL,                -- JSON
            started REAL NOT NULL,
            state TEXT NOT NULL CHECK (state IN ('running', 'pausing', 'stopped', 'finished')),
            message TEXT NOT NULL DEFAULT '',
            wanted INTEGER NOT NULL,              -- items
            done INTEGER NOT NULL DEFAULT 0,
            cost REAL NOT NULL DEFAULT 0
        )"""
    )
    db.execute(
        """CREATE TABLE llm_replies (
            prompt_id INTEGER NOT NULL REFERENCES llm_prompts ON DELETE CASCADE,
            digest INTEGER NOT NULL,              -- of the message that was sent
            answers TEXT NOT NULL,                -- JSON: state, value, confidence and note by variable id
            usable INTEGER NOT NULL,              -- whether every variable has its answer
            tokens_in INTEGER NOT NULL,
            tokens_out INTEGER NOT NULL,
            created REAL NOT NULL,
            PRIMARY KEY (prompt_id, digest)
        )"""
    )
