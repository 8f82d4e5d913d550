"""Making, listing and rotating the copies of a study."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from annotator.common.errors import UserError
from annotator.core import cache, codebook, codings, items
from annotator.core.backup_folder import Backup
from annotator.core.study import Snapshot, StorageError, Study
from db import connection, integrity, restore

SPARE_BYTES = 50_000_000  # A backup never takes the room that answers need.
NEWEST = 6
# The first backup of each of the last 6 hours, 7 days and 8 weeks that have one stays too.
PERIODS = (("%Y %j %H", 6), ("%Y %j", 7), ("%G %V", 8))


@dataclass(frozen=True)
class BackupSummary:
    copy: Backup
    megabytes: float
    items: int | None = None  # None if the copy cannot be read
    codings: int | None = None  # of the first variable, counted as on the Overview page
    name: str = ""  # a snapshot's


def take(
    study: Study,
    kind: str = "by-hand",
    change: Callable[[connection.Database], None] | None = None,
    target: Path | None = None,
) -> Path:
    """A checked copy, consistent also while people code. It goes among the study's backups, or to `target`."""
    if target and target.exists():
        raise UserError(f"{target.name} exists already; choose another name.")

    def finish(copied: connection.Database) -> None:
        if fault := integrity.damage(copied):
            raise UserError(f"No copy was made, as the study is damaged ({fault}); restore a backup.")
        if change:
            change(copied)

    try:
        target = target or study.backup_folder.new_path(kind)
        if shutil.disk_usage(target.parent).free < restore.size(study.db) + SPARE_BYTES:
            raise UserError(
                "No copy was made, as the disk is nearly full; free some space or delete old copies."
            )
        connection.copy(study.db, target, finish)
    except OSError as error:
        folder = target.parent if target else study.backup_folder.folder
        raise UserError(f"No copy was made in {folder} ({error.strerror}); check that folder.") from error
    return target


def take_if_changed(study: Study) -> None:
    newest = next(iter(automatic(study)), None)
    if newest:
        with suppress(StorageError), Study(newest.path) as copy:
            if copy.revision == study.revision:
                return
    take_and_rotate(study)


def take_and_rotate(study: Study) -> Path:
    """An automatic backup. Old ones go only once the new one is whole."""
    taken = take(study, "automatic")
    copies = automatic(study)
    kept = worth_keeping([copy.taken for copy in copies])
    for copy in copies:
        if copy.taken not in kept and copy.path != taken:
            delete(copy)
    return taken


def for_download(study: Study) -> Path | bytes:
    """The study as it is now. A full disk is when that is wanted most, so then it goes through memory."""
    try:
        return take_and_rotate(study)
    except (UserError, StorageError):
        return study.db.conn.serialize()


def automatic(study: Study) -> list[Backup]:
    return [copy for copy in study.backup_folder.copies() if copy.kind == "automatic"]


def worth_keeping(times: Sequence[datetime]) -> set[datetime]:
    """Periods are counted back from the newest backup, so a study that rests loses none."""
    times = sorted(times, reverse=True)
    kept = set(times[:NEWEST])
    for period, count in PERIODS:
        kept.update(list({time.strftime(period): time for time in times}.values())[:count])
    return kept


def delete(copy: Backup) -> None:
    with suppress(StorageError), Study(copy.path) as opened:
        if cache.folder(opened).exists():
            cache.forget(opened)
    try:
        connection.remove(copy.path)
    except OSError as error:
        raise UserError(
            f"{copy.path.name} could not be deleted ({error.strerror}); try again later."
        ) from error


def _contents(path: Path) -> tuple[int, int, str]:
    """The counts and the name for `BackupSummary`. Counting a large copy takes seconds, so they are cached."""
    with Study.open(path) as copy:
        kept = cache.folder(copy) / f"contents-{cache.fingerprint(copy.revision)}"
        if (known := cache.read(kept)) is None:
            first = codebook.current(copy).asked[:1]
            counted = sum(len(codings.codings(copy, variable)) for variable in first)
            known = items.count(copy) - len(items.exclusions(copy)), counted, copy.load(Snapshot).name
            cache.write(kept, known)
    return known


def describe(copies: Sequence[Backup]) -> list[BackupSummary]:
    """Those that rotation removes meanwhile are left out."""
    found = []
    for copy in copies:
        try:
            stat = copy.path.stat()
        except FileNotFoundError:
            continue
        try:
            found.append(BackupSummary(copy, stat.st_size / 1e6, *_contents(copy.path)))
        except (UserError, StorageError):
            found.append(BackupSummary(copy, stat.st_size / 1e6))
    return found
