"""A row of `checksums` is the CRC-32 of a version of the codebook or of a setting, as it was saved."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute(
        """CREATE TABLE checksums (
    source TEXT NOT NULL, name TEXT NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (source, name)
)"""
    )
    for table, key in (("codebooks", "version"), ("settings", "key")):
        for event in ("insert", "update"):
            db.execute(
                f"""CREATE TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN
    DELETE FROM checksums WHERE source = '{table}' AND name = CAST(new.{key} AS TEXT);
END"""
            )
