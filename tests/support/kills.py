"""kill -9 at random moments."""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from annotator.core import items
from annotator.core.study import StorageError, Study
from db import connection
from tests.support.clients import audit
from tests.support.harness import CHECKOUT, INTERCODER, Server, wait_until
from tests.support.team import Team

LEARNER, WRITER = "annotator.runtime.learner_process", "annotator.runtime.writer"

# This stands in for the next, and rewrites every item and coding.
UPGRADE = """
import sys
from annotator.core.study import Study
from db import migrations
migrations.steps().append(migrations.Step(99, 'v99', lambda db: db.executescript('''
    ALTER TABLE items ADD COLUMN size INTEGER; UPDATE items SET size = length(text);
    CREATE INDEX items_by_text ON items (text); UPDATE codings SET note = 'upgraded';''')))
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


def kill_migrations(path: Path, acknowledged: dict, chance: random.Random, count: int) -> Counter[str]:
    """The same, from the backup before a migration to its end."""
    outcomes: Counter[str] = Counter()
    seconds = None
    while outcomes.total() < count:
        command = [sys.executable, "-c", UPGRADE, copied := _copy(path)]
        with subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, bufsize=0) as child:
            child.stdout.readline()
            started = time.monotonic()
            if timing := seconds is None:
                child.stdout.readline()
                seconds = time.monotonic() - started
            else:
                time.sleep(chance.uniform(0, seconds))
                child.kill()
            late = bool(child.stdout.read())
        with Study(copied) as study:
            assert audit(study, acknowledged) == []
            upgraded = connection.stored_version(study.db) > connection.newest_version()
            assert ("size" in study.db["items"].columns_dict) == upgraded
            assert (
                study.db["codings"].count_where("note = 'upgraded'") == upgraded * study.db["codings"].count
            )
            for copy in (copies := study.backup_folder.copies()):
                with Study.open(copy.path) as backup:
                    assert audit(backup, acknowledged) == []
            assert copies or not upgraded
        assert upgraded or not timing
        if not timing and not late:
            outcomes["whole" if upgraded else "rolled back" if copies else "during its backup"] += 1
    return outcomes


def _copy(path: Path) -> Path:
    folder = path.parent / "trial"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with Study.open(path) as study:
        study.copy(folder / path.name)
    return folder / path.name
