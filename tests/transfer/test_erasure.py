"""An erased participant leaves no byte behind, and everyone else's data stays."""

import sqlite3
from contextlib import closing

import pytest

from annotator.coding.crowd import payment
from annotator.common.errors import UserError
from annotator.core import cache, coders, codings, plan
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from annotator.transfer import erasure
from annotator.transfer.backups import taking
from tests.support.acting import answer
from tests.support.crowd import Hired, job_of, with_questions


@pytest.fixture
def study(new_study):
    return with_questions(new_study(120))


def take_part(study, job, name):
    hired = Hired(study, job, f"{name}-id").go_on().go_on({"Town?": f"{name}-town"}).qualify().go_on()
    for number in range(8):
        hired.now += 10
        hired.post(
            answer(study, hired.post().cards[0], note=f"{name}-note " * (1 + 70 * number), tone="good")
        )
    return hired


def on_disk(study):
    return b"".join(path.read_bytes() for path in study.path.parent.rglob("*") if path.is_file())


def test_erasure_reaches_the_file_its_log_its_copies_and_the_cache(study):
    job = job_of(study, background="Town?", threshold=0)
    plan.set_plan(study, CodingPlan(random_crowd=2, sample_cap=12))
    leaver, stayer = take_part(study, job, "leaver"), take_part(study, job, "stayer")
    backup = taking.take(study)
    cache.write(cache.folder(study) / "worklist", "leaver-note")
    history, code, free = codings.history(study), leaver.worker.code, plan.waiting(study)[1]
    others = history[history["coder_id"] != leaver.id].reset_index(drop=True)

    with closing(
        sqlite3.connect(study.path)
    ) as server:  # An open connection keeps the log from being deleted.
        server.execute("SELECT count(*) FROM items").fetchall()
        erasure.erase(study, leaver.coder)
        assert not erasure.unfinished(study)
        left = on_disk(study)

    assert b"leaver" not in left
    assert code.encode() not in left
    assert all(f"stayer-{part}".encode() in left for part in ("id", "town", "note"))
    assert not cache.folder(study).exists()
    assert plan.waiting(study)[1] > free
    for kept in (study, Study.open(backup)):
        assert codings.history(kept).equals(others)
        assert payment.sheet(kept, job, 0).index.tolist() == [stayer.id]


def test_an_erasure_that_cannot_reach_a_copy_says_so_and_can_be_finished(study):
    ada = Hired(study, job_of(study), "leaver-id")
    backup = taking.take(study)
    whole = backup.read_bytes()
    backup.write_bytes(b"damaged" + whole)
    with pytest.raises(UserError, match=f"not complete.*{backup.name}"):
        erasure.erase(study, ada.coder)
    assert erasure.unfinished(study)
    backup.write_bytes(whole)
    erasure.finish(study)
    assert not erasure.unfinished(study)
    assert b"leaver" not in on_disk(study)


def test_the_owner_cannot_be_erased(study):
    with pytest.raises(UserError, match="owner"):
        erasure.erase(study, coders.owner(study))


def test_erasure_reaches_a_file_of_codings_that_was_also_imported_as_items(tmp_path, cli):
    rows = [f"t{n},Text {n},{['leaver7', 'stayer8'][n % 2]},{['sour', 'sweet'][n % 2]}" for n in range(12)]
    file, path = tmp_path / "coded.csv", tmp_path / "kept" / "s.db"
    file.write_text("\n".join(["id,text,coder,label", *rows]))
    path.parent.mkdir()
    cli("import", path, file)
    cli("import-codings", path, file)
    with Study.open(path) as study:
        backup = taking.take(study)
        erasure.erase(study, coders.named(study, "leaver7"))
    assert b"leaver7" not in on_disk(study)
    for kept in (path, backup):
        cli("export", kept, "items", "--output", tmp_path / "items.csv")
        exported = (tmp_path / "items.csv").read_text()
        assert (exported.count("sour"), exported.count("stayer8"), exported.count("sweet")) == (0, 6, 6)
