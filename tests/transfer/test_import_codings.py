import io
import json
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from annotator.core import codebook, coders, codings, items, sample
from annotator.core.study import Study
from annotator.transfer.importing import preview
from annotator.transfer.importing.coding_tables import read_tables
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.plan import plan_import

INPUTS = Path(__file__).parent / "inputs"


@pytest.fixture
def load(cli, tmp_path):
    """Imports a text as a file into study.db, which the `study` fixture makes beforehand if asked for."""

    def run(content, *options, name="anna.csv", fails=False):
        (tmp_path / name).write_text(content, "utf-8")
        return cli("import-codings", tmp_path / "study.db", tmp_path / name, *options, fails=fails).output

    return run


@pytest.fixture
def stored(tmp_path):
    """A variable's codings in study.db as {(id, coder): label}."""

    def read(name=None):
        with Study.open(tmp_path / "study.db") as study:
            rows = codings.codings(study, codebook.variable(study, name), models=True)
            ids = items.table(study)["id"]
            return {(ids[row.item], row.coder): row.label for row in rows.itertuples()}

    return read


def test_wide_table_with_case_padding_and_a_category_called_none(cli, tmp_path, stored):
    cli("import-codings", tmp_path / "study.db", INPUTS / "coders-wide.csv")
    with Study.open(tmp_path / "study.db") as study:
        assert (items.count(study), len(stored())) == (4, 11)
        assert [coder.role for coder in coders.every(study)] == ["crowd"] * 3
        variable = codebook.variable(study)
        assert (variable.name, variable.names) == ("label", ["Moral", "None", "Performative", "Technical"])


def test_no_overlap_gives_no_alpha(cli, tmp_path):
    cli("import-codings", tmp_path / "s.db", INPUTS / "coders-no-overlap.csv")
    rows = pd.read_csv(io.StringIO(cli("reliability", tmp_path / "s.db", "--format", "csv").stdout))
    assert len(alpha := rows[rows["statistic"] == "alpha"]) and alpha["value"].isna().all()


@pytest.mark.parametrize(
    "content",
    [
        "item_id,coder,label\nu1,A,1\nu1,B,1\nu2,A,2\nu2,B,1\nu3,A,2\nu3,B,\nu4,A,1\nu4,B,1\n",
        " Item ID ;Rater;Code;Comment\nu1;A;1;\nu1;b ;1;fine by me I would say\n"
        "u2;A;2;\nu2;B;1;\nu3;A;2;\nu4;A;1;\nu4;B;1;\n",
        "Nr,A,B\nu1,1,1.0\nu2,2,1.0\nu3,2,\nu4,1,1.0\n",
        '"unit","A","B"\n"u1",1,1\n"u2",2,1\n"u3",2,NA\n"u4",1,1\n',
        "Nr,A,B\nu1,1,1\nu2,2,1\nu3,2,-\nu4,1,1\nTotal,6,3\n",
        "item_id,coder,label\nu1,A,1\nu1 ,B,1\nu2,A,2\n u2,B,1\nu3,A,2\nu3,B,#DIV/0!\nu4,A,1\nu4,B,1\n",
        "coder,u1,u2,u3,u4\nA,1,2,2,1\nB,1,1,.,1\n",
    ],
)
def test_one_study_in_many_layouts_and_without_texts(load, stored, content):
    load(content)
    assert stored() == dict(
        zip([(f"u{n}", c) for c, ns in (("A", "1234"), ("B", "124")) for n in ns], "1221111", strict=True)
    )


def test_a_grid_with_neither_ids_nor_texts_gives_alpha(cli, load, tmp_path):
    load("Anna,Ben\nyes,yes\nno,no\nyes,yes\nno,no\n")
    rows = pd.read_csv(io.StringIO(cli("reliability", tmp_path / "study.db", "--format", "csv").stdout))
    assert rows[rows["statistic"] == "alpha"]["value"].iloc[0] == 1


def test_numbers_are_nominal_and_in_order(load, tmp_path):
    load("item_id,coder,label\n1,A,10\n2,A,2\n3,A,-1\n", "--variable", "scale")
    variable = codebook.variable(Study.open(tmp_path / "study.db"))
    assert (variable.name, variable.kind, variable.names) == ("scale", "nominal", ["-1", "2", "10"])


def test_na_among_words_is_a_question(load, stored):
    content = "item_id,coder,label\n1,A,NA\n2,A,Moral\n"
    assert "--map-category NA=NA" in load(content, fails=True)
    load(content, "--map-category", "NA=NA")
    assert stored()["1", "A"] == "NA"


@pytest.mark.parametrize(
    "content",
    [
        "id,text,coder,war,tax\n1,One,anna,1,1\n2,Two,anna,0,1\n3,Three,anna,0,0\n4,Four,anna,1,0\n",
        "id,text,label\n1,One,war|tax\n2,Two,tax\n3,Three,[]\n4,Four,war\n",
        "id,text,label\n1,One,\"['war', 'tax']\"\n2,Two,['tax']\n3,Three,[]\n4,Four,['war']\n",
    ],
)
def test_multi_label_layouts(load, stored, content):
    load(content, *["--shape", "indicators"] * ("coder" in content))
    assert [set(label) for label in stored().values()] == [{"tax", "war"}, {"tax"}, set(), {"war"}]


@pytest.mark.parametrize("name", ['[b] *"quoted"', "[don't know, won't say]"])
def test_a_name_in_brackets_is_no_list(load, stored, name):
    load(pd.DataFrame({"item_id": ["1"], "coder": "A", "label": name}).to_csv(index=False))
    assert stored() == {("1", "A"): name}


def test_one_tick_a_row_is_nominal(load, stored):
    load("id,text,war,tax\n1,One,x,\n2,Two,,x\n3,Three,x,\n")
    assert list(stored().values()) == ["war", "tax", "war"]


def test_codings_join_the_codebook_variable_that_has_their_categories(study, load, stored):
    load("item_id,coder,role,label\ni0,Eva,Expert,GOOD\ni1,Eva,Expert,bad\n", "--random-sample")
    assert stored("tone") == {("i0", "Eva"): "good", ("i1", "Eva"): "bad"}
    assert coders.named(study, "Eva").role == "expert"
    assert len(sample.members(study)) == 2 and codebook.current(study).version == 1


def test_an_unknown_category_is_refused_mapped_or_added(study, load, stored):
    content = "item_id,coder,label\ni0,A,good\ni1,A,awful\ni2,A,so-so\n"
    assert "no category awful, so-so (first in row 3" in load(content, fails=True)
    assert coders.every(study) == []
    load(
        content,
        "--map-category",
        "awful=bad",
        "--add-categories",
        "--map-coder",
        "A=Al",
        "--role-of",
        "A=model",
    )
    assert stored() == {("i0", "Al"): "good", ("i1", "Al"): "bad", ("i2", "Al"): "so-so"}
    assert coders.named(study, "Al").role == "model"


def test_again_adds_nothing_and_a_changed_answer_replaces(study, load, stored):
    load("item_id,coder,label\ni0,A,good\ni1,A,bad\n")
    assert "0 codings by 1 coder imported, 1 changed, 1 already there" in load(
        "item_id,coder,label\ni0,A,good\ni1,a,good\n"
    )
    assert list(stored().values()) == ["good", "good"]


def test_rows_left_out_are_named(study, load):
    output = load("item_id,coder,label\ni0,A,good\ni0,A,bad\nzz,A,bad\ni1,,bad\ni2,A,\n")
    for line in ("later row: row 2", "lacks: row 4", "no coder: row 5", "no label: row 6"):
        assert line in output


def test_labels_never_land_on_other_texts(study, load):
    assert "already belongs to another text" in load("id,text,label\ni0,Something else,good\n", fails=True)
    assert "none of the items" in load("item_id,coder,label\n0,A,good\n", fails=True)


def test_a_text_that_a_spreadsheet_respaced_is_the_same(study, load, stored):
    load(
        "id,coder,text,label\ni1,A,Text 1:  awful broken service ,bad\ni1,B,Text 1: awful broken service,bad\n"
    )
    assert len(stored()) == 2 and items.texts(study, [2]) == ["Text 1: awful broken service"]


@pytest.mark.parametrize(
    "rows",
    [
        ["a,a"] * 19 + ["a,b"],
        ["1,0", "0,1", "1,1", "0,0"],
        ["a|b,a", "b,b|c", "c,c"],
        [
            "Law and public order,Law and public order",
            "Limits of the welfare state,Limits of the welfare state",
        ],
    ],
)
def test_columns_of_coders_that_look_like_something_else(load, rows):
    assert "by 2 coders" in load("id,A,B\n" + "".join(f"u{n},{row}\n" for n, row in enumerate(rows)))


def test_without_ids_codings_find_their_items_by_text(study, load, stored):
    load("text,label\nText 1: awful broken service,bad\n")
    assert stored() == {("i1", "anna"): "bad"} and items.count(study) == 60


def test_a_file_for_each_coder(cli, tmp_path, stored):
    for name, label in (("anna", "a"), ("ben", "b")):
        (tmp_path / f"{name}.csv").write_text(f"id,text,label,Comments\n1,One,a#{label},\n")
    cli("import-codings", tmp_path / "study.db", tmp_path / "anna.csv", tmp_path / "ben.csv")
    assert stored() == {("1", "anna"): ("a",), ("1", "ben"): ("a", "b")}


def test_mturk_leaves_out_rejected_work_and_keeps_workers_out_of_the_items(load, stored, tmp_path):
    output = load(
        "HITId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.tweet,Answer.tone.good,Answer.tone.bad\n"
        "H1,W1,Approved,9,One,true,false\nH1,W2,Rejected,1,One,true,false\nH2,W1,Submitted,4,Two,false,true\n"
    )
    assert stored() == {("H1", "W1"): "good", ("H2", "W1"): "bad"} and "was rejected: row 3" in output
    assert items.columns(Study.open(tmp_path / "study.db")) == []


def test_qualtrics_respondents_are_coders_and_their_addresses_stay_out(cli, load, stored, tmp_path):
    ids = ",".join(
        f'"{{""ImportId"":""{id}""}}"' for id in ("ipAddress", "_recordId", "QID1", "QID2", "QID3_TEXT")
    )
    load(f"IPAddress,ResponseId,Q1,Q2,Q3\nIP,Response,One,Two,Why?\n{ids}\n192.0.2.1,R_1,good,bad,Because\n")
    assert stored() == {("Q1", "R_1"): "good", ("Q2", "R_1"): "bad"}
    cli("import", tmp_path / "answers.db", tmp_path / "anna.csv")
    found = items.table(Study.open(tmp_path / "answers.db"))
    assert found.values.tolist() == [["R_1", "Because", "good", "bad"]]


def test_label_studio_with_two_coders_a_skip_and_an_open_task(load, stored, tmp_path):
    def annotation(coder, *choices, **more):
        return {
            "id": coder,
            "completed_by": coder,
            "result": [{"from_name": "topic", "value": {"choices": choices}}],
            **more,
        }

    done = [annotation(1, "a", "b"), annotation(2, "a"), annotation(3, "b", was_cancelled=True)]
    tasks = [
        {"id": 7, "data": {"text": "One"}, "annotations": done},
        {"id": 8, "data": {"text": "Two"}, "annotations": []},
    ]
    load(json.dumps(tasks), name="in.json")
    assert stored("topic") == {("7", "1"): ("a", "b"), ("7", "2"): ("a",)}
    assert items.count(Study.open(tmp_path / "study.db")) == 2


def test_prodigy_choices(load, stored):
    rows = [("x", ["a"], "accept"), ("y", ["b"], "accept"), ("z", ["b"], "ignore")]
    lines = [
        {"text": "One", "_task_hash": 1, "_annotator_id": c, "accept": chosen, "answer": a}
        for c, chosen, a in rows
    ]
    load("\n".join(map(json.dumps, lines)), name="in.jsonl")
    assert len({id for id, _ in stored()}) == 1 and list(stored().values()) == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text,state,party\n1,One,NV,D\n2,Two,AK,R\n", "no column that looks like labels"),
        ('id,text,label\n1,One,"[[0, 3, ""ORG""]]"\n', "parts of texts"),
        ("item_id,coder,role,label\n1,A,boss,x\n", "Row 2 .*boss"),
    ],
)
def test_a_refusal_leaves_no_study(load, tmp_path, content, cause):
    assert pd.Series([load(content, fails=True)]).str.contains(cause).all()
    assert [path.name for path in tmp_path.iterdir()] == ["anna.csv"]


@pytest.mark.parametrize(
    ("file", "count", "people", "labels"),
    [
        ("label-studio-one-variable.json", 20, 1, {"Positive": 10, "Negative": 10}),
        ("label-studio-two-variables.json", 15, 1, {"Neutral": 7, "Positive": 4, "Negative": 4}),
        ("label-studio.csv", 200, 1, {"Positive": 166, "Negative": 20, "Neutral": 14}),
        (
            "doccano-classification.csv",
            100,
            1,
            {"Positive": 41, "Negative": 38, "Irrelevant": 15, "Neutral": 10},
        ),
        ("doccano-classification.jsonl", 3, 1, {"positive": 2, "negative": 1}),
        ("prodigy-binary.jsonl", 300, 1, {"reject": 170, "accept": 103}),
        ("mturk-multilabel.csv", 25, 5, 119),
        ("mturk-single-label.csv", 90, 31, 180),
        ("qualtrics.csv", 1, 1, 1),
        ("wide-7-coders.xlsx", 100, 7, {"Positive": 267, "Neutral": 212, "Negative": 173, "Irrelevant": 48}),
    ],
)
def test_real_exports(cli, data, tmp_path, stored, file, count, people, labels):
    cli("import-codings", tmp_path / "study.db", data / "exports" / file)
    study = Study.open(tmp_path / "study.db")
    found = Counter(pd.Series(list(stored().values())).explode().dropna())
    assert (items.count(study), len(coders.every(study))) == (count, people)
    assert (found.total() if isinstance(labels, int) else found) == labels


@pytest.mark.parametrize(
    ("file", "count", "text"),
    [
        ("exports/gadarian.RData", 341, "open.ended.response"),
        ("exports/spss-sample.sav", 5, "mychar"),
        ("exports/stata-sample.dta", 5, "mychar"),
        ("twitter-exports/twarc-v1-potus.csv", 200, "text"),
        ("twitter-exports/twarc2-v2.jsonl", 1, "text"),
        ("twitter-exports/api-v2-timeline.json", 5, "text"),
        ("twitter-exports/api-v1.1-timeline.json", 20, "text"),
    ],
)
def test_real_files_of_items_alone(cli, data, tmp_path, file, count, text):
    cli("import-codings", tmp_path / "s.db", data / file, fails=True)
    assert f"Text: {text}." in cli("import", tmp_path / "s.db", data / file).output
    assert items.count(Study.open(tmp_path / "s.db")) == count


@pytest.mark.parametrize("heads", ["A_tone,B_tone,A_topic,B_topic", "tone.A,tone.B,topic.A,topic.B"])
def test_a_column_for_each_coder_and_variable(load, stored, heads):
    load(f"id,{heads}\n1,good,bad,war,war\n2,bad,good,tax,tax\n")
    assert list(stored("tone").values()) == ["good", "bad", "bad", "good"]
    assert stored("topic") == {("1", "A"): "war", ("1", "B"): "war", ("2", "A"): "tax", ("2", "B"): "tax"}


def test_numbered_experts_and_workers_are_four_people(load):
    assert "by 4 coders" in load("id,expert_1,expert_2,crowd_1,crowd_2\n1,a,a,b,a\n2,b,b,b,a\n")


def test_a_coder_column_under_another_name(load, stored):
    load("id,username,label\n1,ann,a\n1,bo,b\n")
    assert stored() == {("1", "ann"): "a", ("1", "bo"): "b"}


@pytest.mark.parametrize("commands", [("import", "import-codings"), ("import-codings", "import")])
def test_both_imports_agree_on_items_without_ids(cli, tmp_path, stored, commands):
    (tmp_path / "in.csv").write_text("text,year,label\nThanks,2020,a\nThanks,2021,b\n")
    for command in commands:
        cli(command, tmp_path / "study.db", tmp_path / "in.csv")
    assert len(stored()) == items.count(Study.open(tmp_path / "study.db")) == 2


def test_edits_in_the_preview_become_the_mapping(tmp_path):
    (tmp_path / "in.csv").write_text("id,Coder A,Coder B\n1,a,b\n2,b,NA\n")
    file = read_tables([tmp_path / "in.csv"])
    shown = preview.category_counts(plan_import(file, CodingOptions(), None))
    assert shown.values.tolist() == [["NA", 1, ""], ["a", 1, "a"], ["b", 2, "b"]]
    edits = preview.changes(shown, shown.assign(Category=["NA", None, "c"]), "Category")
    assert plan_import(file, CodingOptions(map_category=edits), None).codings["label"].tolist() == [
        ("c",),
        ("c",),
        ("NA",),
    ]


def test_a_models_labels_beside_a_random_sample_are_not_part_of_it(cli, study, tmp_path):
    rows = [(f"i{n}", "LLM", "model", "good") for n in range(60)]
    rows += [(f"i{n}", "Ann", "expert", "bad") for n in range(15)]
    pd.DataFrame(rows, columns=["item_id", "coder", "role", "label"]).to_csv(tmp_path / "c.csv", index=False)
    cli("import-codings", study.path, tmp_path / "c.csv", "--random-sample")
    assert sample.members(study).tolist() == list(range(1, 16))


def test_a_models_labels_alone_declare_no_sample(study, load):
    output = load("item_id,coder,role,label\ni0,LLM,model,good\n", "--random-sample")
    assert "no person coded these" in output and len(sample.members(study)) == 0


def grid(**columns):
    """A table of 48 texts, in which each column repeats its values."""
    cells = {name: [values[n % len(values)] for n in range(48)] for name, values in columns.items()}
    texts = [f"Text {n} is about war and tax." for n in range(48)]
    return pd.DataFrame({"id": range(100, 148), "text": texts, **cells}).to_csv(index=False)


ABOUT = {"year": [2001, 2002], "agency": ["EPA", "FDA"], "lang": ["en"], "month": "123", "party": "DR"}


@pytest.mark.parametrize(
    "columns",
    [
        {"anna": "01", "ben": "01", "carla": "01"},
        {"anna": "01", "ben": "0011", "carla": "011"},
        {"anna": "0011", "ben": "1101"},
        {"c1": "01", "c2": "0011"},
        {"anna": ["yes", "no"], "ben": ["no", "no", "yes"]},
        {"label": "ab", "label2": "abb"},
    ],
)
@pytest.mark.parametrize("others", [{}, {"wave": "12"}, {"is_reply": "01"}, ABOUT])
def test_columns_are_coders_however_well_they_agree(load, stored, columns, others):
    load(grid(**columns, **others))
    assert Counter(coder for _, coder in stored()) == dict.fromkeys(columns, 48)


@pytest.mark.parametrize("values", ["123", "abc"])
@pytest.mark.parametrize("others", [{"wave": "12"}, ABOUT])
def test_columns_about_the_items_are_no_coders(load, values, others):
    assert "96 codings by 2 coders" in load(grid(anna=values, ben=values + values[0], **others))


def test_ticks_are_categories_with_one_in_every_row_or_the_codebooks_names(load, stored, new_study):
    new_study(0)
    load(grid(good="0011", bad="01", mixed="011"), "--add-categories")
    assert set(stored("tone")["103", "anna"]) == {"good", "bad"}
    load(grid(left="100", centre="010", right="001"))
    assert list(stored("label").values())[:3] == ["left", "centre", "right"]


@pytest.mark.parametrize(
    ("columns", "options", "count"),
    [
        ({"war": "01", "tax": "0011"}, "--shape indicators", "48 codings by 1 coder"),
        ({"fear": "1001", "joy": "0101", "awe": "0010"}, "--shape indicators", "48 codings by 1 coder"),
        ({"war": "01", "tax": "0011"}, "--shape wide", "96 codings by 2 coders"),
        ({"fear": "1000", "joy": "0100", "awe": "0010"}, "--shape indicators", "48 codings by 1 coder"),
        ({"fear": "10", "joy": "110", "awe": "1" + "0" * 23}, "--shape indicators", "48 codings by 1 coder"),
        (
            {"anna": "123", "ben": "1323", "visit": "12"},
            "--column anna --column ben",
            "96 codings by 2 coders",
        ),
        ({"anna": "ab", "ben": "abb", "in": "12", "out": "122"}, "--column anna --column ben", "by 2 coders"),
    ],
)
def test_an_unclear_table_is_refused_with_the_option_that_settles_it(load, columns, options, count):
    assert options in load(grid(**columns), fails=True)
    assert count in load(grid(**columns), *options.split())


def test_named_columns_with_other_values_are_variables(load, stored):
    load(grid(tone="ab", topic="cd"), "--column", "tone", "--column", "topic")
    assert (stored("tone")["100", "anna"], stored("topic")["100", "anna"]) == ("a", "c")


@pytest.mark.parametrize("command", ["import", "import-codings"])
def test_the_rows_left_out_overwrite_no_input(cli, tmp_path, command):
    (source := tmp_path / "in.csv").write_text(content := "id,text,label\n1,One,a\n")
    study = tmp_path / "study.csv"
    for given, out in (
        (source, tmp_path / ".." / tmp_path.name / "in.csv"),
        (tmp_path, source),
        (source, study),
    ):
        assert "files to read" in cli(command, study, given, "--left-out", out, fails=True).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


def test_a_final_label_beside_numbered_ones_is_no_coder(load, stored):
    load(grid(Answer1="ab", Answer2="abb", Answer=["a", "b", "no agreement"]))
    assert {coder for _, coder in stored()} == {"Answer1", "Answer2"}
