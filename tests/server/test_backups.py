"""Backups, restoring and snapshots."""

import shutil
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest

from annotator.analysis import overview
from annotator.common.errors import UserError
from annotator.core import codebook, codebook_edits, coders, items
from annotator.core.study import About, Study, cached_per_revision
from annotator.server import listing
from annotator.server.workspace import Workspace
from annotator.transfer import erasure
from annotator.transfer.backups import restoring, snapshots, taking
from db import migrations
from tests import format_1
from tests.support import acting
from tests.support.clients import audit
from tests.support.harness import wait_until
from tests.support.kills import check_backups
from tests.support.team import Team


def code(study, name, count=2):
    coder, cards = acting.dealt(study, name)
    acting.post(study, coder, [acting.answer(study, card, tone="good") for card in cards[:count]])
    return coder, cards[count:]


def rows(study):
    return {
        table.name: [row for row in table.rows if row.get("seq") != 0]
        for table in study.db.tables
        if table.name not in ("settings", "checksums")
    }


def test_rotation_thins_out_with_age():
    start, kept = datetime(2030, 1, 1, tzinfo=UTC), set()
    for step in range(90 * 24 * 3):
        kept = taking.worth_keeping([*kept, now := start + timedelta(minutes=20 * step)])
        assert now in kept and len(kept) <= 27
    hours = sorted((now - time) / timedelta(hours=1) for time in kept)
    assert all(any(age <= each <= 3 * age for each in hours) for age in (0.3, 1, 3, 24, 72, 24 * 14, 24 * 45))


def test_only_changes_are_backed_up_and_only_automatic_backups_rotate(study):
    by_hand = taking.take(study)
    taking.take_if_changed(study)
    taking.take_if_changed(study)
    assert len(taking.automatic(study)) == 1
    for number in range(12):
        study.save(About(title=str(number)))
        taking.take_if_changed(study)
    assert 6 < len(taking.automatic(study)) < 10 and by_hand.exists()
    assert Study.open(taking.automatic(study)[0].path).title == "11"


def test_a_damaged_study_or_a_full_disk_costs_no_backup(study, monkeypatch):
    taking.take_if_changed(study)
    good = taking.automatic(study)
    with study.write() as db:
        db.execute("PRAGMA ignore_check_constraints=ON")
        db.execute("UPDATE rounds SET kind = 'broken'")
    with pytest.raises(UserError, match="damaged"):
        taking.take_if_changed(study)
    monkeypatch.setattr(taking, "SPARE_BYTES", 10**18)
    with pytest.raises(UserError, match="nearly full"):
        taking.take_if_changed(study)
    assert list(study.backup_folder.folder.iterdir()) == [good[0].path]
    assert taking.for_download(study).startswith(b"SQLite format 3")


def test_backups_follow_a_renamed_study_and_not_its_namesake(study, new_study):
    backup = taking.take(study)
    study.close()
    renamed = Study.open(study.path.rename(study.path.with_name("renamed.db")))
    assert [copy.path for copy in renamed.backup_folder.copies()] == [backup]
    assert new_study().backup_folder.copies() == [] and renamed.backup_folder.settled_paths() == [backup]


def test_a_backup_is_read_only_where_it_lies(study, cli):
    backup = taking.take(study)
    assert "read-only" in cli("invite", backup, "Bob", "--role", "lead", fails=True).stderr
    cli("invite", shutil.copy(backup, study.path.parent), "Bob", "--role", "lead")


def test_a_restore_brings_back_every_row_and_can_be_undone(study):
    code(study, "Ann")
    with study.write() as db:
        db.execute("UPDATE assignments SET state = 'released' WHERE state = 'leased'")
    then, backup, count = (
        rows(study),
        taking.take(study),
        cached_per_revision(lambda study: study.db["codings"].count),
    )
    code(study, "Ann")
    now = rows(study)
    assert count(study) == 4
    before = restoring.restore(study, backup)
    changed = {name for name, table in rows(study).items() if table != then[name]}
    assert changed <= {"assignments", "sqlite_sequence"} and count(study) == 2 and audit(study, {}) == []
    restoring.restore(study, before)
    assert rows(study) == now


def test_a_restore_turns_back_neither_access_nor_numbers(study):
    tokens = {name: coders.invite(study, name, "lead") for name in ("Revoked", "Demoted", "Renewed")}
    backup = taking.take(study)
    coders.revoke(study, coders.named(study, "Revoked"))
    coders.set_role(study, coders.named(study, "Demoted"), "crowd")
    tokens |= {
        "New link": coders.invite(study, "Renewed", "lead"),
        "Late": coders.invite(study, "Late", "expert"),
    }
    items.add_items(study, pd.DataFrame({"id": ["late"], "text": ["Late"]}), "late")
    codebook_edits.start(study, "second", "yes\nno")
    shown = codebook.current(study).version
    restoring.restore(study, backup)
    roles = {
        name: (coder := coders.with_token(study, token)) and coder.role for name, token in tokens.items()
    }
    assert roles == {
        "Revoked": None,
        "Demoted": "crowd",
        "Renewed": None,
        "New link": "lead",
        "Late": "expert",
    }
    assert [v.name for v in codebook.current(study).variables] == ["tone"] and codebook.current(
        study
    ).version > shown
    items.add_items(study, pd.DataFrame({"id": ["later"], "text": ["Later"]}), "later")
    assert items.corpus(study)[-2:].tolist() == [60, 62]


def test_automatic_backups_and_a_restore_while_people_code(shared_server, served):
    with Team(shared_server, served) as team:
        wait_until(lambda: len(taking.automatic(served)) > 1)
        backup = taking.take(served)
        team.gets_on(20)
        before = restoring.restore(served, backup)
        team.gets_on(20)
    assert not any(deck.refused for deck in team.decks), "Answers to cards in hand must still count."
    kept = Study.open(before)
    assert team.audit(), "The restore took nothing back."
    assert all(not audit(served, {k: a}) or not audit(kept, {k: a}) for k, a in team.acknowledged.items())
    assert audit(served, {}) == []
    served.close()
    served.path.unlink()
    wait_until(lambda: any(copy.kind == "rescued" for copy in served.backup_folder.copies()))
    assert check_backups(served) > 4


def test_an_erased_participant_is_in_no_copy_and_cannot_come_back(study, tmp_path, monkeypatch):
    coder, _ = code(study, "Wilhelmina")
    code(study, "Ann")
    taking.take_if_changed(study)
    snapshots.keep(study, "Submitted")
    downloaded = taking.take(study, target=tmp_path / "downloaded")
    steps = [*migrations.steps(), migrations.Step(99, "v99_00_next", lambda db: None)]
    monkeypatch.setattr(migrations, "steps", lambda: steps)
    study = Study.open(study.path)
    with study.reading():
        erasure.erase(study, coder)
    restoring.restore(study, downloaded)
    assert [each.name for each in coders.every(study)] == ["Ann"] and study.db["codings"].count == 2
    assert {copy.kind for copy in study.backup_folder.copies()} == {
        "automatic",
        "snapshot",
        "before-upgrade",
        "before-restore",
    }
    assert [
        path for path in tmp_path.rglob("*") if path.is_file() and b"Wilhelmina" in path.read_bytes()
    ] == [downloaded]


@pytest.mark.parametrize("fault", ["another study", "not an Intercoder study", "damaged|could not be copied"])
def test_a_wrong_file_is_refused_with_the_study_unchanged(study, new_study, fault):
    source = taking.take(new_study(name="other.db") if fault == "another study" else study)
    content = source.read_bytes()
    content = {"a": content, "n": b"id,text\n", "d": content[: len(content) // 2]}[fault[0]]
    before = study.revision, rows(study)
    with pytest.raises(UserError, match=fault), restoring.uploaded(content) as uploaded:
        restoring.restore(study, uploaded)
    assert (study.revision, rows(study)) == before and not list(study.backup_folder.folder.glob(".*"))


@pytest.mark.parametrize("fate", ["deleted", "overwritten", "torn"])
def test_the_commands_bring_back_a_lost_study(study, cli, fate):
    code(study, "Ann")
    backup, expected = cli("backup", study.path).stdout.strip(), rows(study)
    study.close()
    content = study.path.read_bytes()
    study.path.unlink()
    if fate != "deleted":
        study.path.write_bytes(content[:8192] + bytes(len(content) - 8192) if fate == "torn" else b"nonsense")
    assert backup in cli("restore", study.path, "--format", "csv").stdout
    cli("restore", study.path, backup)
    assert rows(Study.open(study.path)) == expected
    assert len(list(study.path.parent.glob("*.damaged"))) == (fate != "deleted")


def test_the_commands_overwrite_no_other_file(study, cli, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Mine")
    assert "exists already" in cli("backup", study.path, "-o", notes, fails=True).stderr
    assert "not an Intercoder study" in cli("restore", notes, taking.take(study), fails=True).stderr
    assert "No copy was made" in cli("backup", study.path, "-o", tmp_path / "no" / "x.db", fails=True).stderr
    assert notes.read_text() == "Mine"


def test_a_snapshot_gives_the_same_numbers_elsewhere_and_takes_no_change(sample, cli, tmp_path):
    def numbers(path):
        return [cli(command, path, "--format", "csv").stdout for command in ("reliability", "estimate")]

    token, then = coders.invite(sample, "Ann", "lead"), numbers(sample.path)
    kept = cli("backup", sample.path, "--snapshot", "First submission").stdout.strip()
    coders.set_aside(sample, next(coder for coder in coders.every(sample) if coder.role == "expert"))
    moved = shutil.copy(kept, tmp_path / "paper.db")
    assert numbers(moved) == then != numbers(sample.path)
    assert "read-only snapshot" in cli("invite", moved, "Bob", "--role", "lead", fails=True).stderr
    assert coders.with_token(Study.open(moved), token) is None and not snapshots.changed_software(
        Study.open(moved)
    )
    assert "already" in cli("backup", sample.path, "--snapshot", "First  submission", fails=True).stderr
    cli("restore", tmp_path / "sequel.db", moved)
    cli("invite", tmp_path / "sequel.db", "Bob", "--role", "lead")


def test_a_copy_counts_codings_as_the_overview_does(tmp_path):
    study = Study.open(format_1.unpack(tmp_path))
    taking.take(study)
    shown = overview.standing(study, codebook.variable(study))
    described = taking.describe(study.backup_folder.copies())
    assert [(each.copy.kind, each.items, each.codings) for each in described] == [
        (kind, shown.items, shown.codings) for kind in ("by-hand", "before-upgrade")
    ]


def test_a_copy_in_an_older_format_is_read_without_being_changed(tmp_path, cli):
    study = Study.open(format_1.unpack(tmp_path))
    (old,) = study.backup_folder.copies()
    content = old.path.read_bytes()
    assert cli("reliability", old.path).stdout == cli("reliability", study.path).stdout
    assert old.path.read_bytes() == content and study.backup_folder.copies() == [old]


@pytest.fixture
def workspace(tmp_path):
    yield (opened := Workspace(tmp_path))
    opened.close()


@pytest.mark.parametrize("fate", ["removed", "torn"])
def test_a_lost_study_comes_back_under_its_name_with_its_links(study, workspace, fate):
    token = coders.invite(study, "Ann", "expert")
    taking.take(study)
    study.close()
    if fate == "removed":
        workspace.remove(study.name)
    else:
        content = study.path.read_bytes()
        study.path.write_bytes(content[:4096] + bytes(len(content) - 4096))
    (lost,) = listing.lost(workspace)
    assert workspace.bring_in(lost.last_copy.path, lost.name) == "study.db"
    assert coders.with_token(workspace.study("study.db"), token).name == "Ann" and not listing.lost(workspace)
    with pytest.raises(UserError, match="here already"):
        workspace.bring_in(lost.last_copy.path, lost.name)


def test_a_download_takes_no_other_studys_place_and_brings_no_erased_coder_back(study, new_study, workspace):
    coder, _ = code(study, "Wilhelmina")
    content = taking.take(study).read_bytes()
    erasure.erase(study, coder)
    study.close()
    workspace.remove(study.name)
    new_study(5).close()
    with restoring.uploaded(content) as source:
        name = workspace.bring_in(source, "study.db")
    assert name == "study-2.db" and [items.count(workspace.study(each)) for each in ("study.db", name)] == [
        5,
        60,
    ]
    assert coders.every(workspace.study(name)) == []
