"""A commit is never lost to a checkpoint, and a damaged file is noticed and named."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from annotator.common.errors import UserError
from annotator.core import study_file
from annotator.core.study import About, Study
from annotator.transfer.backups import taking
from db import connection
from db.log_lock import Busy, log_lock


def test_no_checkpoint_runs_while_another_connection_writes(study):
    study.save(About(title="Still in the log"))
    with closing(connection.connect(study.path)) as other:
        with study.write():
            written = study.path.stat().st_mtime_ns
            connection.checkpoint(other)
            assert study.path.stat().st_mtime_ns == written
        connection.checkpoint(other)
        assert connection.companions(study.path)[0].stat().st_size == 0


def test_no_connection_writes_during_a_checkpoint_or_a_commit(study):
    """SQLite's automatic checkpoint is part of a commit."""

    def locked_out(statement):
        with pytest.raises(Busy), connection.transaction(other):
            pass
        seen.append(statement)

    seen = []
    with closing(connection.connect(study.path)) as other:
        connection.wait_for_locks(other, 0)
        study.db.conn.set_trace_callback(
            lambda sql: locked_out(sql) if sql in ("VACUUM", "COMMIT") or "wal_checkpoint" in sql else None
        )
        study.save(About(title="Changed"))
        connection.checkpoint(study.db)
        connection.scrub(study.db)
    assert {"COMMIT", "PRAGMA wal_checkpoint(TRUNCATE)", "VACUUM"} == set(seen)


def test_a_writer_waits_for_the_log(study):
    with ThreadPoolExecutor(1) as pool:
        with log_lock(study.db.conn):
            saving = pool.submit(study.save, About(title="Later"))
            with pytest.raises(TimeoutError):
                saving.result(0.05)
        saving.result()
    assert study.title == "Later"


def test_an_old_sqlite_is_refused_at_the_start(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    study_file.check_sqlite.cache_clear()
    with pytest.raises(UserError, match="needs SQLite 3.35 or later .* has SQLite 3.31.1"):
        Study.create(tmp_path / "new.db")
    assert not list(tmp_path.iterdir())


def flip(study, near, offset, bit):
    """Flips one bit in every place where the file holds `near`."""
    content, spoilt = study.path.read_bytes(), bytearray(near)
    assert near in content
    spoilt[offset] ^= 1 << bit
    study.path.write_bytes(content.replace(near, spoilt))
    return content


def test_no_flipped_bit_in_the_codebook_passes_a_backups_check(study):
    good, chance = taking.take_and_rotate(study), random.Random(1)
    document = study.db.execute("SELECT document FROM codebooks").fetchone()[0].encode()
    study.close()
    for _ in range(30):
        whole = flip(study, document, chance.randrange(len(document)), chance.randrange(8))
        with study, pytest.raises(UserError, match="damaged"):
            taking.take_and_rotate(study)
        study.path.write_bytes(whole)
    assert [copy.path for copy in study.backup_folder.copies()] == [good]


@pytest.mark.parametrize(
    "near, offset, bit",
    [
        (b'"variables"', 2, 0),
        (b'{"instructions"', 0, 0),
        (b"Text 31: awful", 1, 7),
        (b'["a"]', 0, 0),
        (b'"seed"', 1, 0),
    ],
)
def test_a_damaged_file_is_named_as_such_and_can_be_restored(study, cli, tmp_path, near, offset, bit):
    backup = taking.take(study)
    study.close()
    flip(study, near, offset, bit)
    for command in (
        ["backup", study.path],
        ["export", study.path, "replication", "-o", tmp_path / "out.zip"],
    ):
        assert "damaged" in cli(*command, fails=True).stderr
    cli("restore", study.path, backup)
    cli("backup", study.path)
