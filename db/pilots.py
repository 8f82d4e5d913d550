"""The items that coders have already met in a pilot."""

from db.connection import Database

# A main round that was taken out of the data and then done again has served as a pilot.
PILOT_ROUNDS = """
    SELECT id FROM rounds
    WHERE kind = 'pilot'
       OR kind = 'main' AND NOT counts AND id < (SELECT max(id) FROM rounds WHERE kind = 'main' AND counts)
"""


def piloted_items(db: Database) -> list[int]:
    """Items that a person answered in a pilot, even by a skip or an answer since undone, and coded equal texts."""
    if not (rounds := [id for (id,) in db.conn.execute(PILOT_ROUNDS)]):
        return []
    sql = f"""
        WITH seen AS (
            SELECT item_id FROM codings JOIN coders ON coders.id = coder_id
            WHERE round_id IN ({", ".join("?" * len(rounds))}) AND role != 'model' AND draw != 'test'
        )
        SELECT id FROM items
        WHERE id IN (SELECT item_id FROM codings)
          AND (id IN seen OR text IN (SELECT text FROM items WHERE id IN seen AND trim(text) != ''))
    """
    return [item for (item,) in db.conn.execute(sql, rounds)]
