"""A full disk, a damaged cache, and commands that write meanwhile."""

import random
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import psutil

from annotator.core import cache, items
from annotator.model.training.ranking import Ranking
from tests.support.harness import CHECKOUT, INTERCODER, Server, wait_until
from tests.support.kills import children
from tests.support.team import Team


@contextmanager
def no_file_can_grow(server: Server) -> Iterator[None]:
    """Linux only. The limit leaves room for the server's own log."""
    soft, hard = psutil.Process().rlimit(psutil.RLIMIT_FSIZE)

    def limit(size: int) -> None:
        for process in (psutil.Process(server.process.pid), *children(server)):
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, hard))

    limit(20_000)
    try:
        yield
    finally:
        limit(soft)


@contextmanager
def filled(folder: Path) -> Iterator[None]:
    """Only for a small file system of its own."""
    ballast = folder / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    try:
        yield
    finally:
        ballast.unlink()


def full_disk(team: Team, fullness: AbstractContextManager[None]) -> None:
    """Decks are told, keep their answers, and go on by themselves once there is room."""
    team.gets_on()
    with fullness:
        wait_until(lambda: team.statuses[503] > 10)
        assert any(deck.outbox for deck in team.decks)
    team.gets_on(10)
    assert team.audit() == []
    assert set(team.statuses) == {200, 503}


def lose_cache(team: Team, chance: random.Random) -> None:
    """Overwritten with noise, then deleted. Coding goes on, and the model's ranking comes back."""
    study = team.study

    def ranked() -> bool:
        return next(Ranking(study).items(), None) is not None

    wait_until(ranked)
    for path in cache.folder(study).rglob("*"):
        with suppress(OSError):
            path.write_bytes(chance.randbytes(chance.randrange(200)))
    team.gets_on()
    wait_until(ranked)
    cache.forget(study)
    team.gets_on()
    wait_until(ranked)
    assert team.audit() == []
    assert set(team.statuses) == {200}


def write_from_commands(team: Team, *commands: list[object]) -> int:
    """Run all at once. Returns how many items they added."""
    before = items.count(team.study)
    options = {"cwd": CHECKOUT, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    running = [
        subprocess.Popen([*INTERCODER, name, team.study.path, *map(str, rest)], **options)
        for name, *rest in commands
    ]
    for child in running:
        said = child.communicate()[1]
        assert child.returncode == 0, said
    team.gets_on()
    assert team.audit() == []
    return items.count(team.study) - before
