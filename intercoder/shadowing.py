"""Intercoder's packages have ordinary names, so a user's own `db.py` can be imported in the place of one."""

from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("annotator", "db", "learner")


def refuse_shadowed_packages() -> None:
    installed = Path(__file__).resolve().parents[1]
    for name in PACKAGES:
        found = find_spec(name)
        if found and found.origin and Path(found.origin).resolve().parents[1] != installed:
            raise ImportError(
                f"Python finds {found.origin} before Intercoder's own package `{name}`. "
                "Rename it or work in another folder, then restart Python."
            )
