"""kill -9 at random moments."""

import itertools
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from annotator.core import cache, items
from annotator.core.study import StorageError, Study
from db import connection, integrity
from tests.support.clients import audit
from tests.support.harness import CHECKOUT, INTERCODER, Server, wait_until
from tests.support.team import Team

LEARNER, WRITER = "annotator.runtime.learner_process", "annotator.runtime.writer"

# It prints a line before the backup, before the migration, and at the end.
UPGRADE = """
import sys
from annotator.core.study import Study
from db import connection
migrate = connection.migrate
connection.migrate = lambda db: (print(flush=True), migrate(db))
connection.newest_version()
print(flush=True)
Study.open(sys.argv[1]).close()
print(flush=True)
"""


def alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def children(server: Server, module: str = "") -> list[psutil.Process]:
    """All that are alive, or those that run a function of this module."""
    found = []
    for child in psutil.Process(server.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if alive(child) and module in " ".join(child.cmdline()):
                found.append(child)
    return found


def kill_server(server: Server, team: Team, chance: random.Random) -> None:
    wait_until(lambda: children(server))
    time.sleep(chance.uniform(0, 1))
    left = children(server)
    server.kill()
    wait_until(lambda: not any(map(alive, left)))
    assert team.audit() == []
    server.start()
    team.gets_on()


def kill_child(server: Server, module: str, team: Team, chance: random.Random, within: float) -> None:
    """It is started again. Coders notice nothing, except that a post to a dying writer is sent again."""
    wait_until(lambda: children(server, module))
    time.sleep(chance.uniform(0, within))
    failures, child = team.failures, children(server, module)[0]
    child.kill()
    team.gets_on()
    wait_until(lambda: set(children(server, module)) - {child})
    assert team.failures == failures or module == WRITER, "Coders noticed."
    assert team.audit() == []


def check_backups(study: Study) -> int:
    copies = study.backup_folder.copies()
    for copy in copies:
        with Study(copy.path) as opened:
            assert audit(opened, {}) == []
    return len(copies)


def _is_locked(study: Study) -> bool:
    try:
        with connection.transaction(study.db):
            return False
    except StorageError:
        return True


def kill_imports(
    path: Path, file: Path, acknowledged: dict, chance: random.Random, count: int
) -> Counter[str]:
    """Each on a fresh copy, between taking the write lock and the end. The first is left to finish, and timed."""
    outcomes: Counter[str] = Counter()
    seconds = whole = None
    while outcomes.total() < count:
        with Study.open(_copy(path)) as study:
            before = items.count(study)
            connection.wait_for_locks(study.db, 0)
            child = subprocess.Popen(
                [*INTERCODER, "import", study.path, file], cwd=CHECKOUT, stdout=subprocess.DEVNULL
            )
            wait_until(lambda: _is_locked(study) or child.poll() is not None)  # noqa: B023
            locked = time.monotonic()
            if seconds is None:
                wait_until(lambda: not _is_locked(study))
                seconds = time.monotonic() - locked
                assert child.wait() == 0
                whole = items.count(study)
                assert whole > before
                continue
        time.sleep(chance.uniform(0, seconds))
        child.kill()
        if child.wait():
            with Study.open(study.path) as study:
                assert audit(study, acknowledged) == []
                outcomes[{before: "rolled back", whole: "whole"}[items.count(study)]] += 1
    return outcomes


def kill_migrations(path: Path, chance: random.Random, count: int) -> Counter[str]:
    """Each on a fresh copy of a format 1 study: one in four during its backup, and the rest in the migration.

    The first is left to finish, and timed. After a kill the file holds exactly the rows of before or of that one.
    """
    outcomes: Counter[str] = Counter()
    before, whole, seconds = _rows(path), None, []
    while outcomes.total() < count:
        command = [sys.executable, "-c", UPGRADE, copied := _copy(path)]
        with subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, bufsize=0) as child:
            if whole is None:
                times = [child.stdout.readline() and time.monotonic() for _ in range(3)]
                seconds = [end - start for start, end in itertools.pairwise(times)]
                assert child.wait() == 0 and (whole := _rows(copied)) != before
                continue
            stage = int(outcomes.total() % 4 != 3)
            for _ in range(stage + 1):
                child.stdout.readline()
            time.sleep(chance.uniform(0, seconds[stage]))
            child.kill()
            lines = stage + 1 + child.stdout.read().count(b"\n")
        assert (found := _rows(copied)) in (before, whole)
        with Study(copied) as study:
            backups = [_rows(copy.path) for copy in study.backup_folder.copies()]
        assert backups == [before] or (not backups and found == before)
        with Study.open(copied) as study:
            assert audit(study, {}) == [] and _rows(copied) == whole
        if lines < 3:
            outcomes["whole" if found == whole else "rolled back" if lines == 2 else "during its backup"] += 1
    return outcomes


def _rows(path: Path) -> str:
    """A fingerprint of the schema and every row."""
    with Study(path) as study:
        assert not integrity.damage(study.db)
        tables = ["sqlite_master", *study.db.table_names()]
        return cache.fingerprint(
            *(study.db.execute(f'SELECT * FROM "{table}"').fetchall() for table in tables)
        )


def _copy(path: Path) -> Path:
    folder = path.parent / "trial"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with Study(path) as study:
        study.copy(folder / path.name)
    return folder / path.name
