import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.common.errors import UserError
from annotator.rollcall import choices
from annotator.rollcall.choices import ComparisonOptions
from annotator.rollcall.comparison import compare
from annotator.rollcall.scoring import score
from learner.rollcall.splits import later_splits, random_splits

QUICK = ("default", "majority")


def rows(result):
    return pd.read_csv(io.StringIO(result.stdout))


def test_the_command_prints_each_fold_of_each_model(cli, votes, tmp_path):
    votes.to_csv(tmp_path / "votes.csv", index=False)
    models = ["--model", "default", "--model", "xgboost", "--model", "majority"]
    options = ["--balance", "--format", "csv", "--curves", tmp_path / "curves.csv"]
    folds = rows(cli("rollcall", "evaluate", tmp_path / "votes.csv", *models, *options))
    assert folds.columns[:5].tolist() == ["model", "fold", "accuracy", "balanced_accuracy", "auc"]
    assert folds["fold"].tolist() == list(range(1, 11)) * 3 and set(folds["votes"]) == {6}
    means = folds.groupby("model")["accuracy"].mean()
    assert means["default"] > 0.9 and means["xgboost"] > 0.8 and means["majority"] == 0.5
    assert set(pd.read_csv(tmp_path / "curves.csv")["part"]) == {"training", "validation"}


def test_at_its_own_shares_the_majority_is_right_as_often_as_bills_pass(votes):
    summary = compare(votes, ComparisonOptions(QUICK)).summary.set_index("model")
    assert summary.loc["majority", ["accuracy", "balanced_accuracy", "auc"]].tolist() == pytest.approx(
        [2 / 3, 0.5, 0.5]
    )


def test_a_bill_voted_on_twice_teaches_nothing_about_itself():
    random = np.random.default_rng(1)
    names = ["".join(random.choice(list("bcdfghklm"), 9)) for _ in range(80)]
    twice = pd.DataFrame(
        {"id": f"{name}{n}", "text": f"{name} {n}", "bill_id": name, "outcome": ["pass", "fail"][number % 2]}
        for number, name in enumerate(names)
        for n in (1, 2)
    )
    assert compare(twice, ComparisonOptions(("default",), folds=5)).summary["auc"][0] < 0.7
    assert (
        compare(twice.drop(columns="bill_id"), ComparisonOptions(("default",), folds=5)).summary["auc"][0]
        > 0.9
    )


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 20), st.integers(0, 20), st.integers(110, 113)), min_size=1, max_size=40
    )
)
def test_no_text_or_bill_is_on_both_sides_and_no_later_congress_trains(drawn):
    texts, bills, congress = np.array(drawn).T
    words = texts.astype(str).tolist(), bills.astype(str).tolist()
    later = later_splits(*words, congress, 111)
    for split in (*random_splits(*words, texts % 2 == 0, 4, 1), *later):
        assert all(set(values[split.training]).isdisjoint(values[split.test]) for values in (texts, bills))
    assert all((congress[s.training] < s.fold).all() and (congress[s.test] == s.fold).all() for s in later)


def test_later_congresses_are_the_folds(votes):
    assert compare(votes, ComparisonOptions(("default",), from_congress=111)).folds["fold"].tolist() == [
        111,
        112,
    ]


def test_context_helps_where_wording_matters_only_under_two_thirds(votes):
    votes.loc[votes["requires"] == "1/2", "outcome"] = "pass"
    auc = compare(votes, ComparisonOptions(("default", "text"), folds=3, context=("requires",))).summary
    auc = auc.set_index("model")["auc"]
    assert auc["default"] == auc["text+requires"] > max(auc["text"] + 0.05, 0.95)
    bill = {"bad": "The plan covers levies and fines."}
    simple, two_thirds = (score(votes, bill, given={"requires": each}) for each in ("1/2", "2/3"))
    assert simple.forecasts[0].log_odds > two_thirds.forecasts[0].log_odds + 1
    assert "required majority is 2/3" in two_thirds.assumption


def test_a_phrase_that_gives_the_outcome_away_is_named(votes):
    shuffled = votes.assign(outcome=votes["outcome"].sample(frac=1, random_state=0).to_numpy())
    assert not compare(shuffled, ComparisonOptions(("majority",))).warnings
    marked = shuffled.assign(
        text=shuffled["text"] + shuffled["outcome"].map({"pass": " Signed.", "fail": ""})
    )
    assert (
        "“signed” (100% of passed, 0% of failed)"
        in compare(marked, ComparisonOptions(("majority",))).warnings[0]
    )


def test_a_fold_of_one_outcome_has_no_auc_and_says_why(votes):
    found = compare(votes[(votes["outcome"] == "pass") | (votes.index < 12)], ComparisonOptions(("default",)))
    assert found.folds["auc"].isna().sum() == 6 and "no balanced accuracy or AUC" in found.notes[-1]


@pytest.mark.parametrize(
    ("change", "design", "message"),
    [
        (
            lambda votes: votes.assign(outcome="pass"),
            ComparisonOptions(QUICK, balance=True),
            "2 passed and 2 failed",
        ),
        (lambda votes: votes, ComparisonOptions(QUICK, from_congress=110), "a later Congress"),
        (lambda votes: votes, ComparisonOptions(QUICK, from_congress=120), "No vote is from Congress 120"),
        (
            lambda votes: votes.drop(columns="congress"),
            ComparisonOptions(QUICK, from_congress=111),
            "no Congress",
        ),
        (
            lambda votes: votes.assign(yeas="1"),
            ComparisonOptions(QUICK, context=("yeas",)),
            "no column “yeas”",
        ),
    ],
)
def test_what_cannot_be_evaluated_says_why(votes, change, design, message):
    with pytest.raises(UserError, match=message):
        compare(change(votes), design)


def test_without_pytorch_the_other_models_run_and_the_way_to_install_it_is_named(votes, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    found = compare(votes, ComparisonOptions(folds=2))
    assert (
        found.summary["model"].tolist() == ["default", "text", "xgboost", "majority"]
        and choices.INSTALL in found.notes
    )
    with pytest.raises(UserError, match=r"intercoder\[deep\]"):
        compare(votes, ComparisonOptions(("ptcn",)))


def test_no_page_and_no_command_loads_pytorch():
    program = (
        "import importlib, pkgutil, sys, intercoder.cli, pages, learner.rollcall.ptcn\n"
        "names = [page.name for page in pkgutil.walk_packages(pages.__path__, 'pages.')]\n"
        "for name in names: importlib.import_module(name)\n"
        "print('pages.findings.rollcall' in names, 'torch' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.split() == ["True", "False"], printed.stderr


def test_a_new_bill_is_scored_by_the_passage_that_matters(votes):
    bill = "To improve the river. The Secretary shall review each grant. The plan covers {}. It ends in May."
    found = score(votes, {"good": bill.format("parks and trails"), "bad": bill.format("levies and fines")})
    good, bad = found.forecasts
    assert good.probability(0.5) > 0.7 and bad.probability(0.5) < 0.3 and found.rate == pytest.approx(2 / 3)
    strongest = found.passages(strongest=1).set_index("bill")
    assert strongest["passage"].str.startswith("The plan covers").all()
    assert strongest["effect"]["good"] > 0 > strongest["effect"]["bad"]
    even, usual = bad.probability(0.5), bad.probability(0.96)
    assert usual / (1 - usual) == pytest.approx(24 * even / (1 - even))


def test_shuffled_outcomes_leave_a_forecast_near_the_base_rate(votes):
    shuffled = votes.assign(outcome=votes["outcome"].sample(frac=1, random_state=0).to_numpy())
    found = score(shuffled, {"old": votes["text"][0], "new": "The plan covers levies."}, "xgboost")
    assert found.forecasts[1].probability(0.8) == pytest.approx(0.8, abs=0.15)
    assert found.warnings == ("old is among the votes, so the model was fitted without it.",)


def test_a_bill_among_the_votes_is_scored_without_its_own_outcome(votes):
    bill, flipped = {"old": votes["text"][0]}, votes.copy()
    flipped.loc[0, "outcome"] = "fail" if votes["outcome"][0] == "pass" else "pass"
    first, second = (score(each, bill, "xgboost").forecasts[0].log_odds for each in (votes, flipped))
    assert first == second


def test_the_heading_of_a_scored_bill_changes_nothing(cli, congress_folder, tmp_path):
    cli("rollcall", "import", tmp_path / "votes.db", congress_folder)
    for name, heading in (("ih", "A BILL"), ("eh", "AN ACT")):
        (tmp_path / f"{name}.txt").write_text(
            f"112th CONGRESS\n\n{heading}\n\nTo set fines. The plan covers levies."
        )
    bills = tmp_path / "ih.txt", tmp_path / "eh.txt"
    scored = rows(
        cli("rollcall", "score", tmp_path / "votes.db", *bills, "--base-rate", 0.5, "--format", "csv")
    )
    assert scored["probability"][0] == scored["probability"][1] < 0.3 and scored["balanced_accuracy"][0] > 0.9


def test_a_resolution_of_one_long_sentence_is_cut_into_passages_that_hold_all_of_it(votes):
    text = "Honoring the river. " + " ".join(
        f"Whereas {n} parks lie (a) in the U.S. county;" for n in range(60)
    )
    passages = score(votes, {"long": text}).passages()["passage"]
    assert len(passages) == 24 and passages[0] == "Honoring the river." and " ".join(passages) == text


def test_a_bill_that_tells_nothing_gets_the_base_rate(votes):
    """Few votes, nearly all passed, and texts that differ only in a number."""
    votes = votes[:40].assign(
        text=[f"To name post office {n + 1000}." for n in range(40)], outcome=["fail"] * 5 + ["pass"] * 35
    )
    [forecast] = score(votes, {"new": "To name post office."}, "xgboost").forecasts
    assert forecast.probability(0.3) == pytest.approx(0.3, abs=0.01)


def test_the_curves_do_not_take_an_inputs_place(cli, tmp_path):
    (votes := tmp_path / "votes.csv").write_text("text,label\n")
    assert "files to read" in cli("rollcall", "evaluate", votes, "--curves", votes, fails=True).stderr
