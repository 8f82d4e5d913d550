"""Which items of the random sample the coders have come to."""

from db.connection import Database
from db.roles import IS_PERSON

ANSWERED = f"""EXISTS (SELECT 1 FROM codings JOIN coders ON coders.id = coder_id
    WHERE codings.item_id = sample.item_id AND latest AND state != 'undone' AND {IS_PERSON}
    AND round_id IN (SELECT id FROM rounds WHERE counts OR kind = 'adjudication'))"""


def _members(db: Database, condition: str) -> list[int]:
    return [item for (item,) in db.conn.execute(f"SELECT item_id FROM sample WHERE {condition}")]


def answered(db: Database) -> list[int]:
    """The sampled items that a person has coded, skipped or been unsure of."""
    return _members(db, ANSWERED)


def waiting(db: Database) -> list[int]:
    """The sampled items that can go out and that nobody has answered."""
    return _members(
        db,
        f"""NOT {ANSWERED} AND item_id NOT IN (SELECT item_id FROM exclusions)
            AND (SELECT text != '' FROM items WHERE id = item_id)""",
    )
