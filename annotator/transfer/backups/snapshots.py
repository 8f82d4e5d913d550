"""Named, read-only copies, from which a submitted paper's numbers can be had again."""

import dataclasses
from pathlib import Path

from annotator.common.errors import UserError
from annotator.common.versions import versions
from annotator.core.study import Snapshot, Study
from annotator.transfer.backups import taking
from annotator.transfer.backups.taking import BackupSummary
from db import restore, settings
from db.connection import Database

LONGEST_NAME = 100


def every(study: Study) -> list[BackupSummary]:
    return taking.describe([copy for copy in study.backup_folder.copies() if copy.kind == "snapshot"])


def keep(study: Study, name: str) -> Path:
    """Nobody's link works on a snapshot, so it can be served elsewhere."""
    study.check_writable()
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(
            f"A snapshot needs a name of at most {LONGEST_NAME} characters, such as “First submission”."
        )
    if any(other.name == name for other in every(study)):
        raise UserError(f"There is a snapshot called {name} already; choose another name.")

    def freeze(db: Database) -> None:
        restore.end_links(db)
        settings.write(db, Snapshot.KEY, dataclasses.asdict(Snapshot(name, versions())))

    return taking.take(study, "snapshot", freeze)


def changed_software(snapshot: Study) -> dict[str, tuple[str, str]]:
    """Each package whose version is not the one that the snapshot was made with: then, and now."""
    now = versions()
    then = snapshot.snapshot.versions
    return {
        name: (version, now.get(name, "none")) for name, version in then.items() if now.get(name) != version
    }
