"""A worker's row keeps the completion code and the return address that they were given when their path ended.

The path can also end as `closed`: the study closed before the worker had qualified.
"""

import json
from urllib.parse import parse_qs, quote, urlsplit

from sqlite_utils import Database

TABLE = """
CREATE TABLE new_workers (
    coder_id INTEGER PRIMARY KEY REFERENCES coders,
    job_id INTEGER NOT NULL REFERENCES jobs,
    platform_id TEXT NOT NULL UNIQUE COLLATE NOCASE,
    submission TEXT NOT NULL,    -- the platform's id for this piece of work
    stage TEXT NOT NULL,
    ending TEXT CHECK (ending IN ('finished', 'failed', 'stopped', 'replaced', 'closed')),
    code TEXT NOT NULL,          -- their own, which is the completion code if the job names none
    consent TEXT NOT NULL,       -- the words that they agreed to
    background TEXT NOT NULL DEFAULT '{}',  -- JSON: answers by question
    joined REAL NOT NULL,
    seen REAL NOT NULL,
    idle_since REAL,             -- since when the queue has had nothing for them
    pardoned INTEGER,            -- once a lead has let them back in: marks up to this id cannot stop them
    completion_code TEXT NOT NULL DEFAULT '',
    return_url TEXT NOT NULL DEFAULT ''
);
INSERT INTO new_workers SELECT *, '', '' FROM workers;
DROP TABLE workers;
ALTER TABLE new_workers RENAME TO workers;
CREATE INDEX workers_by_job ON workers (job_id, joined, ending, seen);
"""
ENDED = (
    "SELECT coder_id, ending, code, document FROM workers JOIN jobs ON jobs.id = job_id WHERE ending NOT NULL"
)


def apply(db: Database) -> None:
    db.executescript(TABLE)
    for coder, ending, own_code, document in db.execute(ENDED).fetchall():
        job = json.loads(document)
        keys = ("code", "return_url") if ending == "finished" else ("early_code", "early_url")
        code, url = (job[key] for key in keys)
        code = code or parse_qs(urlsplit(url).query).get("cc", [own_code])[0].replace("{code}", own_code)
        db.execute(
            "UPDATE workers SET completion_code = ?, return_url = ? WHERE coder_id = ?",
            [code, url.replace("{code}", quote(code, safe="")), coder],
        )
