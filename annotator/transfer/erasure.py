"""Erasing a participant who withdraws: the one change that destroys codings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from annotator.common.errors import UserError
from annotator.core import cache
from annotator.core.coders import Coder
from annotator.core.study import StorageError, Study
from annotator.transfer.importing.erasing import erase_from_items
from db import assignments, connection, demand, settings
from db import erasure as stored

Person = tuple[int, float]
"""A coder's id and time of creation, which find them in any copy and say nothing about them."""


@dataclass(frozen=True)
class Erased:
    """Kept for good, so that restoring an old copy brings nobody back."""

    KEY: ClassVar[str] = "erased"
    people: Sequence[Person] = ()
    cleared: int = 0  # Of the first so many, no byte is left in the file or its copies.


def copies(study: Study) -> list[Path]:
    """Every copy of the study that Intercoder itself keeps. An erasure reaches each one listed here."""
    return study.backup_folder.settled_paths()


def participants(study: Study) -> dict[int, str]:
    """The name of everyone who can be erased, by coder id; a worker's comes with their platform's id."""
    return stored.participants(study.db)


def erased(study: Study) -> Sequence[Person]:
    return study.load(Erased).people


def unfinished(study: Study) -> bool:
    record = study.load(Erased)
    return record.cleared < len(record.people)


def erase(study: Study, coder: Coder) -> None:
    """Remove a person and all that they entered, for good. Their items go out again."""
    if coder.owner:
        raise UserError("The study's owner cannot be erased; set their codings aside instead.")
    with study.write() as db:
        if (created := stored.created(db, coder.id)) is not None:
            record = study.load(Erased)
            study.save(Erased([*record.people, (coder.id, created)], record.cleared))
            _delete(study, coder.id)
    finish(study)


def _delete(study: Study, coder: int) -> None:
    """Their items go out again, unless this is a copy in an older format, whose queue is left as it is."""
    db = study.db
    erase_from_items(study, coder, stored.names(db, coder))
    if connection.stored_version(db) < connection.newest_version():
        stored.delete(db, coder)
        return
    theirs = assignments.items_of(db, coder)
    demand.adopt(db, coder, coded_too=True)
    stored.delete(db, coder)
    demand.refresh(db, theirs)


def finish(study: Study) -> None:
    """Clear what erased coders have left in the file, its copies and the cache. It can be run again."""
    study.stop_reading()
    people, failures = erased(study), []
    cache.forget(study)  # This also ends the jobs that are reading the study.
    for path in (study.path, *copies(study)):
        try:
            if path == study.path:
                connection.scrub(study.db)
            else:
                purge(path, people)
        except StorageError as error:
            if path.exists():  # Rotation may have deleted a backup meanwhile.
                failures.append(f"{path.name} could not be rewritten ({error})")
    cache.forget(study)  # Again, since the rewriting waits for pages that still read the old state.
    if failures:
        raise UserError(
            f"The erasure is not complete, because {failures[0]}; mend or delete that file, and finish the "
            "erasure on the Team page."
        )
    with study.write():
        study.save(Erased(erased(study), len(people)))


def purge(path: Path, people: Sequence[Person]) -> None:
    """Erase these people from a copy. One in an older format stays in it, and only loses their rows."""
    if not people:
        return
    with Study(path) as copy:
        with connection.transaction(db := copy.db):
            for coder, created in people:
                if stored.created(db, coder) == created:
                    _delete(copy, coder)
                    settings.write(db, "stamp", cache.fingerprint(settings.read(db, "stamp"), coder))
        connection.scrub(db)
        cache.forget(copy)
