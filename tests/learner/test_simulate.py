import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score

import intercoder
from annotator.analysis.simulation import curves, labelled
from annotator.analysis.simulation.labelled import LabelledFile
from annotator.core import codebook
from learner import simulation
from learner.cycle import Recipe, Target
from learner.features.corpus import featurize
from learner.simulation import held_out, replay
from tests.support.harness import open_page
from tests.support.steps import click, tick


@pytest.fixture
def table(made_up):
    texts, y = made_up(160)
    return pd.DataFrame({"text": texts, "label": np.array(["money", "nature", "school"])[y.argmax(axis=1)]})


@pytest.fixture
def simulate(cli, tmp_path):
    def run(table, *options, test=None, fails=False):
        table.to_csv(tmp_path / "texts.csv", index=False)
        if test is not None:
            test.to_csv(tmp_path / "test.csv", index=False)
            options = (*options, "--test", tmp_path / "test.csv")
        usual = ("--budget", 40, "--seeds", 1, "--format", "csv")
        result = cli("simulate", tmp_path / "texts.csv", *usual, *options, fails=fails)
        return result.stderr if fails else (pd.read_csv(io.StringIO(result.stdout)), result.stderr)

    return run


def test_prints_a_row_every_twenty_labels_for_each_learner_and_seed(simulate, table):
    options = ("--learner", "default", "--learner", "paper", "--learner", "naive-bayes:entropy", "--seeds", 2)
    rows, _ = simulate(table, *options)
    assert list(rows) == ["learner", "seed", "labels", "macro_f1", "accuracy"]
    assert rows["labels"].tolist() == [20, 40] * 6
    assert rows.query("learner == 'default' and labels == 40")["macro_f1"].min() > 0.85


def test_an_untidy_file_gives_the_same_curve(simulate, table):
    untidy = table.assign(label=table["label"].where(table.index % 7 > 0, " " + table["label"].str.upper()))
    extra = pd.DataFrame({"text": ["", "no label", "none either"], "label": ["money", "", " "]})
    rows, notes = simulate(pd.concat([untidy, extra]).rename(columns=str.title))
    assert rows.equals(simulate(table)[0])
    assert "3 rows without" in notes


def test_na_among_numbers_is_no_label(simulate, table):
    coded = table.assign(label=table["label"].map({"money": "1", "nature": "2.0", "school": "NA"}))
    assert "in 2 categories" in simulate(coded)[1]


def test_scores_come_from_the_test_file_less_the_texts_of_the_pool(simulate, table):
    wrong = table[90:].assign(
        label=table["label"].map({"money": "nature", "nature": "school", "school": "money"})
    )
    rows, notes = simulate(table[:100], test=wrong)
    assert rows["accuracy"].max() < 0.2
    assert "10 texts" in notes


@pytest.mark.parametrize("option", ["--machine", "--context", "--column"])
def test_a_further_column_lifts_texts_that_tell_nothing(simulate, table, made_up, option):
    hint = table["text"] if option == "--context" else table["label"]
    table = table.assign(text=made_up(160, seed=1)[0], hint=hint)
    rows, notes = simulate(table, option, "hint", "--budget", 60, "--target", 0.5)
    assert rows["macro_f1"].iloc[-1] > 0.5 and "labels for macro-F1 0.50" in notes
    assert "does not reach macro-F1 0.50" in simulate(table, "--budget", 60, "--target", 0.5)[1]


def test_the_score_is_that_of_the_labels_a_study_exports(made_up, tmp_path):
    texts, y = made_up(300, shares=[0.7, 0.2, 0.1], clear=0.6)
    table = pd.DataFrame({"id": range(300), "text": texts, "label": np.array([*"abc"])[y.argmax(axis=1)]})
    table[:80].to_csv(tmp_path / "pool.csv", index=False)
    table[80:].to_csv(tmp_path / "test.csv", index=False)
    with intercoder.create(tmp_path / "study.db") as study:
        study.add_items(table[["id", "text"]])
        study.add_codings(
            table[:80].rename(columns={"id": "item_id"}).drop(columns="text").assign(coder="Ann")
        )
        exported, seed = study.predict(table[80:][["id", "text"]])["label"], study._study.seed
    corpus, truth, _ = curves.prepare(
        labelled.of_file(LabelledFile(tmp_path / "pool.csv", tmp_path / "test.csv"))
    )
    known = replace(truth.subset(slice(80)), random=np.zeros(80, dtype=bool))
    scores = simulation.tested(corpus, known, truth.subset(slice(80, None)), Recipe(), seed)
    assert scores["macro_f1"] == pytest.approx(f1_score(table["label"][80:], exported, average="macro"))


def test_multi_label_cells_and_a_pool_that_runs_out(simulate, table):
    both = table.assign(label=table["label"].map({"money": "a|b", "nature": "b", "school": ""}))
    rows, notes = simulate(both[:70], "--separator", "|", "--budget", 500)
    assert rows["labels"].tolist() == [20, 40, 49]
    assert rows["macro_f1"].iloc[-1] > 0.85
    assert "2 categories" in notes and "ran out" in notes


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda t: t, ("--learner", "svm:best"), "no learner"),
        (lambda t: t.rename(columns={"label": "topic"}), (), "no column “label”"),
        (lambda t: t.assign(label="one"), (), "same label"),
        (lambda t: t.assign(label=""), (), "under 20"),
        (lambda t: t.assign(label=t.index), (), "column of ids"),
        (lambda t: t, ("--column", "label"), "holds the labels"),
        (lambda t: t.assign(gpt="no idea"), ("--machine", "gpt"), "No cell of gpt"),
        (lambda t: t.assign(text="same"), (), "under 20"),
    ],
)
def test_mistakes_are_named(simulate, table, change, options, cause):
    assert cause in simulate(change(table), *options, fails=True)


@pytest.mark.parametrize("share", [0, 0.25])
def test_picks_depend_on_no_label_that_is_still_hidden(made_up, share):
    texts, y = made_up(200)
    corpus, rows = featurize(texts), np.arange(200)
    *_, second, third = replay(corpus, Target(rows, y), Recipe(), 1, 60, share)
    hidden = np.where(np.isin(rows, second.rows)[:, None], y, np.roll(y, 1, axis=1))
    *_, again = replay(corpus, Target(rows, hidden), Recipe(), 1, 60, share)
    assert np.array_equal(third.rows, again.rows)
    assert len(set(third.rows)) == 60
    assert 60 * share <= third.random.sum() <= 120 * share


def test_equal_texts_fall_on_one_side_of_the_split(made_up):
    test = held_out(made_up(100)[0] * 2, 0)
    assert np.array_equal(test[:100], test[100:])
    assert test.mean() == 0.3


def test_standings_say_when_the_weakest_was_matched():
    rows = pd.DataFrame(
        {
            "learner": [*"aaabbb"],
            "seed": 0,
            "labels": [20, 40, 60] * 2,
            "macro_f1": [0.4, 0.6, 0.8, 0.1, 0.3, 0.5],
        }
    )
    assert curves.standings(rows)["matched_at"].tolist() == [40, 60]


def test_a_study_is_replayed_with_its_codebook(sample):
    own = labelled.of_study(sample, variable := codebook.variable(sample))
    assert own.y.shape == (len(own.table), len(variable.names))
    assert curves.simulate(own, curves.SimulationOptions(budget=20, seeds=1)).rows["labels"].tolist() == [20]


def test_the_page_replays_an_uploaded_file(study, server, visitor, table, tmp_path):
    table[:60].to_csv(tmp_path / "texts.csv", index=False)
    page = visitor(server.owner_link(study))
    open_page(page, "Simulation")
    tick(page, "A labelled file")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "texts.csv")
    expect(page.get_by_text("Label column")).to_be_visible()
    click(page, "Run the simulation")
    expect(page.get_by_text("Picked from 42 texts of texts.csv, in 3 categories")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()


def test_a_test_file_with_other_names_for_the_categories_is_refused(simulate, table, tmp_path):
    table.assign(text=table["text"] + " again", label="x" + table["label"]).to_csv(
        tmp_path / "other.csv", index=False
    )
    assert "none of the categories" in simulate(table, "--test", tmp_path / "other.csv", fails=True)
