"""An import can be undone, and the study is then as if it had never been."""

import pandas as pd
import pytest

import intercoder
from annotator.core import codebook, coders, codings, items, sample
from annotator.files.tables import read_table
from annotator.transfer import erasure
from db import codings as stored_codings
from db import demand


@pytest.fixture
def load(cli, study, tmp_path):
    def run(rows, *options, fails=False):
        (tmp_path / "in.csv").write_text("item_id,coder,label\n" + "\n".join(rows))
        return cli("import-codings", study.path, tmp_path / "in.csv", *options, fails=fails).output

    return run


@pytest.fixture
def exported(cli, study, tmp_path):
    def run(name):
        cli("export", study.path, name, "-o", tmp_path / "out.csv")
        return read_table(tmp_path / "out.csv")

    return run


def labels(study):
    return codings.codings(study, codebook.variable(study), models=True)["label"].tolist()


def test_what_was_replaced_stands_again_in_any_order(cli, study, load):
    for label in ("good", "bad", "mixed"):
        load([f"i0,A,{label}"])
    steps = [("--set-aside", 2, ["mixed"]), ("--set-aside", 3, ["good"]), ("--set-aside", 1, [])]
    for option, number, expected in [*steps, ("--bring-back", 2, ["bad"]), ("--bring-back", 1, ["bad"])]:
        cli("imports", study.path, option, number)
        assert labels(study) == expected
    assert len(codings.history(study)) == 3
    assert "no import number 9" in cli("imports", study.path, "--set-aside", 9, fails=True).output


def test_a_wrong_mapping_leaves_no_trace_in_the_labels(cli, study, load, exported):
    load(["i0,A,good"])
    before = exported("labels")
    load(["i0,A,awful", "i1,B,bad"], "--add-categories", "--random-sample")
    load(["i0,A,x"], "--variable", "topic")
    after = exported("labels")
    for number in (2, 3):
        cli("imports", study.path, "--set-aside", number)
    assert exported("labels").equals(before)
    assert [[c.name for c in v.offered] for v in codebook.current(study).asked] == [["good", "bad", "mixed"]]
    assert exported("history")["label"].tolist() == ["good", "awful (set aside)", "bad", "x"]
    for number in (2, 3):
        cli("imports", study.path, "--bring-back", number)
    assert exported("labels").equals(after)


def test_the_file_can_come_again_with_other_roles_and_categories(cli, study, load):
    load(["i0,A,1|2"], "--variable", "topic")
    assert "role crowd in the study, not model" in load(["i0,A,good"], "--role", "model", fails=True)
    cli("imports", study.path, "--set-aside", 1)
    load(["i0,A,war"], "--variable", "topic", "--role", "expert")
    topic = codebook.variable(study, "topic")
    assert (topic.kind, topic.names, coders.named(study, "A").role) == ("nominal", ["war"], "expert")


def test_a_file_named_for_its_coder_keeps_no_name_after_an_erasure(cli, study, tmp_path):
    (tmp_path / "Rosalind.csv").write_text("id,text,label\nnew,A new text,good\n")
    cli("import-codings", study.path, tmp_path / "Rosalind.csv")
    assert "Rosalind.csv" in cli("imports", study.path).output
    coders.rename(study, coders.named(study, "Rosalind"), "R")
    erasure.erase(study, coders.named(study, "R"))
    assert b"Rosalind" not in study.path.read_bytes()


def test_a_sample_that_two_imports_declared_outlasts_one(cli, study, load):
    load([f"i{n},A,good" for n in range(12)], "--random-sample")
    load([f"i{n},B,good" for n in range(6)], "--random-sample")
    items.add_items(study, pd.DataFrame({"id": ["late"], "text": ["Late"]}), "late")
    cli("imports", study.path, "--set-aside", 1)
    assert sample.members(study).tolist() == [1, 2, 3, 4, 5, 6]
    assert sample.inclusion_probabilities(study).tolist() == pytest.approx([0.1] * 60 + [0])


def test_items_that_a_draw_has_reached_stay_sampled_and_go_out(cli, study, load):
    load([f"i{n},A,good" for n in range(30)], "--random-sample", "--role", "expert")
    sample.draw(study, 10)
    cli("imports", study.path, "--set-aside", 1)
    members = sample.members(study)
    assert (
        set(members) == set(items.random_numbers(study).nsmallest(len(members)).index) and len(members) > 10
    )
    assert demand.ask_again(study.db, 1, members.tolist()) == len(members)


@pytest.fixture
def outside(study):
    with intercoder.open(study.path) as opened:
        yield opened


def everything(study):
    return [study.export(name).to_csv() for name in ("items", "codings", "labels")]


WRONG = pd.DataFrame(
    {"id": ["n1", "n2"], "title": ["A", "B"], "body": ["One", "Two"], "coder": "Ann", "label": "good"}
)


def test_undo_takes_the_items_and_their_columns_and_the_file_can_come_again(outside):
    before = everything(outside)
    outside.add_codings(WRONG, text="title", random_sample=True)
    wrong = everything(outside)
    outside.imports(undo=1)
    assert everything(outside) == before
    outside.imports(bring_back=1)
    assert everything(outside) == wrong
    outside.imports(undo=1)
    outside.add_codings(WRONG, text="body")
    assert outside.export("codings")["text"].tolist() == ["One", "Two"]
    with pytest.raises(intercoder.UserError, match="belongs to another text"):
        outside.imports(bring_back=1)


def test_a_skip_does_not_block_undo_and_a_coded_item_stays(study, outside):
    outside.add_items(
        pd.DataFrame(
            {
                "id": ["n1", "n2", "n3", "n4"],
                "text": list("ABCD"),
                "year": ["", "2020", "", ""],
                "x": ["1", "", "", ""],
            }
        )
    )
    ann, tone = coders.add(study, "Ann", "expert"), codebook.variable(study)
    with study.write() as db:
        answers = [(61, "skipped", ""), (62, "coded", tone.value("good"))]
        stored_codings.add(
            db,
            [
                stored_codings.CodingRow(item, ann.id, 1, tone.id, state, value, "picked", 1)
                for item, state, value in answers
            ],
        )
    said = " ".join(outside.imports(undo="i1").attrs["notes"])
    assert "removes 3 items" in said and "1 will stay" in said
    assert items.table(study).iloc[60:].to_dict("records") == [
        {"id": "n2", "text": "B", "group": "", "year": "2020"}
    ]
    assert (items.count(study), items.every(study)[-1], items.imports(study)[-1].size) == (61, 62, 1)
    outside.imports(bring_back="i1")
    assert items.table(study)["x"].tolist()[60:] == ["1", "", "", ""] and len(items.imports(study)) == 2
    assert codings.history(study)["state"].tolist() == ["skipped", "coded"]


def test_undo_empties_the_cells_that_an_import_filled_in(outside):
    before = everything(outside)
    outside.add_items(outside.export("items").head(2).assign(year=2020))
    filled = everything(outside)
    outside.imports(undo="i1")
    assert everything(outside) == before
    outside.imports(bring_back="i1")
    assert everything(outside) == filled


def test_items_that_two_imports_share_go_with_the_last(study, outside):
    outside.add_codings(WRONG, text="body")
    outside.add_items(WRONG.assign(year=2020), text="body")
    outside.imports(undo=1)
    assert items.count(study) == 62
    outside.imports(undo="i1")
    assert (items.count(study), items.columns(study)) == (60, ["group"])


def test_an_erasure_reaches_what_is_undone(study, outside):
    rows = WRONG.assign(coder="Rosalind")
    outside.add_items(rows, text="body")
    outside.add_codings(rows, text="body")
    outside.imports(undo=1, set_aside="i1")
    erasure.erase(study, coders.named(study, "Rosalind"))
    assert b"Rosalind" not in study.path.read_bytes()
