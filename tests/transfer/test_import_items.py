import gzip
import json
import sqlite3
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from annotator.core import items, sample
from annotator.core.study import Study
from annotator.files import limits
from annotator.transfer.importing import columns

INPUTS = Path(__file__).parent / "inputs"
CASES = json.loads((INPUTS / "expected.json").read_text("utf-8"))


@pytest.fixture
def load(cli, tmp_path):
    """Imports a text as a file into s.db, and returns what the command printed."""

    def run(content, *options, name="in.csv", fails=False):
        (tmp_path / name).write_text(content, "utf-8")
        return cli("import", tmp_path / "s.db", tmp_path / name, *options, fails=fails).output

    return run


def stored(tmp_path):
    with Study.open(tmp_path / "s.db") as study:
        return items.table(study)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_awkward_files(cli, tmp_path, case):
    result = cli("import", tmp_path / "s.db", INPUTS / case["file"], fails="refused_naming" in case)
    if "refused_naming" in case:
        assert case["refused_naming"] in result.output and "rows 2, 4" in result.output
        assert list(tmp_path.iterdir()) == []
        return
    cli("export", tmp_path / "s.db", "items", "-o", tmp_path / "out.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]
    assert [{name: row[name] for name in case["items"][0]} for row in rows] == case["items"]


def test_every_row_is_accounted_for(load, tmp_path):
    content = "id,text\n1,One\n2, \n,No id\n1,One\n5,Too,many\n6,Six\n"
    output = load(content, "--left-out", tmp_path / "left.csv")
    assert "2 items imported, 1 already there, 3 left out" in output
    assert pd.read_csv(tmp_path / "left.csv")[["row", "reason"]].values.tolist() == [
        [3, "has no text"],
        [4, "has no id"],
        [6, "has 3 cells under 2 column names"],
    ]


def test_without_ids_a_sorted_and_extended_file_adds_only_what_is_new(load, tmp_path):
    load("text,agency\nThanks!,Parks\nThanks!,Parks\nClosed today,Parks\n")
    output = load(
        "text,agency\nClosed today,Parks\nThanks!,Health\nThanks!,Parks\nThanks!,Parks\n", name="b.csv"
    )
    assert "1 item imported, 3 already there" in output
    assert stored(tmp_path)["id"].is_unique


def test_a_failed_import_of_several_files_changes_nothing(cli, load, tmp_path):
    load("id,text\n1,One\n")
    (tmp_path / "good.csv").write_text("id,text,new\n2,Two,x\n")
    (tmp_path / "bad.csv").write_text("id,text\n1,Not one\n")
    result = cli("import", tmp_path / "s.db", tmp_path / "good.csv", tmp_path / "bad.csv", fails=True)
    assert "The id 1 in row 2 of bad.csv" in result.output
    assert stored(tmp_path).to_dict("list") == {"id": ["1"], "text": ["One"]}


def test_ids_that_a_spreadsheet_rounded_are_explained(load):
    assert "rounded" in load("id,text\n1.23457E+18,One\n1.23457E+18,Two\n", fails=True)


@pytest.mark.parametrize(
    ("content", "options", "first"),
    [
        ("doc_id,sentence\nd1,One thing\nd1,Another\n", [], {"text": "One thing", "doc_id": "d1"}),
        ("Nr,Quelle,Aussage\n7,ARD,Das Amt ist heute zu\n8,ZDF,Wir sind morgen wieder da\n", [], {"id": "7"}),
        ("id,text,body\n1,a,Long one\n", ["--text", " BODY"], {"text": "Long one", "text_user": "a"}),
        ("id,url,text\n1,u,a\n", ["--id", "url"], {"id": "u", "id_user": "1"}),
        ("id,text\n1,a\n1,b\n", ["--id", ""], {"id_user": "1"}),
    ],
)
def test_columns_are_proposed_and_can_be_chosen(load, tmp_path, content, options, first):
    load(content, *options)
    assert stored(tmp_path).iloc[0][list(first)].to_dict() == first


def test_a_wrong_column_lists_the_right_ones(load):
    assert "choose one of id, text" in load("id,text\n1,a\n", "--text", "body", fails=True)


def test_a_later_file_fills_gaps_and_overwrites_nothing(load, tmp_path):
    load("id,text,agency\n1,One,Parks\n2,Two,\n")
    assert "2 items given" in load("id,text,Agency,year\n1,One,Health,2020\n2,Two,Transport,2021\n")
    assert stored(tmp_path)[["agency", "year"]].values.tolist() == [["Parks", "2020"], ["Transport", "2021"]]


def test_new_items_leave_the_sample_alone_and_can_be_undone(cli, study, tmp_path):
    sample.draw(study, 15)
    before = sample.members(study)
    (tmp_path / "more.csv").write_text("id,text\nn1,New one\nn2,New two\n")
    cli("import", study.path, tmp_path / "more.csv")
    assert sample.members(study).equals(before)
    assert sample.inclusion_probabilities(study).tolist() == [0.25] * 60 + [0, 0]
    cli("imports", study.path, "--undo", "i1")
    assert items.count(study) == 60


LAW = "Article 1\nScope\n1. This applies to bees.\n2. It does not apply to wasps.\nArticle 2\nStates may add hives.\n"


def test_a_law_is_cut_into_provisions_by_default(load, tmp_path):
    load(LAW, name="bees.txt")
    assert stored(tmp_path)[["document", "article"]].values.tolist() == [
        ["bees", "1"],
        ["bees", "1"],
        ["bees", "2"],
    ]
    assert "3 already there" in load(LAW, name="bees.txt")


def test_long_texts_in_a_column_are_cut_and_keep_their_row(load, tmp_path):
    load(f'id,text,year\nact,"{LAW}",1999\n', "--split", "articles")
    assert stored(tmp_path)[["document", "article", "year"]].values.tolist() == [
        ["act", "1", "1999"],
        ["act", "2", "1999"],
    ]


def test_plain_text_is_a_text_a_line_unless_it_is_to_be_cut(load, tmp_path):
    assert "2 items" in load("Well, it rained. We left.\nThen, sun\n", name="notes.txt")
    assert "3 items" in load("Well, it rained. We left. Then, sun.\n", "--split", "sentences", name="b.txt")


def test_a_file_that_is_no_study_is_left_alone(cli, tmp_path):
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE t (a)").connection.close()
    before = (tmp_path / "other.db").read_bytes()
    cli("import", tmp_path / "other.db", INPUTS / "long-ids.csv", fails=True)
    assert (tmp_path / "other.db").read_bytes() == before


def test_packed_tables_are_read_and_stay_in_their_place(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr(str(tmp_path / "escaped.csv"), "id,text\n1,One\n")
        archive.writestr("__MACOSX/._escaped.csv", "\0")
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(b'{"id": 2, "text": "Two"}'))
    cli("import", tmp_path / "s.db", tmp_path / "in.zip", tmp_path / "in.jsonl.gz")
    assert stored(tmp_path)["text"].tolist() == ["One", "Two"] and not (tmp_path / "escaped.csv").exists()


@pytest.mark.parametrize(
    ("content", "cause"), [(gzip.compress(bytes(2000), mtime=0), "unpacks"), (b"junk", "damaged")]
)
def test_a_bad_archive_is_refused(cli, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    (tmp_path / "in.csv.gz").write_bytes(content)
    assert cause in cli("import", tmp_path / "s.db", tmp_path / "in.csv.gz", fails=True).output


def test_rows_alike_are_numbered_across_pieces():
    make = columns.MadeIds()
    pieces = [pd.DataFrame({"text": list(piece)}, dtype="str") for piece in ("aba", "", "cab", "aa")]
    ids = [id for piece in pieces for id in make(piece)]
    assert [id.partition("-")[2] for id in ids] == ["", "", "2", "", "3", "2", "4", "5"]
