"""The study's tables, as named steps that are applied in the order of their file names.

A step is a module `vFORMAT_NN_name.py` in this folder with a function `apply(db)`. It must not commit, and
it imports nothing from the rest of the project, whose queries know only the newest format. Once a format is
released its steps never change, and new steps start the next format.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from typing import NamedTuple

from sqlite_utils import Database


class Step(NamedTuple):
    format: int
    name: str
    apply: Callable[[Database], None]


@functools.cache
def steps() -> list[Step]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(
        Step(int(name[1 : name.index("_")]), name, importlib.import_module(f"{__name__}.{name}").apply)
        for name in names
    )


def pending(db: Database) -> list[Step]:
    version = db.conn.execute("PRAGMA user_version").fetchone()[0]
    if version < 2:  # Format 1 kept no list of its steps.
        return [step for step in steps() if step.format > version]
    applied = {name for (name,) in db.conn.execute("SELECT name FROM migrations")}
    return [step for step in steps() if step.name not in applied]


def apply_pending(db: Database) -> None:
    """Call it inside a transaction."""
    for step in pending(db):
        step.apply(db)
    db.conn.executemany("INSERT OR IGNORE INTO migrations VALUES (?)", [[step.name] for step in steps()])
    db.conn.execute(f"PRAGMA user_version={steps()[-1].format}")
