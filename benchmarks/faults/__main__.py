"""100 kills, a full disk, a damaged cache and commands that write, on real texts."""

import os
import random
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from annotator.core.study import Study
from benchmarks import first_release, large_study
from tests.support import kills, surroundings
from tests.support.harness import Server
from tests.support.team import Team

TEXTS = 20_000


@contextmanager
def small_disk(folder: Path) -> Iterator[bool]:
    """Whether a 100 MB file system could be mounted there, which takes root on Linux."""
    folder.mkdir()
    mounted = not subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100m", "intercoder", folder]).returncode
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", folder], check=True)


def upgrading(folder: Path, _: Path, chance: random.Random) -> None:
    old = first_release.build(folder / "old.db", TEXTS, coded=TEXTS // 2)
    print("20 kills in the upgrade from format 1:", dict(kills.kill_migrations(old, chance, 20)))


def killing(folder: Path, more: Path, chance: random.Random) -> None:
    study, server = Study.open(first_release.build(folder / "kills.db", TEXTS, coded=500)), Server(folder)
    server.environment["INTERCODER_BACKUP_MINUTES"] = "0.01"  # so that kills also land in backups
    with server, Team(server, study, size=8, pause=0.25) as team:
        study.close()  # No connection but the server's, so each start must recover from the log.
        for turn in range(30):
            kills.kill_child(server, kills.LEARNER if turn % 3 else kills.WRITER, team, chance, within=3)
            kills.kill_server(server, team, chance)
    assert team.audit() == []
    print(f"kills: 30 server, 20 learner, 10 writer; {len(team.acknowledged):,} answers, each stored once")
    print(f"backups left by rotation, all whole: {kills.check_backups(study)}")
    print("20 kills in an import:", dict(kills.kill_imports(study.path, more, team.acknowledged, chance, 20)))


def disturbing(folder: Path, more: Path, chance: random.Random) -> None:
    with (
        small_disk(folder / "disk") as mounted,
        large_study.build(folder / "disk" / "disk.db", TEXTS) as study,
        Server(study.path.parent) as server,
    ):
        with Team(server, study) as team:
            surroundings.lose_cache(team, chance)
            print(
                f"corrupt, then deleted cache: {len(team.acknowledged):,} answers, replies {dict(team.statuses)}"
            )
        with Team(server, study) as team:
            fullness = (
                surroundings.filled(study.path.parent) if mounted else surroundings.no_file_can_grow(server)
            )
            surroundings.full_disk(team, fullness)
            how = "a full tmpfs" if mounted else "a file-size limit"
            print(f"{how}: {len(team.acknowledged):,} answers, replies {dict(team.statuses)}")
        with Team(server, study) as team:
            commands = (
                ["import", more],
                ["invite", "Late", "--role", "expert"],
                ["backup", "-o", folder / "copy"],
            )
            added = surroundings.write_from_commands(team, *commands)
            print(
                f"commands added {added:,} items: {len(team.acknowledged):,} answers, replies {dict(team.statuses)}"
            )
        assert team.audit() == []


PARTS = {"upgrade": upgrading, "kills": killing, "surroundings": disturbing}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, chance = Path(name), random.Random(1)
        os.environ |= {"INTERCODER_CACHE": str(folder / "cache"), "INTERCODER_ENCODER": "none"}
        large_study.corpus(2 * TEXTS)[TEXTS:].to_csv(more := folder / "more.csv", index=False)
        for part in parts or PARTS:
            (folder / part).mkdir()
            PARTS[part](folder / part, more, chance)


main()
