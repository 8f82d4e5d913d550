import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from annotator.analysis.agreement import (
    charts,
    comparison,
    conclusion,
    diagnosis,
    experiment,
    reliability,
    verdict,
)
from annotator.analysis.agreement.comparison_rows import CompareOptions, comparison_table
from annotator.analysis.agreement.scope import scope
from annotator.core import codebook
from annotator.core.codebook import Category, Variable
from learner.agreement.rates import differences, shares


def noisy(items, care, seed):
    """Answers that follow the fixture's texts with this probability."""
    rng = np.random.default_rng(seed)
    return np.where(rng.random(items) < care, np.resize(list("gbm"), items), rng.choice(list("gbm"), items))


def team(study, code, experts, crowd, items):
    for seed, (role, care) in enumerate(
        [*(("expert", care) for care in experts), *(("crowd", care) for care in crowd)]
    ):
        code(study, f"{role}{seed}", role, noisy(items, care, seed))
    return study, codebook.variable(study), "imported"


def test_a_coders_scores_equal_scikit_learn_and_wilson(study, code):
    table = comparison.against_experts(*team(study, code, [1], [0.5], 60)).query("coder == 'crowd1'")
    truth, given = noisy(60, 1, 0), noisy(60, 0.5, 1)
    precision, recall, *_ = precision_recall_fscore_support(truth, given, labels=list("gbm"))
    overuse = [(given == label).mean() - 1 / 3 for label in "gbm"]
    assert table["value"].tolist() == pytest.approx([(truth == given).mean(), *precision, *recall, *overuse])
    limits = binomtest(int((truth == given).sum()), 60).proportion_ci(method="wilson")
    assert table[["low", "high"]].iloc[0].tolist() == pytest.approx(list(limits))


def test_ties_earn_part_credit_and_an_expert_is_held_out(study, code):
    code(study, "Ann", "expert", "gggg")
    code(study, "Bo", "lead", "ggbb")
    code(study, "Cy", "crowd", "gggg")
    code(study, "Di", "crowd", "gmmm")
    code(study, "LLM", "model", "mmmm")
    table = comparison.against_experts(study, codebook.variable(study), "imported")
    accuracy = comparison.overview(table).set_index("coder")["accuracy"]
    expected = {"One expert": 0.5, "Ann": 0.5, "Cy": 0.75, "Di": 0.25, "Non-experts' majority": 0.5, "LLM": 0}
    assert accuracy[list(expected)].to_dict() == expected
    assert table.query("coder == 'Cy' and category == 'bad' and statistic == 'precision'")["reason"].item()


def test_over_and_under_use_are_named(study, code):
    code(study, "Ann", "expert", "gbm" * 20)
    code(study, "Bo", "crowd", "ggm" * 20)
    rows = comparison.overview(comparison.against_experts(study, codebook.variable(study), "imported"))
    assert rows.set_index("coder").loc["Bo", ["overuses", "underuses"]].tolist() == ["good", "bad"]


def test_intervals_cover_when_an_items_coders_err_together():
    rng = np.random.default_rng(0)
    runs, items = 1000, 50
    right = rng.binomial(5, rng.beta(0.8, 0.2, (runs * items, 1))) / 5
    run, weight = np.arange(runs).repeat(items), rng.choice([1.0, 3.0], runs * items)
    gaps = right - (rng.random(right.shape) < 0.9)
    for found, truth in (
        (shares(right, np.ones_like(right), weight, run), 0.8),
        (differences(gaps, weight, run), -0.1),
    ):
        assert 0.93 <= ((found.low <= truth) & (truth <= found.high)).mean() <= 0.985


def test_the_pooling_curve_follows_the_binomial_law(new_study, code):
    study = new_study(900)
    rng = np.random.default_rng(0)
    truth = rng.random(900) < 0.5
    for number, right in enumerate([1, 0.85, *[0.7] * 7]):
        answers = np.where(truth == (rng.random(900) < right), "g", "b")
        code(study, f"c{number}", "expert" if number < 2 else "crowd", answers)
    curve = comparison.pooling(study, codebook.variable(study), "imported")
    # Either expert is the reference half of the time.
    expected = [0.925 * p + 0.075 * (1 - p) for p in (0.7, 0.7, 0.784, 0.784, 0.837, 0.874)]
    assert curve.query("method == 'majority'")["value"].tolist() == pytest.approx(expected, abs=0.025)
    assert curve["value"][0] == pytest.approx(0.85, abs=0.025)
    assert curve["gap"][1:].tolist() == pytest.approx((curve["value"][1:] - curve["value"][0]).tolist())
    costs = comparison.with_costs(curve, 0.5, 0.05).set_index(["method", "workers"])["cost"]
    assert (costs["expert", 1], costs["majority", 3]) == pytest.approx((500, 150))


@pytest.mark.parametrize(
    ("experts", "crowd", "items", "words"),
    [
        ([0.9, 0.9], [0.8] * 5, 300, "takes [2-5] non-experts to match one expert in coding “tone”"),
        ([0.95, 0.95], [0.3] * 3, 300, "fall short"),
        ([0.9, 0.9], [0.9], 20, "too few items to tell .* the same 20"),
        ([0.9, 0.9], [0.9], 40, "too few items to tell .* On 40"),
        ([0.9], [0.8] * 2, 60, "have two experts"),
        ([0.9], [0.1] * 2, 60, "too seldom"),
        ([0.4, 0.4], [0.9], 300, "low bar"),
        ([], [0.9, 0.9], 60, "No expert"),
        ([0.9, 0.9], [], 60, "Only experts"),
    ],
)
def test_the_conclusion_follows_the_evidence(new_study, code, experts, crowd, items, words):

    assert re.search(words, conclusion.conclusion(*team(new_study(items), code, experts, crowd, items)))


def test_the_experiment_separates_learnable_from_right(new_study, code):
    study = new_study(90)
    code(study, "Ann", "expert", "gbm" * 30)
    code(study, "Swapper", "crowd", "bgm" * 30)
    found = experiment.run(
        study, codebook.variable(study), "imported", experiment.ExperimentOptions("Bad", "naive-bayes", 2)
    )
    f1 = found.scores.query("statistic == 'f1'").set_index(["source", "against"])
    assert f1["value"].tolist() == [1, 1, 1, 0]
    assert f1["low"].iloc[0] == pytest.approx(1 - 3 / 30)  # Thirty right answers do not show perfection.
    assert f1.loc[("Swapper", "experts"), "gap_high"] < 0
    assert "experts' labels train the better" in conclusion.of_experiment(found)
    terms = experiment.side_by_side(found.terms)
    assert "awful" in terms["Experts"].tolist() and "splendid" in terms["Swapper"].tolist()


@pytest.mark.parametrize(
    ("f1", "accuracy", "words"),
    [
        (0, 0, "about as good"),
        (0, -0.04, "may cost accuracy"),
        (-0.025, 0, "Too few"),
        (-0.1, 0, "The experts' labels train"),
    ],
)
def test_the_experiments_conclusion(f1, accuracy, words):
    gaps = [("Experts", "f1", np.nan), ("Bo", "f1", f1), ("Bo", "accuracy", accuracy)]
    scores = pd.DataFrame(gaps, columns=["source", "statistic", "gap"]).assign(against="experts", value=0.7)
    scores["role"] = ["expert", "crowd", "crowd"]
    scores = scores.assign(gap_low=scores["gap"] - 0.03, gap_high=scores["gap"] + 0.03)
    assert words in conclusion.of_experiment(experiment.Experiment("good", "", 100, 3, scores, None, ""))


def test_the_experiment_trains_for_every_coder_or_says_why_not(new_study, code, cli, printed):
    study = new_study(90)
    code(study, "Ann", "expert", "gbm" * 30)
    code(study, "Bo", "expert", "gbm" * 30)
    code(study, "Half", "crowd", "gbm" * 15)
    code(study, "Never", "crowd", "b" * 45, start=45)
    code(study, "Brief", "crowd", "gbm" * 3)
    options = ("--category", "good", "--learner", "naive-bayes", "--repeats", 1)
    rows = printed("compare", study.path, *options).query("statistic == 'f1_against_experts'")
    rows = rows.set_index("coder").loc[["Ann", "Bo", "Half", "Never", "Brief"]]
    assert rows["items"].tolist() == [90, 90, 45, 45, 0]
    assert rows["value"].tolist()[:4] == [1, 1, 1, 0]
    assert "It takes 30 items" in rows.loc["Brief", "reason"]
    assert "No classifier was trained for Brief" in cli("compare", study.path, *options).stderr


def test_labels_that_the_texts_do_not_explain_are_not_learnt(new_study, code):
    study = new_study(120)
    team(study, code, [0], [0], 120)
    scores = experiment.run(
        study, codebook.variable(study), "imported", experiment.ExperimentOptions("good", repeats=1)
    ).scores
    assert scores.query("statistic == 'f1'")["value"].max() < 0.55


def test_codings_without_texts_are_compared_but_not_trained_on(tmp_path, cli):
    lines = [f"{i},{role},{role},{'ab'[i % 2]}," for i in range(60) for role in ("expert", "crowd")]
    (tmp_path / "c.csv").write_text("\n".join(["item_id,coder,role,label,text", *lines]))
    cli("import-codings", tmp_path / "s.db", tmp_path / "c.csv")
    assert "expert's on 100%" in cli("compare", tmp_path / "s.db").stderr
    assert "different texts" in cli("compare", tmp_path / "s.db", "--train", fails=True).stderr


def test_the_command(study, code, cli, printed):
    team(study, code, [1, 0.9], [0.7, 0.7], 60)
    code(study, "LLM", "model", noisy(60, 1, 0))
    rows = printed("compare", study.path, "--crowd-rate", 0.1, "--learner", "naive-bayes", "--repeats", 1)
    assert rows["section"].unique().tolist() == [
        "against-experts",
        "pairwise",
        "pooling",
        "alt-test",
        "machines",
        "classifier",
        "terms",
    ]
    assert rows.query("statistic == 'cost_per_1000_items'")["value"].tolist() == [100, 200, 100, 200]
    assert "LLM" in rows.query("section == 'classifier'")["coder"].tolist()
    assert "LLM agrees with an expert on" in cli("compare", study.path).stderr
    assert "no category" in cli("compare", study.path, "--category", "nope", fails=True).stderr


@pytest.mark.parametrize("seed", range(15))
def test_any_small_team_gets_numbers_or_reasons(new_study, code, seed):
    rng = np.random.default_rng(seed)
    study, kind = new_study(8), ("nominal", "ordinal", "multi-label")[seed % 3]
    names = ["good", "bad", "mixed"][: rng.integers(1, 4) if kind == "multi-label" else 3]
    variable = Variable("v", kind, tuple(map(Category, names)))
    book = codebook.save(study, replace(codebook.current(study), variables=(variable,)))
    variable, used, missing = codebook.variable(study), list("gbm")[: rng.integers(1, 4)], rng.random() * 0.8
    assert book.asked == (variable,)
    for number in range(rng.integers(1, 7)):
        sets = [tuple(name for name in names if rng.random() < 0.3) for _ in range(8)]
        answers = [
            "." if rng.random() < missing else each
            for each in (sets if variable.multi else rng.choice([*used, "?"], 8))
        ]
        code(study, f"c{number}", rng.choice(["expert", "expert", "crowd", "crowd", "model"]), answers)
    draw = scope(study, variable).draw
    for rows in (
        reliability.report(study, [variable]),
        comparison_table(study, CompareOptions(rates=(1, 1)))[0],
    ):
        assert (np.isfinite(rows["value"].astype(float)) == (rows["reason"] == "")).all()
        bounded = rows.dropna(subset="low")
        assert (
            (bounded["low"] <= bounded["value"] + 1e-9) & (bounded["value"] <= bounded["high"] + 1e-9)
        ).all()
    assert "nan" not in verdict.summary(study, variable) + conclusion.conclusion(study, variable, draw)
    if not reliability.alpha(study, variable)["reason"].item():
        without = diagnosis.without_each(study, variable, "all")
        assert (without["alpha"].notna() == (without["reason"] == "")).all()
        for pair in diagnosis.confusions(study, variable, "all").itertuples():
            assert (
                len(diagnosis.confused_items(study, variable, "all", None, pair.first, pair.second))
                == pair.items
            )
        assert charts.categories(reliability.by_category(study, variable), variable).to_dict()["layer"]


def test_two_crowd_coders_are_judged_by_their_majority(study, code):
    for name, role in (("Ann", "expert"), ("Bo", "crowd"), ("Cy", "crowd")):
        code(study, name, role, "gbm" * 20 if name != "Cy" else "gbg" * 20)
    said = conclusion.conclusion(study, codebook.variable(study), "imported")
    assert "more weight" not in said and "go by their majority" in said
