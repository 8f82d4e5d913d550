import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

import intercoder
from annotator.analysis.agreement import group_errors, machine_methods
from annotator.core import codebook, items, sample
from annotator.core.study import Study
from learner.agreement.alt_test import alt_test
from learner.agreement.by_group import errors_by_group
from learner.agreement.ratings import encode


def noisy(count, care, seed):
    rng = np.random.default_rng(seed)
    return np.where(rng.random(count) < care, np.resize(list("gbm"), count), rng.choice(list("gbm"), count))


@pytest.mark.parametrize("name", ["wax.csv", "framing.csv", "cebab-stars.csv"])
def test_the_published_alt_tests_are_reproduced(data, tmp_path, cli, printed, name):
    case = json.loads((data / "llm-alt-test" / "expected.json").read_text())[name]
    cli("import-codings", tmp_path / "s.db", data / "llm-alt-test" / name)
    rows = printed("compare", tmp_path / "s.db", "--epsilon", case["epsilon"], "--level", case["kind"])
    found = rows[rows["section"] == "alt-test"].pivot(index="statistic", columns="coder", values="value")
    for model, figures in case["models"].items():
        assert found[model].to_dict() == pytest.approx(figures, abs=0.0051)


def test_the_alt_test_by_hand_on_a_scale():
    answers = np.random.default_rng(0).integers(1, 6, (4, 50)).astype(float)
    long = [(item, coder, answers[coder, item]) for coder in range(4) for item in range(50)]
    ratings = encode(pd.DataFrame(long, columns=["item", "coder", "label"]), ())
    first = alt_test(ratings.by([0, 1, 2]), ratings.by([3]), "interval", 0.1).iloc[0]
    person, machine = (-np.sqrt(((answers[who] - answers[1:3]) ** 2).mean(axis=0)) for who in (0, 3))
    gaps = (person >= machine).astype(float) - (machine >= person)
    expected = (machine >= person).mean(), ttest_1samp(gaps, 0.1, alternative="less").pvalue
    assert (first["advantage"], first["p"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("role", "people", "care", "words"),
    [
        (
            "expert",
            3,
            0.95,
            "LLM can replace an expert in coding “tone”. It does about as well as 3 of the 3",
        ),
        ("expert", 3, 0.2, "LLM has not shown that it can replace an expert"),
        ("crowd", 3, 0.95, "LLM can replace a non-expert"),
        ("expert", 1, 0.95, "have two people code the same 30"),
    ],
)
def test_one_sentence_says_whether_it_can_replace_a_coder(new_study, code, cli, role, people, care, words):
    study = new_study(120)
    for number in range(people):
        code(study, f"p{number}", role, noisy(120, 0.8, number))
    code(study, "LLM", "model", noisy(120, care, 9))
    assert words in cli("compare", study.path).stderr
    said = machine_methods.paragraph(study, codebook.variable(study))
    assert ("It passed the alternative annotator test" in said) == words.startswith("LLM can")


def test_a_machine_is_scored_on_the_weighted_sample_without_the_texts_that_its_prompt_quotes(
    study, code, printed
):
    sample.draw_stratified(study, "group", {"a": 15, "b": 3, "c": 3, "d": 3})
    drawn, hard = items.corpus(study).isin(sample.members(study)), items.column(study, "group") == "a"
    code(study, "Ann", "expert", "g" * 60)
    code(study, "LLM", "model", np.where(hard, "b", "g"))
    code(study, "Quoter", "model", np.where(drawn, "g", "."), blind=False)
    rows = printed("compare", study.path).query("statistic == 'agreement_with_people'")
    assert rows[["coder", "items", "value"]].to_numpy().tolist() == [["LLM", 24, pytest.approx(3 / 4)]]


def test_a_machine_that_is_right_on_average_but_leans_is_found(tmp_path):
    rng, count = np.random.default_rng(0), 900
    side = np.resize(["left", "centre", "right"], count)
    truth = rng.random(count) < np.resize([0.65, 0.5, 0.35], count)
    flips = {
        "fair": rng.random(count) < 0.2,
        "partial": (rng.random(count) < 0.4) & (((side == "right") & ~truth) | ((side == "left") & truth)),
    }
    ids = [f"i{n}" for n in range(count)]
    with intercoder.create(tmp_path / "s.db") as study:
        study.add_items(pd.DataFrame({"id": ids, "text": ids, "side": side}))
        for name, flipped in {"Ann": False, **flips}.items():
            labels = np.where(truth ^ flipped, "biased", "neutral")
            role = "model" if name in flips else "expert"
            study.add_codings(pd.DataFrame({"item_id": ids, "coder": name, "role": role, "label": labels}))
        table = study.compare(by="side")
    rows = table.query("coder == 'partial' and category == 'biased' and statistic == 'overuse'").set_index(
        "group"
    )
    assert (
        rows.loc["", "low"] < 0 < rows.loc["", "high"]
        and rows.loc["left", "high"] < 0 < rows.loc["right", "low"]
    )
    notes = " ".join(table.attrs["notes"])
    assert "partial leans with side" in notes and "fair shows no clear lean with side" in notes
    with Study.open(tmp_path / "s.db") as study:
        two = group_errors.by_group(study, codebook.variable(study), "imported", "side", ("left", "right"))
    left, right = two.query("coder == 'partial' and category == 'biased' and statistic == 'lean'")["value"]
    assert right == pytest.approx(-left) and 0.25 < right < 0.5


def test_a_fair_coder_is_seldom_said_to_lean():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        group = rng.integers(4, size=300)
        truth = (rng.random(300) < 0.2 + 0.2 * group) * rng.integers(1, 3, 300)
        answer = np.where(rng.random(300) < 0.7, truth, rng.integers(3, size=300))
        table = errors_by_group(
            np.eye(3)[answer], np.eye(3)[truth], rng.choice([1.0, 3.0], 300), group, False
        )
        alarms += (table["p"] < 0.05).any()
    assert alarms <= 8
