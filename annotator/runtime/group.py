"""Many changes in one transaction, so that they share one wait for the disk."""

from collections.abc import Callable, Sequence
from typing import Any

from annotator.core.study import Study
from db import connection

Change = Callable[[], Any]
LOCK_WAIT_SECONDS = 5  # Then decks hear that they must try again, before they give up by themselves.


def commit(study: Study, changes: Sequence[Change]) -> list[Any]:
    """Each change's result, or the exception that undid it alone. Raises if none was stored."""
    db, outcomes = study.db, []
    connection.wait_for_locks(db, LOCK_WAIT_SECONDS)
    with connection.transaction(db):
        for change in changes:
            try:
                with connection.transaction(db):
                    outcomes.append(change())
            except Exception as error:
                if not db.conn.in_transaction:  # SQLite has rolled back the whole group.
                    raise
                outcomes.append(error)
    return outcomes
