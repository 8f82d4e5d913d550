import shutil
import sqlite3
from contextlib import closing

import pytest

from annotator.common.errors import UserError
from annotator.core import items
from annotator.core.study import About, Study


def sql(path, statement):
    with closing(sqlite3.connect(path)) as conn, conn:
        return conn.execute(statement).fetchall()


def test_a_study_is_one_durable_file(study):
    pragmas = ("journal_mode", "foreign_keys", "synchronous")
    assert [study.db.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas] == ["wal", 1, 2]
    study.close()
    assert [path.name for path in study.path.parent.iterdir()] == ["study.db"]
    assert items.count(Study.open(shutil.copy(study.path, study.path.with_name("moved ü #?.sqlite")))) == 60


@pytest.mark.parametrize("kind", ["text", "empty", "other database", "newer"])
def test_other_files_are_refused_untouched(kind, study):
    study.close()
    path = study.path
    if kind == "newer":
        sql(path, "PRAGMA user_version=99")
    else:
        path.write_bytes(b"id,text\n1,hello\n" * 50 if kind == "text" else b"")
    if kind == "other database":
        sql(path, "CREATE TABLE items (id)")
    before = path.read_bytes(), path.stat().st_mtime_ns
    with pytest.raises(UserError, match="newer Intercoder" if kind == "newer" else "not an Intercoder study"):
        Study.open(path)
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_start_leaves_no_file(tmp_path):
    with pytest.raises(UserError), Study.changing(tmp_path / "new.db"):
        raise UserError("No.")
    assert not list(tmp_path.iterdir())


def test_a_failed_change_is_rolled_back(study):
    with pytest.raises(UserError), study.write():
        study.save(About(title="Changed"))
        raise UserError("No.")
    assert study.title == "study"
