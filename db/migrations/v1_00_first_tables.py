"""The tables of format 1."""

from sqlite_utils import Database

TABLES = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    created REAL NOT NULL,
    first_item INTEGER NOT NULL,
    last_item INTEGER NOT NULL
);
CREATE TABLE columns (position INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, shown INTEGER NOT NULL DEFAULT 0);
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,  -- the user's id
    lot REAL NOT NULL,         -- the permanent random number
    fields TEXT NOT NULL,      -- JSON array of the user's columns, by position
    text TEXT NOT NULL
);
CREATE INDEX items_by_lot ON items (lot);
CREATE TABLE exclusions (item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE, reason TEXT NOT NULL);

CREATE TABLE codebooks (
    version INTEGER PRIMARY KEY,
    created REAL NOT NULL,
    document TEXT NOT NULL     -- JSON, in which variables and categories have permanent ids
);

CREATE TABLE coders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL CHECK (role IN ('lead', 'expert', 'crowd', 'model')),
    owner INTEGER NOT NULL DEFAULT 0,
    set_aside INTEGER NOT NULL DEFAULT 0,
    token_hash TEXT UNIQUE,
    created REAL NOT NULL
);

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('pilot', 'main', 'recoding', 'practice', 'adjudication')),
    counts INTEGER NOT NULL,   -- whether its codings are part of the final data
    open INTEGER NOT NULL
);

CREATE TABLE codings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round_id INTEGER NOT NULL REFERENCES rounds,
    item_id INTEGER NOT NULL REFERENCES items,
    coder_id INTEGER NOT NULL REFERENCES coders,
    variable_id INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('coded', 'unsure', 'skipped', 'undone', 'inapplicable')),
    value TEXT NOT NULL,       -- category ids, comma-separated
    note TEXT NOT NULL,
    draw TEXT NOT NULL CHECK (draw IN ('random', 'active', 'test', 'picked', 'imported')),
    blind INTEGER NOT NULL,
    version INTEGER NOT NULL REFERENCES codebooks,
    seconds REAL,
    created REAL NOT NULL,
    answer_key TEXT,           -- the browser's idempotency key
    latest INTEGER NOT NULL DEFAULT 1
);
CREATE UNIQUE INDEX codings_latest ON codings (item_id, coder_id, round_id, variable_id) WHERE latest;
CREATE UNIQUE INDEX codings_by_key ON codings (answer_key, coder_id, variable_id) WHERE answer_key IS NOT NULL;
CREATE INDEX codings_by_item ON codings (item_id);
CREATE TABLE coding_imports (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    created REAL NOT NULL,
    first_coding INTEGER NOT NULL,
    last_coding INTEGER NOT NULL,
    aside INTEGER NOT NULL DEFAULT 0,  -- if so, none of its codings is `latest`
    document TEXT NOT NULL             -- JSON: what it added to the sample and the codebook
);

CREATE TABLE sample (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE
);
CREATE TABLE strata (
    id INTEGER PRIMARY KEY,
    first_item INTEGER NOT NULL,
    last_item INTEGER NOT NULL,
    position INTEGER REFERENCES columns,  -- with value: only the items that hold it in that column
    value TEXT,
    cut REAL,                  -- the stratum's items with a lot up to here are in the sample
    declared INTEGER           -- or: so many of them were sampled elsewhere
);

CREATE TABLE demand (
    id INTEGER PRIMARY KEY,
    round_id INTEGER NOT NULL REFERENCES rounds,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    draw TEXT NOT NULL,
    urgent INTEGER NOT NULL DEFAULT 0,
    digest INTEGER,            -- of the text, so that equal texts are not picked twice
    experts INTEGER NOT NULL,
    crowd INTEGER NOT NULL,
    anyone INTEGER NOT NULL,
    at_least INTEGER NOT NULL DEFAULT 0,  -- answers wanted whatever the quota, once a lead has sent it again
    open_expert INTEGER NOT NULL DEFAULT 0,
    open_crowd INTEGER NOT NULL DEFAULT 0,
    UNIQUE (item_id, round_id)
);
CREATE INDEX demand_for_experts ON demand (urgent DESC, id) WHERE open_expert;
CREATE INDEX demand_for_crowd ON demand (urgent DESC, id) WHERE open_crowd;
CREATE INDEX demand_by_digest ON demand (digest);

CREATE TABLE assignments (
    id INTEGER PRIMARY KEY,
    round_id INTEGER NOT NULL REFERENCES rounds,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    coder_id INTEGER NOT NULL REFERENCES coders,
    draw TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('reserved', 'leased', 'released', 'coded', 'passed')),
    named INTEGER NOT NULL DEFAULT 0,  -- given to this coder by name: it waits for them
    tab TEXT,
    expires REAL,
    UNIQUE (item_id, round_id, coder_id)
);
CREATE INDEX assignments_by_coder ON assignments (coder_id, state, draw);
CREATE INDEX assignments_by_expiry ON assignments (expires) WHERE state = 'leased';

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,  -- in the public link
    document TEXT NOT NULL       -- JSON
);
CREATE TABLE workers (
    coder_id INTEGER PRIMARY KEY REFERENCES coders,
    job_id INTEGER NOT NULL REFERENCES jobs,
    platform_id TEXT NOT NULL UNIQUE COLLATE NOCASE,
    submission TEXT NOT NULL,    -- the platform's id for this piece of work
    stage TEXT NOT NULL,
    ending TEXT CHECK (ending IN ('finished', 'failed', 'stopped', 'replaced')),
    code TEXT NOT NULL,
    consent TEXT NOT NULL,       -- the words that they agreed to
    background TEXT NOT NULL DEFAULT '{}',  -- JSON: answers by question
    joined REAL NOT NULL,
    seen REAL NOT NULL,
    idle_since REAL,             -- since when the queue has had nothing for them
    pardoned INTEGER             -- once a lead has let them back in: marks up to this id cannot stop them
);
CREATE INDEX workers_by_job ON workers (job_id, joined, ending, seen);
CREATE TABLE questions (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    key TEXT NOT NULL,           -- JSON: category ids by variable id
    made_after INTEGER NOT NULL, -- the newest coding when the key was taken
    explanation TEXT NOT NULL DEFAULT ''
);
CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    coder_id INTEGER NOT NULL REFERENCES coders,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    stage TEXT NOT NULL CHECK (stage IN ('practice', 'test', 'retest', 'coding')),
    correct INTEGER,             -- NULL until it is answered
    counts INTEGER NOT NULL,     -- towards the coder's accuracy
    UNIQUE (coder_id, item_id)
);

INSERT INTO rounds (name, kind, counts, open) VALUES
    ('Main', 'main', 1, 1), ('Adjudication', 'adjudication', 0, 0), ('Practice', 'practice', 0, 0);
"""


def apply(db: Database) -> None:
    db.executescript(TABLES)
