"""Exports arrive in Stata, SPSS, Excel and Parquet with the right types, and scales survive the way back."""

import datetime
import shutil
import subprocess

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pyreadstat
import pytest

import intercoder
from annotator.core import codebook, codings
from annotator.core.codebook import file as codebook_file
from annotator.core.study import Study
from annotator.transfer.exporting import codings as exported_codings

STEPS = ["tepid", "cold", "warm", "hot"]
OWN = {
    "year": ["2020", "NA"],
    "share": ["0.5", "1"],
    "day": ["2020-01-02", ""],
    "at": ["2020-01-02 03:04:05", "2021-01-01"],
}
TEXTS = {"zip": ["01234", "99999"], "user_id": ["7", "8"]}


@pytest.fixture(scope="module")
def scaled(tmp_path_factory):
    with intercoder.create(tmp_path_factory.mktemp("scaled") / "s.db") as study:
        study.add_items(pd.DataFrame({"id": ["1", "2"], "text": ["One", "Two"], **OWN, **TEXTS}))
        study.add_codings(
            pd.DataFrame({"id": [1, 2], "Anna": ["hot", "tepid"], "Ben": ["hot", None]}),
            variable="heat",
            order=STEPS,
        )
        yield study


@pytest.mark.parametrize("extension", ["dta", "sav"])
def test_stata_and_spss_have_codes_with_value_labels(scaled, tmp_path, extension):
    scaled.export("labels", path := tmp_path / f"out.{extension}")
    rows, meta = getattr(pyreadstat, f"read_{extension}")(str(path))
    assert rows["heat"].tolist() == [4, 1] and list(meta.variable_value_labels["heat"].values()) == STEPS
    first = ["1", 2020, 0.5, datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3, 4, 5), "01234", "7"]
    assert rows.iloc[0][["id", *OWN, *TEXTS]].tolist() == first and rows.iloc[1][["year", "day"]].isna().all()


def test_local_spellings_are_typed_unless_they_can_be_read_in_two_ways(tmp_path):
    clear = {"a": ["0,125", "2,5"], "b": ["4.3.2021"] * 2, "c": ["03/04/2021", "03/14/2021"]}
    unclear = {"d": ["1,250", "3"], "e": ["03/04/2021"] * 2}
    with intercoder.create(tmp_path / "s.db") as study:
        study.add_items(pd.DataFrame({"id": ["1", "2"], "text": "One", **clear, **unclear}))
        study.export("items", tmp_path / "out.parquet")
    day = datetime.date(2021, 3, 4)
    assert list(pq.read_table(tmp_path / "out.parquet").to_pylist()[0].values())[2:] == [
        0.125,
        day,
        day,
        "1,250",
        "03/04/2021",
    ]


def in_r(script, folder):
    """What R prints, line by line."""
    check = 'quit(status = !all(c("haven", "readxl") %in% .packages(TRUE)))'
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", check]).returncode:
        pytest.skip("This needs R with haven and readxl.")
    (folder / "read.R").write_text(script)
    done = subprocess.run(["Rscript", "read.R"], cwd=folder, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return [line.strip() for line in done.stdout.splitlines()]


def test_r_reads_stata_spss_and_excel_with_the_right_types(scaled, tmp_path):
    for extension in ("dta", "sav", "xlsx"):
        scaled.export("labels", tmp_path / f"out.{extension}")
    script = """
    for (rows in list(haven::read_dta("out.dta"), haven::read_sav("out.sav"), readxl::read_excel("out.xlsx"))) {
      cat(sapply(rows[c("id", "heat", "year", "share", "day", "at", "zip")], function(x) class(x)[1]), "\\n")
      heat <- haven::as_factor(rows$heat)
      cat(as.character(heat), "|", levels(heat), "|", rows$year, format(rows$day), "")
      cat(format(rows$at[1]), rows$zip[1], "\\n")
    }"""
    rest = "2020 NA 2020-01-02 NA 2020-01-02 03:04:05 01234"
    labelled = [
        "character haven_labelled numeric numeric Date POSIXct character",
        f"hot tepid | {' '.join(STEPS)} | {rest}",
    ]
    excel = [
        "character character numeric numeric POSIXct POSIXct character",
        f"hot tepid | hot tepid | {rest}",
    ]
    assert in_r(script, tmp_path) == labelled * 2 + excel


def test_evidence_offsets_are_right_in_python_and_r(tmp_path):
    text = "👩‍👩‍👧 =Zölle\r\n😀 new tariffs, e\u0301"
    start = text.index("new")
    with intercoder.create(tmp_path / "s.db") as outside, Study.open(outside.path) as study:
        outside.add_items(pd.DataFrame({"id": ["1"], "text": [text]}))
        codebook_file.load(study, BOOK)
        marked = {"item_id": ["1"], "coder": "Ann", "label": "102 Trade", "evidence": f"{start}-{start + 11}"}
        codings.add_codings(study, codebook.variable(study, "topic"), pd.DataFrame(marked))
        (row,) = outside.export("evidence").itertuples()
        for name in ("evidence", "items"):
            outside.export(name, tmp_path / f"{name}.dta")
    assert text[row.start : row.end] == row.passage == "new tariffs"
    script = """e <- haven::read_dta("evidence.dta")
    cat(substr(haven::read_dta("items.dta")$text, e$start + 1, e$end))"""
    assert in_r(script, tmp_path) == ["new tariffs"]


def test_excel_and_parquet_have_numbers_and_dates(scaled, tmp_path):
    scaled.export("items", tmp_path / "out.xlsx")
    assert [cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]] == list(
        "ssnnddss"
    )
    scaled.export("items", tmp_path / "out.parquet")
    types = ["string", "string", "int64", "double", "date32[day]", "timestamp[ms]", "string", "string"]
    assert list(map(str, pq.read_schema(tmp_path / "out.parquet").types)) == types


@pytest.mark.parametrize(
    ("name", "file", "wide"),
    [
        ("codings", "csv", False),
        ("codings", "xlsx", True),
        ("codings", "sav", True),
        ("codings", "parquet", False),
        ("labels", "dta", False),
    ],
)
def test_a_scale_survives_export_and_import(scaled, tmp_path, name, file, wide):
    scaled.export(name, tmp_path / f"out.{file}", wide=wide)
    with intercoder.create(tmp_path / "again.db") as again:
        again.import_codings(tmp_path / f"out.{file}")
    with Study.open(tmp_path / "again.db") as study:
        heat = codebook.variable(study, "heat")
    assert (heat.kind, heat.names) == ("ordinal", STEPS if name == "codings" else ["tepid", "hot"])


@pytest.mark.parametrize("wide", [False, True])
def test_pieces_make_the_same_table(scaled, monkeypatch, wide):
    whole = scaled.export("codings", wide=wide)
    monkeypatch.setattr(exported_codings, "CODINGS_A_PIECE", 1)
    monkeypatch.setattr(exported_codings, "CELLS_A_PIECE", 1)
    assert scaled.export("codings", wide=wide).equals(whole)


BOOK = """
variables:
- {name: topic, evidence: true, categories: [{name: 1 Economy, children: [101 Tax, 102 Trade]}, 2 Health]}
- {name: seats, kind: number}
- {name: actor, kind: text}
"""


def test_trees_numbers_texts_and_evidence(tmp_path):
    answers = {"item_id": "1", "coder": "Ann", "topic": "101", "seats": "2,5", "actor": "NA, Inc."}
    with intercoder.create(tmp_path / "s.db") as outside, Study.open(outside.path) as study:
        outside.add_items(pd.DataFrame({"id": ["1", "2"], "text": ["Tax", "😀 new tariffs"]}))
        codebook_file.load(study, BOOK)
        outside.add_codings(pd.DataFrame([answers]))
        marked = pd.DataFrame({"item_id": ["2"], "coder": "Ann", "label": "102 Trade", "evidence": "6-13"})
        codings.add_codings(study, codebook.variable(study, "topic"), marked)
        labels = outside.export("labels").iloc[0]
        assert labels[["topic", "topic_depth_1", "seats", "actor"]].tolist() == [
            "101 Tax",
            "1 Economy",
            2.5,
            "NA, Inc.",
        ]
        long = outside.export("codings")
        assert long["label_depth_1"].tolist() == ["1 Economy", "", "", "1 Economy"]
        assert outside.export("evidence")[["item_id", "start", "end", "passage"]].values.tolist() == [
            ["2", 6, 13, "tariffs"]
        ]
        outside.export("replication", tmp_path / "package.zip")
    with intercoder.create(tmp_path / "again.db") as again:
        again.add_codings(long)
        kept = ["variable", "label", "kind", "evidence"]
        assert again.export("codings")[kept].equals(long[kept])
