import json
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

from annotator.core import codebook, coders, codings, items, sample
from annotator.core.codebook import Category, Variable
from annotator.core.study import Study
from annotator.files.tables import read_table
from annotator.files.writing import FORMATS
from tests.support.acting import imported

WORKER = "A2XKQ7WORKER"


@pytest.fixture
def coded(study):
    """`tone` on 30 items by an expert and a worker, and the multi-label `topic` on three."""
    book = codebook.current(study)
    topic = Variable("topic", "multi-label", (Category("=tax"), Category("war, cold"), Category("NA")))
    codebook.save(study, replace(book, variables=(*book.variables, topic)))
    tones = ["good", "bad", "mixed"]
    rows = [(f"i{n}", "Eva Expert", "expert", tones[n % 3], True) for n in range(30)]
    rows += [(f"i{n}", WORKER, "crowd", tones[n % 2], n != 1) for n in range(30)]
    rows += [("i59", "Some LLM", "model", "good", True)]
    columns = ["item_id", "coder", "role", "label", "blind"]
    codings.add_codings(study, codebook.variable(study, "tone"), pd.DataFrame(rows, columns=columns))
    topics = [
        (f"i{n}", WORKER, "crowd", label, True)
        for n, label in enumerate([("=tax", "war, cold"), (), ("NA",)])
    ]
    codings.add_codings(study, codebook.variable(study, "topic"), pd.DataFrame(topics, columns=columns))
    return study


@pytest.fixture
def export(cli, tmp_path):
    def run(study, name, file="out.csv", *options):
        cli("export", study.path, name, "-o", tmp_path / file, *options)
        return tmp_path / file

    return run


@pytest.mark.parametrize("extension", FORMATS)
def test_codings_import_again_unchanged(cli, coded, export, tmp_path, extension):
    cli("import-codings", tmp_path / "again.db", export(coded, "codings", f"out{extension}"))
    kept = ["item_id", "text", "group", "coder", "role", "variable", "kind", "draw", "blind"]
    before, after = (
        read_table(export(study, "codings")) for study in (coded, Study.open(tmp_path / "again.db"))
    )
    assert len(before) == 64 and before[kept].equals(after[kept])
    assert before["label"].equals(after["label"])


def test_wide_codings_import_again(cli, coded, export, tmp_path):
    wide = export(coded, "codings", "wide.csv", "--wide")
    assert list(read_table(wide).columns[4:]) == [
        "Eva Expert (expert)",
        f"{WORKER} (crowd)",
        "Some LLM (model)",
    ]
    assert "63 codings by 3 coders" in cli("import-codings", tmp_path / "again.db", wide).output
    again = Study.open(tmp_path / "again.db")
    assert [(coder.name, coder.role) for coder in coders.every(again)] == [
        ("Eva Expert", "expert"),
        (WORKER, "crowd"),
        ("Some LLM", "model"),
    ]


def test_wide_codings_keep_coders_with_the_names_of_columns(cli, study, export, tmp_path):
    people = {"text": "crowd", "coder": "lead", "Al (expert)": "crowd"}
    imported(study, [("i0", name, role, "good") for name, role in people.items()])
    cli("import-codings", tmp_path / "again.db", export(study, "codings", "wide.dta", "--wide"))
    assert {coder.name: coder.role for coder in coders.every(Study.open(tmp_path / "again.db"))} == people


def test_labels_have_every_item_their_origin_and_agreement(coded, export):
    rows = pd.read_parquet(export(coded, "labels", "out.parquet")).set_index("id")
    assert list(rows.index) == [f"i{n}" for n in range(60)]
    assert rows.loc["i2", ["tone", "tone_source", "tone_codings", "tone_agreement"]].tolist() == [
        "mixed",
        "experts",
        2,
        0.5,
    ]
    assert [None if label is None else list(label) for label in rows["topic"][:4]] == [
        ["=tax", "war, cold"],
        [],
        ["NA"],
        None,
    ]
    assert rows["topic: =tax"][:2].tolist() == [1, 0]
    assert pd.isna(rows.loc["i59", "tone"]), "a model's label is no person's"


@pytest.mark.parametrize("extension", [".csv", ".xlsx", ".dta", ".jsonl"])
def test_labels_import_again(cli, coded, export, tmp_path, extension):
    cli("import-codings", tmp_path / "again.db", export(coded, "labels", f"out{extension}"))
    before, after = (
        read_table(export(study, "labels")) for study in (coded, Study.open(tmp_path / "again.db"))
    )
    assert before[["id", "text", "tone", "topic", "group"]].equals(
        after[["id", "text", "tone", "topic", "group"]]
    )


def test_a_users_column_gives_way_to_ours(coded, export):
    items.add_items(coded, pd.DataFrame({"id": ["x"], "text": ["t"], "Tone": ["theirs"]}), "more")
    assert read_table(export(coded, "labels")).iloc[-1][["tone", "Tone_user"]].tolist() == ["", "theirs"]


def test_predictions_cover_every_item_and_come_back_as_a_models(cli, coded, export, tmp_path):
    sample.draw(coded, 15)
    path = export(coded, "predictions", "out.csv", "--variable", "tone")
    rows = pd.read_csv(path)
    assert rows["label"].tolist() == ["good", "bad", "mixed"] * 20
    assert rows["probability"].equals(rows[["p_good", "p_bad", "p_mixed"]].max(axis=1))
    assert (rows["coded"].sum(), rows["sampled"].sum(), set(rows["inclusion_probability"])) == (
        30,
        15,
        {0.25},
    )
    cli("import-codings", tmp_path / "again.db", path)
    assert [coder.role for coder in coders.every(Study.open(tmp_path / "again.db"))] == ["model"]


def test_history_keeps_a_changed_answer(coded, export):
    change = pd.DataFrame({"item_id": ["i0"], "coder": [WORKER], "label": ["bad"]})
    codings.add_codings(coded, codebook.variable(coded, "tone"), change)
    rows = read_table(export(coded, "history")).query(
        "item_id == 'i0' and coder == @WORKER and variable == 'tone'"
    )
    assert rows[["label", "latest"]].values.tolist() == [["good", "0"], ["bad", "1"]]


@pytest.mark.parametrize("file", ["items.csv", "codings.xlsx", "labels.dta", "labels.parquet", "dataset.zip"])
def test_the_same_study_gives_the_same_bytes(coded, export, file):
    assert (
        export(coded, file.split(".")[0], file).read_bytes()
        == export(coded, file.split(".")[0], file).read_bytes()
    )


@pytest.mark.parametrize("extension", FORMATS)
def test_an_empty_study_exports_headers(export, study, tmp_path, extension):
    empty = Study.create(tmp_path / "empty.db")
    for source, name, *options in [
        (empty, "items"),
        (empty, "codings"),
        (study, "labels"),
        (study, "codings", "--wide"),
        (study, "history"),
    ]:
        assert export(source, name, f"{name}{extension}", *options).exists()


@pytest.mark.parametrize(
    ("name", "file", "cause"),
    [
        ("predictions", "p.csv", "code some items"),
        ("items", "study.db", ".csv"),
        ("replication", "r.csv", ".zip"),
        ("dataset", "d.zip", "too few"),
    ],
)
def test_a_refusal_writes_nothing(cli, study, tmp_path, name, file, cause):
    before = set(tmp_path.iterdir())
    assert cause in cli("export", study.path, name, "-o", tmp_path / file, fails=True).output
    assert set(tmp_path.iterdir()) == before and items.count(study) == 60


def test_test_items_are_sampled_and_share_no_text_with_training(coded, export):
    copies = items.table(coded).head(30).assign(id=[f"c{n}" for n in range(30)])
    items.add_items(coded, copies, "copies")
    codings.add_codings(
        coded,
        codebook.variable(coded, "tone"),
        pd.DataFrame({"item_id": copies["id"], "coder": "B", "label": "good"}),
    )
    sample.declare(coded, list(range(1, 21)))
    with zipfile.ZipFile(export(coded, "dataset", "d.zip")) as archive:
        train, test = (pd.read_parquet(archive.open(f"{name}.parquet")) for name in ("train", "test"))
    assert (len(train), len(test)) == (36, 12)
    assert set(test["id"]) <= {f"i{n}" for n in range(20)} and not set(test["text"]) & set(train["text"])


def test_replication_package_names_nobody_and_rebuilds_the_study(cli, coded, export, tmp_path):
    items.add_items(
        coded, pd.DataFrame({"id": ["x"], "text": ["t"], "by": [WORKER], "Eva Expert": ["good"]}), "wide"
    )
    with zipfile.ZipFile(export(coded, "replication", "r.zip")) as archive:
        everything = b"".join(archive.read(name) for name in archive.namelist()).decode()
        archive.extractall(tmp_path / "r")
    assert WORKER not in everything and "Eva" not in everything
    folder = tmp_path / "r"
    assert json.loads((folder / "settings.json").read_text())["seed"] == coded.seed
    assert "pandas" in json.loads((folder / "versions.json").read_text())
    for file, described in read_table(folder / "dictionary.csv").groupby("file"):
        assert described["column"].tolist() == list(read_table(folder / file).columns)
    for line in (folder / "README.md").read_text().splitlines():
        if line.startswith("    intercoder"):
            cli(*(folder / word if "." in word else word for word in line.split()[1:]))
    again = Study.open(folder / "study.db")
    assert read_table(export(again, "labels"))["tone"].equals(read_table(export(coded, "labels"))["tone"])
    with zipfile.ZipFile(export(coded, "replication", "r.zip", "--names")) as archive:
        assert WORKER.encode() in archive.read("codings.csv")


def test_the_replication_codebook_has_the_retired_categories_that_labels_use(cli, coded, export, tmp_path):
    book = codebook.current(coded)
    tone = replace(book.variables[0], categories=book.variables[0].categories[:2])
    codebook.save(coded, replace(book, variables=(tone,)))
    with zipfile.ZipFile(export(coded, "replication", "r.zip")) as archive:
        archive.extractall(folder := tmp_path / "r")
    cli("import", folder / "study.db", folder / "items.csv")
    cli("codebook", folder / "study.db", folder / "codebook.yaml")
    cli("import-codings", folder / "study.db", folder / "codings.csv")
    tone, topic = codebook.current(Study.open(folder / "study.db")).variables
    assert [(c.name, c.retired) for c in tone.categories] == [
        ("good", False),
        ("bad", False),
        ("mixed", True),
    ]
    assert topic.retired
