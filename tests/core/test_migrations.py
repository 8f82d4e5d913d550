import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from annotator.core.study import Study
from db import connection, migrations
from tests import format_1


def sql(path, statement):
    with closing(sqlite3.connect(path)) as conn, conn:
        return conn.execute(statement).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as conn:
        return list(conn.iterdump()), conn.execute("PRAGMA user_version").fetchone()


@pytest.fixture
def old(tmp_path):
    return format_1.unpack(tmp_path)


def test_an_upgraded_study_is_sound_and_has_the_tables_of_a_new_one(old, study):
    before = dump(old)
    with Study.open(old) as upgraded:
        (kept,) = upgraded.backup_folder.copies()
    assert kept.kind == "before-upgrade" and dump(kept.path) == before
    assert sql(old, "PRAGMA user_version") == [(connection.newest_version(),)]
    assert sql(old, "PRAGMA integrity_check") == [("ok",)] and not sql(old, "PRAGMA foreign_key_check")
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert sql(old, schema) == sql(study.path, schema)
    counters = "SELECT * FROM sqlite_sequence"
    now = dict(sql(old, counters))
    assert all(now[table] >= last for table, last in sql(kept.path, counters))


@pytest.mark.parametrize("export", ["items", "codings", "labels", "history"])
def test_a_format_1_study_exports_the_rows_that_it_did(export, old, cli, tmp_path):
    cli("export", old, export, "-o", tmp_path / "now.csv")
    then, now = (
        pd.read_csv(path, dtype=str, keep_default_na=False)
        for path in (tmp_path / "exports" / f"{export}.csv", tmp_path / "now.csv")
    )
    pd.testing.assert_frame_equal(now[then.columns], then)


def test_a_failed_migration_changes_nothing(old, monkeypatch):
    before = dump(old)
    failing = migrations.Step(99, "v99_00_failing", lambda db: db.execute("SELECT nonsense"))
    steps = [*migrations.steps(), failing]
    monkeypatch.setattr(migrations, "steps", lambda: steps)
    with pytest.raises(sqlite3.OperationalError):
        Study.open(old)
    assert dump(old) == before
