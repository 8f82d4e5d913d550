"""Any import can be undone, and brought back.

`coding_imports` now has a row for each import of items too, with an empty range of codings. A row of
`filled_cells` lists what an import filled in on an item that was there before it. A row of `undone_items` is an
item that left the study when its import was undone, and a row of `undone_rows` one of its codings or its exclusion.
"""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript(
        """
CREATE TABLE filled_cells (
    import_id INTEGER NOT NULL,
    item INTEGER NOT NULL,
    names TEXT NOT NULL,       -- JSON array of columns, which may include text
    undone TEXT,               -- JSON array of their values, while the import is undone
    PRIMARY KEY (import_id, item)
) WITHOUT ROWID;
CREATE TABLE undone_items (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    lot REAL NOT NULL,
    cells TEXT NOT NULL,       -- JSON object of the user's columns, by name
    text TEXT NOT NULL,
    source TEXT NOT NULL,      -- with created: those of its row in `imports`
    created REAL NOT NULL
);
CREATE TABLE undone_rows (
    id INTEGER PRIMARY KEY,
    item INTEGER NOT NULL,
    coder_id INTEGER REFERENCES coders,
    table_name TEXT NOT NULL,
    document TEXT NOT NULL     -- JSON object of the row's columns
);
CREATE INDEX undone_rows_by_item ON undone_rows (item);

UPDATE coding_imports SET document = json_set(
    document,
    '$.codings', (SELECT count(*) FROM codings WHERE id BETWEEN first_coding AND last_coding),
    '$.coders', json((SELECT json_group_array(DISTINCT coder_id) FROM codings
                      WHERE id BETWEEN first_coding AND last_coding))
);
INSERT INTO coding_imports (source, created, first_coding, last_coding, document)
    SELECT source, created, 1, 0,
           json_object('kind', 'items', 'added', json_array(json_array(first_item, last_item)))
    FROM imports ORDER BY id;
"""
    )
