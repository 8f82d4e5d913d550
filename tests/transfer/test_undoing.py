"""An import of codings can be set aside, and the study is then as if it had never been."""

import pandas as pd
import pytest

from annotator.core import codebook, coders, codings, items, sample
from annotator.files.tables import read_table
from annotator.transfer import erasure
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
    assert "no import of codings number 9" in cli("imports", study.path, "--set-aside", 9, fails=True).output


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
    assert "Rosalind" in cli("imports", study.path).output
    erasure.erase(study, coders.named(study, "Rosalind"))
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
