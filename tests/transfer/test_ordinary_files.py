"""Made-up files of the kinds that people who code texts really have, each with its right value."""

import shlex
from pathlib import Path

import krippendorff
import pandas as pd
import pytest

import intercoder
from annotator.core import codebook, scales
from annotator.core.study import Study

INPUTS = Path(__file__).parent / "inputs" / "misread"


@pytest.fixture
def empty(tmp_path):
    with intercoder.create(tmp_path / "s.db") as study:
        yield study


def alpha(study, variable, level):
    """From the stored codings and the stored order of the categories, by another implementation."""
    with Study.open(study.path) as inner:
        found = codebook.variable(inner, variable)
    rows = study.export("codings", variable=found.name)
    values = rows["label"].astype(float) if level == "interval" else rows["label"].map(found.names.index)
    grid = rows.assign(value=values.astype(float)).pivot(index="coder", columns="item_id", values="value")
    return krippendorff.alpha(grid.to_numpy(), level_of_measurement=level)


@pytest.mark.parametrize(
    ("file", "items", "coders", "alphas", "level"),
    [
        ("recal-no-header.csv", 20, 3, {None: 0.844}, "nominal"),
        ("sheet-per-coder.xlsx", 12, 2, {None: 0.760}, "nominal"),
        ("potato", 12, 2, {"tone": 0.760}, "nominal"),
        ("german-long.csv", 12, 2, {"Tendenz": 0.760}, "nominal"),
        ("tidycomm-long.csv", 12, 2, {"type": 1, "n_pictures": 1, "attack": 1, "appeal": 0.671}, "nominal"),
        ("google-form-grid.csv", 12, 3, {"Tone": 0.838}, "nominal"),
        ("two-row-header-codes.xlsx", 12, 2, {"Tone": 0.760, "Topic": 0.880}, "nominal"),
        ("merged-rows.xlsx", 12, 2, {None: 0.760}, "nominal"),
        ("spss-missing.sav", 10, 3, {None: 0.885}, "ordinal"),
        ("ordinal-words.csv", 10, 3, {None: 0.885}, "ordinal"),
        ("decimal-comma.csv", 8, 2, {None: 0.928}, "interval"),
        ("signed.csv", 8, 2, {None: 0.559}, "nominal"),
        ("turkish-case.csv", 12, 2, {None: 0.760}, "nominal"),
        ("argilla.json", 12, 2, {"tone": 0.760}, "nominal"),
        ("one-cat.csv", 5, 3, {}, ""),
        ("mturk-two-texts.csv", 6, 2, {}, ""),
    ],
)
def test_codings(empty, file, items, coders, alphas, level):
    empty.import_codings(INPUTS / file)
    rows = empty.export("codings")
    assert (rows["item_id"].nunique(), rows["coder"].nunique()) == (items, coders)
    assert {name: round(alpha(empty, name, level), 3) for name in alphas} == alphas


@pytest.mark.parametrize(
    ("file", "variables"),
    [
        ("doccano-comments-first.csv", {"label": ("multi-label", ["Economy", "Health"])}),
        (
            "mturk-select-and-ticks.csv",
            {"tone": ("nominal", ["neg", "pos"]), "topics": ("multi-label", ["health", "economy"])},
        ),
        (
            "qualtrics-loop.csv",
            {"Q1": ("nominal", ["Negative", "Neutral", "Positive"]), "Q2": ("nominal", ["No", "Yes"])},
        ),
        ("spss-missing.sav", {"label": ("ordinal", ["low", "medium", "high"])}),
    ],
)
def test_variables(empty, file, variables):
    empty.import_codings(INPUTS / file)
    with Study.open(empty.path) as study:
        assert {each.name: (each.kind, each.names) for each in codebook.current(study).variables} == variables


@pytest.mark.parametrize(
    ("file", "result"),
    [
        ("missing-99.csv", "26 codings of 10 items; categories: 1, 2, 3."),
        ("multi-comma.csv", "categories: delay, fare, staff."),
    ],
)
def test_a_question_prints_a_complete_command_for_each_reading(cli, tmp_path, file, result):
    output = cli(
        "import-codings", tmp_path / "my study.db", INPUTS / file, "--role", "expert", fails=True
    ).output
    commands = [shlex.split(line)[1:] for line in output.splitlines() if line.startswith("  intercoder")]
    assert len(commands) == 2 and not list(tmp_path.iterdir())
    assert result in cli(*commands[0]).output and commands[0][3:5] == ["--role", "expert"]
    (tmp_path / "my study.db").unlink()
    assert result not in cli(*commands[1]).output


@pytest.mark.parametrize(
    ("method", "file"), [("import_codings", "sci-ids-codings.csv"), ("import_", "rounded-ids.xlsx")]
)
def test_rounded_ids_are_refused(empty, method, file):
    with pytest.raises(intercoder.UserError, match="rounded.*15 digits"):
        getattr(empty, method)(INPUTS / file)


FERRY = "The ferry was late again this morning"


@pytest.mark.parametrize(
    ("file", "count", "first"),
    [
        (
            "qualtrics.xlsx",
            6,
            {"id": "R_0abcdefghijklmn", "text": "The agency failed to answer the complaint in time"},
        ),
        ("surveymonkey.csv", 4, {"id": "11800000001", "text": FERRY}),
        ("int64.rds", 3, {"id": "1316456789012345678"}),
        (
            "nexis-uni.DOCX",
            3,
            {"headline": "Harbour plan approved", "source": "The Coast Herald", "date": "2021-03-04"},
        ),
        (
            "embase.txt",
            3,
            {"title": FERRY, "text": "Nobody answers the help line. Seats were dirty and broken."},
        ),
        (
            "wos.txt",
            4,
            {"title": '"Slow boats": a study', "text": f"{FERRY}. Tickets are cheaper than last year."},
        ),
        ("telegram-result.json", 4, {"text": f"{FERRY} #ferry see https://example.org/a"}),
        ("ytdlp.info.json", 4, {"text": FERRY, "author": "@viewer0"}),
        ("facebook-messages.json", 3, {"text": "Die Fähre war schön"}),
        ("zeeschuimer-x.ndjson", 4, {"id": "1790000000000000000", "text": FERRY, "account": "user0"}),
        ("ferries_comments.zst", 4, {"text": f"{FERRY} & more", "date": "2020-09-13 12:26:40"}),
        ("twarc2.csv", 6, {"text": "The agency failed to answer the complaint in time R&D\n\nsecond line"}),
        ("x-posts.json", 2, {"text": "A long post cut at no point, with its real ending."}),
        ("control-characters.csv", 2, {"text": "Vertical\x0btab here"}),
    ],
)
def test_items(empty, file, count, first):
    empty.import_(INPUTS / file)
    rows = empty.export("items")
    assert len(rows) == count and rows.iloc[0][list(first)].to_dict() == first
    assert not any(word in rows.to_csv() for word in ("jane0@example.org", "192.0.2.0", "Doe0", "52.1"))


def test_folders_of_files_with_one_name_are_coders(empty, tmp_path):
    for name, label in (("xolani", "a"), ("yaw", "b")):
        (tmp_path / "in" / name).mkdir(parents=True)
        (tmp_path / "in" / name / "labels.csv").write_text(f"id,label\n1,{label}\n")
    empty.import_codings(tmp_path / "in")
    assert empty.export("codings")[["coder", "label"]].values.tolist() == [["xolani", "a"], ["yaw", "b"]]
    empty.import_codings(tmp_path / "in" / "xolani" / "labels.csv")
    with pytest.raises(intercoder.UserError, match="Whose answers"):
        empty.import_codings(tmp_path / "in" / "yaw" / "labels.csv")


@pytest.mark.parametrize(
    ("content", "question"),
    [
        ("id,clarity,warmth\n1,1,2\n2,2,1\n3,3,3\n", "do not say what they are"),
        ("id,coder,war,tax\n1,A,1,1\n2,A,0,1\n1,B,0,0\n", "do not say what they are"),
        ("Juttu,Tekijä,Sävy\n1,x,a\n2,x,b\n3,x,a\n1,y,a\n2,y,b\n3,y,b\n", "do not say what they are"),
        ("id,label\n1,a\n1,b\n2,a\n2,b\n", "different answers"),
        ("id,p_x,p_y,s_x,s_y\n1,1,2,1,2\n2,2,1,2,1\n", "Which of them is the coder"),
    ],
)
def test_two_readings_are_a_question_and_each_can_be_chosen(tmp_path, content, question):
    (file := tmp_path / "in.csv").write_text(content)
    with (
        intercoder.create(tmp_path / "asked.db") as study,
        pytest.raises(intercoder.UserError, match=question) as asked,
    ):
        study.import_codings(file)
    results = set()
    for number, reading in enumerate(asked.value.readings[:2]):
        with intercoder.create(tmp_path / f"{number}.db") as study:
            study.import_codings(file, **reading.options)
            results.add(study.export("codings").to_csv())
    assert len(results) == 2


def test_an_order_comes_from_the_user_and_never_from_the_alphabet(empty):
    rows = pd.DataFrame({"item_id": [1, 2, 3], "coder": "Ann", "label": ["tepid", "hot", "cold"]})
    empty.add_codings(rows)
    with Study.open(empty.path) as study:
        with pytest.raises(intercoder.UserError, match="alphabetical"):
            scales.check_order(codebook.variable(study))
        empty.add_codings(rows, order="cold,tepid,warm,hot")
        found = codebook.variable(study)
        assert (found.kind, found.names) == ("ordinal", ["cold", "tepid", "warm", "hot"])


def test_a_column_named_for_a_machine_answers_the_codebooks_variable(cli, study, tmp_path):
    (tmp_path / "out.csv").write_text("id,gpt4\ni0,good\ni1,bad\n")
    output = cli("import-codings", study.path, tmp_path / "out.csv").output
    assert "gpt4 counts as a person here" in output and "Variable tone" in output


def test_a_machine_keeps_its_confidence_and_reason(empty):
    rows = {
        "id": [1, 2],
        "text": ["One", "Two"],
        "label": ["a", "b"],
        "Confidence": ["85%", ""],
        "reason": ["It says so.", ""],
    }
    empty.add_codings(pd.DataFrame(rows), coder="gpt", role="model")
    found = empty.export("codings", anonymous=True)
    assert found[["coder", "confidence", "note"]].fillna(-1).values.tolist() == [
        ["gpt", 0.85, "It says so."],
        ["gpt", -1, ""],
    ]
    labels = empty.export("labels")
    assert labels["label"].isna().all() and labels["label_machine_gpt"].tolist() == ["a", "b"]
    assert empty.export("machines")[["coder", "answered"]].values.tolist() == [["gpt", 2]]
