"""An answer that was acknowledged is on disk, once, whatever happens."""

import os
import random
import shutil
import socket
import subprocess

import pandas as pd
import psutil
import pytest

from annotator.core import items
from annotator.core.study import About, Study
from annotator.server.file_watch import FileWatch
from tests import format_1
from tests.support import acting, kills, surroundings
from tests.support.clients import Deck, Tab, audit, client
from tests.support.harness import CHECKOUT, INTERCODER, Server, wait_until
from tests.support.team import Team


@pytest.fixture
def more(tmp_path):
    table = pd.DataFrame({"id": range(20_000), "text": "One more text"})
    table.to_csv(tmp_path / "more.csv", index=False)
    return tmp_path / "more.csv"


@pytest.fixture
def answered(study):
    """The study's one acknowledged answer, as `audit` takes it."""
    coder, cards = acting.dealt(study, "Ann")
    acting.post(study, coder, [answer := acting.answer(study, cards[0], tone="good")])
    return {answer.key: (coder.id, answer.item, str(*answer.values[1]))}


def test_the_audit_notices_a_lost_or_changed_answer(study, answered):
    ((key, answer),) = answered.items()
    assert audit(study, answered) == []
    assert audit(study, {"never sent": answer}) and audit(study, {key: (*answer[:2], "99")})


def test_kills_of_learner_and_server_then_a_stop_that_leaves_one_whole_file(new_study, tmp_path):
    study, chance = new_study(5000), random.Random(1)
    with Server(tmp_path) as server:
        with Team(server, study) as team:
            study.close()
            kills.kill_child(server, kills.LEARNER, team, chance, within=0.5)
            kills.kill_server(server, team, chance)
        with Tab(server.url, client(server.owner_link()), study=study.name) as tab:
            assert "exception" not in tab.open("team").kinds
        left = kills.children(server)
    assert left and not any(map(kills.alive, left))
    assert [path.name for path in tmp_path.glob("study.db*")] == ["study.db"]
    assert team.audit() == []
    assert study.db["codings"].count == len(team.acknowledged)


def test_a_kill_in_an_import(study, answered, more):
    assert kills.kill_imports(study.path, more, answered, random.Random(1), 1).total() == 1


def test_a_kill_in_a_migration(tmp_path):
    assert kills.kill_migrations(format_1.unpack(tmp_path), random.Random(0), 2).total() == 2


def test_a_command_that_is_terminated_leaves_no_partial_file(tmp_path, more):
    command = [*INTERCODER, "import", tmp_path / "new.db", more]
    with subprocess.Popen(command, cwd=CHECKOUT, stderr=subprocess.PIPE) as child:
        wait_until(lambda: list(tmp_path.glob(".*.partial-wal")) or child.poll() is not None)
        child.terminate()
        assert b"Traceback" not in child.stderr.read()
    assert {path.name for path in tmp_path.iterdir()} <= {"more.csv", "new.db"}


@pytest.mark.skipif(not psutil.LINUX, reason="Needs ulimit -v.")
def test_a_report_under_a_limit_on_virtual_memory_is_refused_in_a_sentence(study, answered, tmp_path):
    command = [*INTERCODER, "report", study.path, "-o", tmp_path / "report.html"]
    limited = ["sh", "-c", 'ulimit -v 16000000; exec "$@"', "sh", *command]
    done = subprocess.run(limited, cwd=CHECKOUT, capture_output=True, text=True)
    assert (
        done.returncode == 1 and "ulimit -v unlimited" in done.stderr and "trace" not in done.stderr.lower()
    )


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="Needs a limit on another process's files.")
def test_a_full_disk(shared_server, served):
    with Team(shared_server, served) as team:
        surroundings.full_disk(team, surroundings.no_file_can_grow(shared_server))
    assert team.audit() == []


def test_a_lost_cache_and_commands_that_write(shared_server, served, more):
    with Team(shared_server, served, size=2, pause=0.2) as team:
        surroundings.lose_cache(team, random.Random(1))
        assert surroundings.write_from_commands(team, ["import", more]) == 20_000


def test_decks_hear_of_a_long_change_and_go_on_after_it(shared_server, served):
    with Team(shared_server, served) as team:
        team.gets_on()
        with served.write():
            wait_until(lambda: team.statuses[503])
        team.gets_on()
    assert team.audit() == []


def test_a_deleted_study_takes_no_more_answers_and_is_rescued(shared_server, served, cli):
    shelf = served.backup_folder
    with Team(shared_server, served) as team:
        team.gets_on()
        served.close()
        served.path.unlink()
        wait_until(lambda: team.statuses[403] and any(copy.kind == "rescued" for copy in shelf.copies()))
        cli("restore", served.path, next(copy.path for copy in shelf.copies() if copy.kind == "rescued"))
        team.gets_on()
    assert team.audit() == []


@pytest.mark.parametrize("put", [shutil.copyfile, shutil.move])
def test_a_file_put_in_a_served_studys_place_is_the_one_that_is_served(shared_server, served, tmp_path, put):
    http = client(shared_server.invite(served, "Ann", "expert"))
    url, coder = f"{shared_server.url}/api/{served.name}/code", int(http.landed["coder"])
    served.copy(tmp_path / "other.db")
    with Study.open(tmp_path / "other.db") as other:
        items.add_items(other, pd.DataFrame({"id": map(str, range(5000)), "text": "More"}), "more")
        other.save(About(title="Replaced"))
    assert Deck(coder, random.Random(0)).post(http, url) == 200
    served.close()
    wait_until(lambda: not served.path.with_name(served.name + "-wal").stat().st_size)
    # A request waits for the checkpoint to end.
    assert http.get(f"{shared_server.url}/join/{served.name}/wrong").status_code == 403
    put(tmp_path / "other.db", served.path)
    deck = Deck(coder, random.Random(0))
    wait_until(lambda: deck.post(http, url) == 200 and deck.answer() and len(deck.acknowledged) > 3)
    with Study.open(served.path) as now:
        assert (now.title, items.count(now), audit(now, deck.acknowledged)) == ("Replaced", 7000, [])


def test_a_file_written_over_right_after_its_checkpoint_is_noticed(study, tmp_path):
    study.copy(tmp_path / "other.db")
    watch = FileWatch(study.path)
    for title in "ab":
        study.save(About(title=title))
        watch.checkpoint(study.db)
    assert not watch.overwritten
    shutil.copyfile(tmp_path / "other.db", study.path)
    os.utime(study.path, (0, 0))  # A clock that ticks slowly could give both files one time.
    assert watch.gone()


def test_a_damaged_study_shuts_nobody_out_of_the_others(shared_server, served, new_study):
    with new_study(name="damaged.db", folder=shared_server.folder) as damaged:
        pass
    content = damaged.path.read_bytes()
    damaged.path.write_bytes(content[:4096] + bytes(len(content) - 4096))
    with Tab(shared_server.url, client(shared_server.invite(served, "Ann", "expert"))) as tab:
        assert "bidi_component" in tab.open().kinds
    with Tab(shared_server.url, client(shared_server.owner_link())) as tab:
        assert tab.open().holds("file is damaged")


def test_a_port_in_use_is_one_sentence(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = cli("serve", tmp_path, "--port", port, "--no-browser", fails=True).stderr
    assert said.startswith(f"Error: Port {port} is in use;") and said.endswith("--port.\n")
