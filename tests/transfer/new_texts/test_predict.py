import os
import signal
import subprocess
import sys

import pandas as pd
import psutil
import pytest

from annotator.common.errors import UserError
from annotator.core import cache, codebook, coders, items, labels, sample
from annotator.core.codebook import Category, Codebook, Variable
from annotator.model import validation
from annotator.model.training import pool, predictions, training, training_corpus
from annotator.transfer.new_texts import files, uploads
from tests.support.acting import dealt, imported
from tests.support.harness import CHECKOUT, INTERCODER, free_port, wait_until

TONES = ["good", "bad", "mixed"]
WORDS = ["splendid", "awful", "fine but broken"]


@pytest.fixture
def taught(study):
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(45)])
    return study


@pytest.fixture
def new_file(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PIECE", 10)
    rows = {"id": [f"{n:03}" for n in range(300)], "text": [f"So {WORDS[n % 3]}, {n}" for n in range(300)]}
    pd.DataFrame(rows).assign(label="theirs").to_csv(tmp_path / "new.csv", index=False)
    return tmp_path / "new.csv"


@pytest.mark.skipif(sys.platform == "win32", reason="It signals a process group, as a terminal does.")
def test_ctrl_c_while_the_processes_start_prints_no_traceback(taught, tmp_path):
    pd.DataFrame({"text": [f"So awful, {n}" for n in range(30_000)]}).to_csv(
        tmp_path / "new.csv", index=False
    )
    command = [
        *INTERCODER,
        "predict",
        taught.path,
        tmp_path / "new.csv",
        "-o",
        tmp_path / "out.csv",
        "--cores",
        "2",
    ]
    run = psutil.Popen(
        command,
        cwd=CHECKOUT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(
        lambda: any(
            "--multiprocessing-fork" in child.cmdline() and child.memory_info().rss > 3e7
            for child in run.children()
        )
    )
    os.killpg(run.pid, signal.SIGINT)
    assert "Traceback" not in run.communicate()[1] and run.returncode
    assert not (tmp_path / "out.csv").exists()


def test_predictions_are_the_same_on_one_core_and_on_two(taught, new_file, cli, tmp_path):
    before = taught.revision
    for cores in (1, 2):
        cli("predict", taught.path, new_file, "-o", tmp_path / f"{cores}.csv", "--cores", cores)
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()
    found = pd.read_csv(tmp_path / "1.csv", dtype={"id": str})
    assert found["id"].tolist() == [f"{n:03}" for n in range(300)]
    assert found["label"].tolist() == TONES * 100
    assert set(found["source"]) == {"model"} and set(found.iloc[:, -1]) == {"theirs"}
    assert taught.revision == before


def test_a_text_that_the_model_learned_from_is_scored_out_of_fold(taught, cli, tmp_path):
    cli("export", taught.path, "items", "-o", tmp_path / "same.csv")
    cli("predict", taught.path, tmp_path / "same.csv", "-o", tmp_path / "out.parquet")
    own = predictions.predictions(taught, codebook.variable(taught)).probabilities
    assert pd.read_parquet(tmp_path / "out.parquet")["p_good"].tolist() == pytest.approx(
        own["good"].tolist(), abs=1e-5
    )


def test_predictions_come_back_as_a_models_and_make_no_labels(taught, new_file, cli, tmp_path):
    # The columns of a labels export, copied to the output, must not make it pass for one.
    cli("export", taught.path, "labels", "-o", tmp_path / "labels.csv")
    for source in (new_file, tmp_path / "labels.csv"):
        cli("predict", taught.path, source, "-o", tmp_path / "out.csv", "--cores", 1)
        cli("import-codings", taught.path, tmp_path / "out.csv")
        assert [coder.role for coder in coders.every(taught)] == ["expert", "model"]
        assert len(labels.settled(taught, codebook.variable(taught))) == 45


def test_rows_alike_get_the_ids_that_an_import_gives(taught, cli, tmp_path):
    (tmp_path / "in.csv").write_text("text\nSo fine\nSo awful\nSo fine\n")
    cli("predict", taught.path, tmp_path / "in.csv", "-o", tmp_path / "out.csv")
    cli("import", taught.path, tmp_path / "in.csv")
    assert pd.read_csv(tmp_path / "out.csv")["id"].tolist() == items.table(taught)["id"].tolist()[60:]


def test_a_run_resumes_only_with_the_same_labels(taught, new_file, cli, tmp_path):
    command = ("predict", taught.path, new_file, "-o", tmp_path / "parts", "--cores", 1)
    cli(*command)
    whole = pd.read_parquet(tmp_path / "parts")
    for lost in sorted((tmp_path / "parts").glob("part-*"))[25:]:
        lost.unlink()
    assert "300 texts, 250 of them in an earlier run" in cli(*command).stdout
    assert pd.read_parquet(tmp_path / "parts").equals(whole)
    imported(taught, [("i50", "Ann", "expert", "good")])
    assert "other labels or settings" in cli(*command, fails=True).stderr


def test_mistakes_get_a_sentence(study, new_file, cli, tmp_path):
    assert (
        "code some items" in cli("predict", study.path, new_file, "-o", tmp_path / "a.csv", fails=True).stderr
    )
    assert "one of the files" in cli("predict", study.path, new_file, "-o", new_file, fails=True).stderr
    assert not (tmp_path / "a.csv").exists()


def test_a_cluster_that_loses_a_worker_gives_the_local_result(taught, new_file, cli, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    port, quietly = free_port(), {"cwd": CHECKOUT, "stderr": subprocess.DEVNULL}
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    cluster = [subprocess.Popen([*dask, "scheduler", "--port", str(port), *loopback], **quietly)]
    cluster += [
        subprocess.Popen([*dask, "worker", address, "--nthreads=1", "--no-nanny", *loopback], **quietly)
        for _ in "ab"
    ]
    write = files.Parts.write

    def write_after_a_loss(*arguments):
        cluster[1].kill()
        cluster[1].wait()
        write(*arguments)

    monkeypatch.setattr(files.Parts, "write", write_after_a_loss)
    try:
        from distributed import Client

        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        cli("predict", taught.path, new_file, "-o", tmp_path / "parts", "--scheduler", address)
        assert [process.poll() is None for process in cluster] == [True, False, True]
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    cli("predict", taught.path, new_file, "-o", tmp_path / "local.parquet", "--cores", 1)
    assert pd.read_parquet(tmp_path / "parts").equals(pd.read_parquet(tmp_path / "local.parquet"))


def test_validation_finds_that_words_have_changed_their_meaning(taught):
    sample.declare(taught, range(1, 46))
    later = pd.DataFrame(
        {"id": [f"n{n}" for n in range(90)], "text": [f"Lately {WORDS[n % 3]} {n}" for n in range(90)]}
    )
    items.add_items(taught, later, "later")
    (batch,), variable = validation.later_imports(taught), codebook.variable(taught)
    sample.draw(taught, 60, batch)
    drawn = items.table(taught, sample.members(taught)[45:])["id"].tolist()
    imported(taught, [(id, "Ann", "expert", TONES[(int(id[1:]) + 1) % 3]) for id in drawn[:54]])
    found = validation.validate(taught, variable, batch)
    assert found.table["items"].tolist() == [45, 54, 54]
    earlier, new, fed_back = found.table["accuracy"]
    assert earlier == 1 and new < 0.1 and fed_back > 0.8
    assert "does worse" in found.verdict and "6 sampled new items have no label" in found.verdict


def test_a_large_study_ranks_a_moving_pool_and_still_samples_and_predicts_everything(new_study, monkeypatch):
    for name, value in {"MOST_HELD": 100, "POOL": 40, "STEP": 20, "CODED_A_STEP": 30}.items():
        monkeypatch.setattr(pool, name, value)
    study = new_study(300)
    first = set(training.rank(study, training_corpus.training_corpus(study))[0])
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(30)])
    second = set(training.rank(study, training_corpus.training_corpus(study))[0])
    assert len(first) == 40 and first & second and second - first
    found = predictions.predictions(study, codebook.variable(study))
    assert found.labels == 30 and found.probabilities.idxmax(axis=1).tolist() == TONES * 100
    dealt(study, "Bo", want=30)
    assert set(sample.members(study)) - first - second - set(range(1, 31))


def test_a_dependent_variable_is_predicted_only_where_the_earlier_one_calls_for_it(taught, new_file, cli):
    tone = codebook.variable(taught)
    why = Variable("why", categories=(Category("price"), Category("speed")), only_if=(tone.categories[1].id,))
    codebook.save(taught, Codebook("", (tone, why)))
    imported(taught, [(f"i{n}", "Ann", "expert", why.names[n % 2]) for n in range(1, 45, 3)], "why")
    out = new_file.with_name("out.csv")
    for command in (("predict", taught.path, new_file, "--cores", 1), ("export", taught.path, "predictions")):
        cli(*command, "--variable", "why", "-o", out)
        rows = pd.read_csv(out)
        assert set(rows["variable"]) == {"why"}
        for column in ("label", "probability", "p_price"):
            assert rows[column].notna().tolist() == [False, True, False] * (len(rows) // 3)


def test_an_upload_gets_each_documents_expected_shares(taught):
    tone = codebook.variable(taught)
    why = Variable(
        "why",
        "multi-label",
        categories=(Category("price"), Category("speed")),
        only_if=(tone.categories[1].id,),
    )
    codebook.save(taught, Codebook("", (tone, why)))
    imported(taught, [(f"i{n}", "Ann", "expert", ("price",)) for n in range(1, 45, 3)], "why")
    texts = [f"Text 99: {each} service" for each in ("awful", "fine splendid", "awful")]
    table = pd.DataFrame({"id": [*"abc"], "text": texts, "document": ["one", "one", "two"]})

    def importer(scratch, progress):
        items.add_items(scratch, table, "new")
        return []

    uploads.store(taught, importer, ".csv")
    found = uploads.predict(taught, uploads.waiting(taught)[0])
    shares, rows = found.shares.set_index(["variable", "document", "category"]), pd.read_csv(found.file)
    assert shares["share"]["tone", "one", "bad"] == pytest.approx(rows["p_bad"].dropna()[:2].mean())
    assert shares["texts"]["why"].tolist() == [1] * 4
    assert found.head.query("variable == 'why'")["id"].tolist() == ["a", "c"]
    assert "no label yet: speed" in found.warnings[0]


def test_a_refused_upload_leaves_the_earlier_predictions(taught):
    def upload(*ids):
        def importer(scratch, progress):
            if not ids:
                raise UserError("The file has no texts.")
            items.add_items(scratch, pd.DataFrame({"id": ids, "text": "So awful"}), "new")
            return []

        uploads.store(taught, importer, ".csv")
        uploads.predict(taught, uploads.waiting(taught)[0])

    def predicted_ids():
        return [pd.read_csv(file)["id"].tolist() for file in cache.folder(taught).rglob("predictions.csv")]

    upload("a", "b")
    with pytest.raises(UserError):
        upload()
    assert predicted_ids() == [["a", "b"]] and len(uploads.waiting(taught)) == 1
    upload("c")
    assert predicted_ids() == [["c"]] and len(uploads.waiting(taught)) == 1
