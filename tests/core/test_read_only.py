"""A study in an archive can be read and copied, and stays as it is."""

import shutil
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from annotator.core.study import About, Study
from db import connection
from tests import format_1


@pytest.mark.parametrize("old", [False, True])
def test_a_read_only_study_is_read_and_copied_untouched(study, cli, tmp_path, old):
    study.close()
    (archive := tmp_path / "archive").mkdir()
    path = archive / "study.db"
    shutil.copy(format_1.unpack(tmp_path) if old else study.path, path)
    content = path.read_bytes()
    path.chmod(0o444)
    cli("export", path, "items", "-o", tmp_path / "items.csv")
    assert "read-only" in cli("invite", path, "Ann", "--role", "expert", fails=True).stderr
    cli("backup", path, "-o", tmp_path / "mine.db")
    cli("invite", tmp_path / "mine.db", "Ann", "--role", "expert")
    assert list(archive.iterdir()) == [path] and path.read_bytes() == content


def test_a_reader_without_the_right_to_write_sees_what_is_still_in_the_log(study):
    study.save(About(title="Newest"))
    study.path.chmod(0o444)
    assert Study.open(study.path).title == "Newest"


@pytest.mark.parametrize(
    "path, uri",
    [
        (PureWindowsPath(r"\\server\share\a b.db"), "file:////server/share/a%20b.db?mode=rw"),
        (PureWindowsPath(r"C:\ü#?.db"), "file:///C:/%C3%BC%23%3F.db?mode=rw"),
        (PurePosixPath("/home/100%.db"), "file:///home/100%25.db?mode=rw"),
    ],
)
def test_no_path_gives_sqlite_a_host(path, uri):
    assert connection.uri(path, "mode=rw") == uri
