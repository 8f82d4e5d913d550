"""Going back to a copy. What the study held until then is kept, so a restore can itself be undone."""

import json
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import backup_folder, cache
from annotator.core.study import StorageError, Study
from annotator.core.study_file import check_format
from annotator.transfer import erasure
from annotator.transfer.backups import taking
from db import codebook, connection, integrity, settings
from db import restore as stored

DAMAGED = ".damaged"


def choices(path: Path) -> pd.DataFrame:
    """Columns made, why, items, codings and file, newest first; also where the study is gone or damaged."""
    try:
        with Study.open(path) as study:
            copies = study.backup_folder.copies()
    except (UserError, StorageError):
        copies = backup_folder.left_by(path)
    if not copies:
        raise UserError(f"There is no backup of {path.name}; if you have one elsewhere, name its file too.")
    rows = [
        (
            f"{f.copy.taken.astimezone():%Y-%m-%d %H:%M:%S}",
            f.name or f.copy.kind,
            f.items,
            f.codings,
            str(f.copy.path),
        )
        for f in taking.describe(copies)
    ]
    table = pd.DataFrame(rows, columns=["made", "why", "items", "codings", "file"])
    return table.astype({"items": "Int64", "codings": "Int64"})


def restore(study: Study, source: Path) -> Path:
    """Put a copy's data in place of the study's, also while people code. Returns the copy of what it held.

    It is one transaction, so every acknowledged answer is either in that copy or comes after the restore.
    """
    study.check_writable()
    study.stop_reading()
    with _prepared(source, study.backup_folder.new_path("before-restore")) as prepared:
        with Study(prepared) as other:
            if other.uid != study.uid:
                raise UserError(f"{source.name} is a copy of another study; choose a backup of this one.")
        erasure.purge(prepared, erasure.erased(study))
        with stored.attached(study.db, prepared), study.write() as db:
            with Study(study.path) as committed:  # A connection that is writing cannot be copied.
                before = taking.take(committed, "before-restore")
            shown = codebook.newest(db)
            document = codebook.document(db, shown)
            stored.replace_rows(db)
            _renumber_codebook(db, shown, document)
    cache.forget(study)
    return before


@contextmanager
def uploaded(content: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "This file")).write_bytes(content)
        check_format(source)
        yield source


def _erase_again(prepared: Path, path: Path) -> None:
    """The study's own record of erasures is gone with its file, but its backups beside `path` have one."""
    with Study(prepared) as study:
        people = list(erasure.erased(study))
        for copy in backup_folder.BackupFolder(path, study.uid).settled_paths():
            with suppress(StorageError), Study(copy) as opened:
                people += [person for person in erasure.erased(opened) if person not in people]
        if people == list(erasure.erased(study)):
            return
        study.save(erasure.Erased(people, len(people)))
    erasure.purge(prepared, people)


def _renumber_codebook(db: connection.Database, shown: int, document: str | None) -> None:
    """Decks know a codebook by its number, so one that differs from theirs gets a number that none has seen."""
    newest = codebook.newest(db)
    restored = codebook.document(db, newest)
    if restored and restored != document and newest <= shown:
        codebook.put(
            db, shown + 1, json.dumps(json.loads(restored) | {"version": shown + 1}, ensure_ascii=False)
        )


def restore_file(path: Path, source: Path) -> Path | None:
    """As `restore`, also where the study is absent or damaged. Returns where its earlier content now is."""
    if path.exists() and source.exists() and path.samefile(source):
        raise UserError("The study and the backup are the same file; name another backup.")
    if is_sound(path):
        with Study.open(path) as study:
            return restore(study, source)
    if path.exists() and not connection.format_version(path) and not backup_folder.left_by(path):
        raise UserError(f"{path.name} is not an Intercoder study; check the file name.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}; create it first.")
    with _prepared(source, path) as prepared:
        _erase_again(prepared, path)
        aside = path.with_name(f"{path.name}.{secrets.token_hex(2)}{DAMAGED}") if path.exists() else None
        if aside:  # Its log goes with it, and may hold the last answers.
            for old, new in zip(
                (path, *connection.companions(path)), (aside, *connection.companions(aside)), strict=True
            ):
                if old.exists():
                    old.rename(new)
        connection.remove(path)
        prepared.rename(path)
    with Study.open(path) as study:
        cache.forget(study)
    return aside


def is_sound(path: Path) -> bool:
    if connection.format_version(path) is None:
        return False
    try:
        with closing(connection.connect(path)) as db:
            return not integrity.damage(db)
    except StorageError:
        return False


@contextmanager
def _prepared(source: Path, near: Path) -> Iterator[Path]:
    """A checked, writable working copy in today's format. The source stays as it is."""

    def update(db: connection.Database) -> None:
        if fault := integrity.damage(db):
            raise UserError(f"{source.name} is damaged ({fault}); choose another backup.")
        connection.migrate(db)
        stored.unfreeze(db)
        settings.write(db, "stamp", secrets.token_hex(8))

    if not source.is_file():
        raise UserError(f"There is no backup at {source}; check the file name.")
    check_format(source)
    prepared = connection.partial_path(near)
    try:
        try:
            with closing(connection.connect(source)) as db:
                connection.copy(db, prepared, update)
        except StorageError as error:
            raise UserError(
                f"{source.name} could not be copied ({error}); check it and the free space."
            ) from error
        yield prepared
    finally:
        connection.remove(prepared)
