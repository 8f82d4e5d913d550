import io
import json

import numpy as np
import pandas as pd
import pytest

from annotator.analysis.findings import planning, shares
from annotator.analysis.findings.evidence import fitted_evidence, latest_evidence
from annotator.analysis.findings.grouping import Grouping, suggested_column
from annotator.core import codebook, items, sample
from annotator.core.codebook import Category, Variable
from tests.support.acting import imported


@pytest.fixture
def estimate(cli):
    def run(made, *options):
        printed = cli("estimate", made.path, "--format", "csv", *options).stdout
        return pd.read_csv(io.StringIO(printed), keep_default_na=False, na_values=[""])

    return run


def corrected(rows, category="may"):
    return rows[(rows["method"] == "corrected") & (rows["category"] == category)].set_index("group")


def truth(made):
    table = items.table(made.study, items.corpus(made.study))
    return (table["truth"] == "may").groupby(table["law"]).mean(), (table["truth"] == "may").mean()


def test_three_methods_for_the_corpus_and_each_group(statutes, estimate):
    made = statutes().sampled(90)
    rows = estimate(made, "--by", "law")
    assert len(rows) == 3 * 2 * 7 and set(rows["method"]) == {
        "corrected",
        "classify-and-count",
        "labels-only",
    }
    found, (by_law, overall) = corrected(rows), truth(made)
    assert found["share"].tolist() == pytest.approx([overall, *by_law], abs=0.03)
    assert (rows["low"] <= rows["share"]).all() and (rows["share"] <= rows["high"]).all()
    assert rows.groupby(["method", "group"])["share"].sum().tolist() == pytest.approx([1] * 21)
    assert found.at["all", "labels"] == 90 and found.at["all", "extra_codings"] > 90


def test_without_a_random_sample_there_is_no_corrected_share(statutes, cli):
    made = statutes().code(range(1, 31))
    result = cli("estimate", made.path, "--format", "json")
    rows = {row["method"]: row for row in json.loads(result.stdout)}
    assert [rows["corrected"][name] for name in ("share", "low", "high")] == [None] * 3
    assert rows["labels-only"]["low"] is None and "coded items alone" in rows["labels-only"]["note"]
    assert rows["classify-and-count"]["share"] > 0 and "no random sample" in result.stderr


def test_without_labels_everything_is_undefined(statutes, estimate):
    rows = estimate(statutes(), "--by", "law")
    assert rows["share"].isna().all() and rows["note"].notna().all()


def test_items_without_texts_are_estimated_from_their_labels(tmp_path, cli):
    (tmp_path / "codings.csv").write_text("item_id,coder,label\n1,a,x\n2,a,y\n3,a,y\n4,a,y\n")
    cli("import-codings", tmp_path / "s.db", tmp_path / "codings.csv", "--random-sample")
    rows = pd.read_csv(io.StringIO(cli("estimate", tmp_path / "s.db", "--format", "csv").stdout))
    assert corrected(rows, "x").loc["all", ["share", "low", "high"]].tolist() == [0.25] * 3


def test_awkward_group_values_each_get_a_row(statutes, estimate):
    values = ["", "  ", "EPA", "EPA ", "all", "NA", "law 10", "law 9"]
    made = statutes(law=lambda n: values[n % 8]).sampled(60)
    found = corrected(estimate(made, "--by", "law"))
    assert found["items"].to_dict() == {
        "all": 360, "all (law)": 45, "EPA": 90, "law 9": 45, "law 10": 45, "NA": 45, "(empty)": 90,
    }  # fmt: skip
    assert list(found.index[3:5]) == ["law 9", "law 10"]


def test_ten_thousand_groups_mostly_without_a_sampled_item(statutes):
    made = statutes(20_000, law=lambda n: f"law {n // 2}").sampled(40)
    found = corrected(shares.shares(made.study, latest_evidence(made.study, made.variable), Grouping("law")))
    empty = found[found["labels"] == 0]
    assert len(found) == 10_000 and len(empty) >= 9_960
    assert empty["share"].isna().all() and set(empty["note"]) == {"no sampled item"}
    assert set(empty["low"]) == {0} and set(empty["high"]) == {1}


def test_open_items_are_counted_and_widen_the_interval(statutes, estimate):
    made = statutes().sampled(60)
    before = corrected(estimate(made)).loc["all"]
    tied = items.table(made.study, sample.members(made.study)[:12])
    imported(
        made.study,
        [(row.id, "Bo", "expert", "may" if row.truth == "must" else "must") for row in tied.itertuples()],
    )
    after = corrected(estimate(made)).loc["all"]
    assert (after["labels"], after["open"]) == (48, 12)
    assert after["high"] - after["low"] > before["high"] - before["low"] + 0.1


def test_a_later_import_is_bounded_until_it_is_sampled(statutes, estimate):
    made = statutes().sampled(90)
    made.add([n for n in range(360, 960) if n // 6 % 10 == 0], law=lambda n: "new")
    before = corrected(estimate(made, "--by", "law"))
    assert (
        before.at["all", "unreached"] == 60 and before.at["all", "high"] - before.at["all", "low"] > 60 / 420
    )
    assert np.isnan(before.at["new", "share"])
    assert planning.catch_up(made.study, latest_evidence(made.study, made.variable)) == 15
    assert set(sample.inclusion_probabilities(made.study)) == {0.25}
    after = corrected(estimate(made.code()))
    assert after.at["all", "unreached"] == 0 and after.at["all", "share"] == pytest.approx(
        truth(made)[1], abs=0.02
    )


def test_excluded_items_leave_the_corpus(statutes, estimate):
    made = statutes().sampled(120)
    items.exclude(made.study, [n + 1 for n in range(360) if n % 6 < 3])
    found = corrected(estimate(made, "--by", "law"))
    assert list(found.index) == ["all", "law 3", "law 4", "law 5"]
    assert found.at["all", "share"] == pytest.approx(truth(made)[1], abs=0.03)


def test_a_planned_draw_is_queued_and_reaches_its_margin(statutes, estimate):
    made = statutes(1200, law=lambda n: ["big", "big ", "big", "big", "big", "small"][n % 6]).sampled(40)
    plan = estimate(made, "--by", "law", "--margin", 0.06, "--draw")
    assert len(sample.members(made.study)) == 40 + plan["more"].sum() > 60
    chances = sample.inclusion_probabilities(made.study).groupby(items.column(made.study, "law")).mean()
    assert chances["small"] > 2 * chances["big"]
    found = corrected(estimate(made.code(), "--by", "law"))
    assert ((found["high"] - found["low"]) / 2 < 0.065).all()
    assert found.at["all", "share"] == pytest.approx(truth(made)[1], abs=0.02)
    assert estimate(made, "--by", "law", "--margin", 0.06)["more"].sum() <= 2


def test_the_difference_between_two_groups(statutes, estimate):
    row = estimate(statutes().sampled(150), "--by", "law", "--difference", "law 5", "law 0").iloc[0]
    assert 0.2 < row["low"] < 0.5 < row["high"] and row["difference"] == pytest.approx(0.5, abs=0.05)


def test_shares_by_quarter(statutes, estimate):
    found = corrected(estimate(statutes().sampled(60), "--by", "date", "--period", "quarter"))
    assert found["items"].to_dict() == {"all": 360} | {f"2020-Q{n}": 90 for n in (1, 2, 3, 4)}


def test_a_multi_label_variable(statutes, estimate):
    made = statutes(
        variables=(Variable("tags", "multi-label", (Category("may"), Category("point"), Category("no"))),)
    )
    sample.draw(made.study, 80)
    table = items.table(made.study, sample.members(made.study))
    imported(
        made.study,
        [(r.id, "Ann", "expert", ("may",) * (r.truth == "may") + ("point",)) for r in table.itertuples()],
    )
    found = estimate(made).query("method == 'corrected'")
    assert found["share"].tolist() == pytest.approx([truth(made)[1], 1, 0], abs=0.03)


def test_items_that_a_question_does_not_apply_to_are_not_open(statutes):
    made = statutes()
    who = Variable(
        "who", categories=(Category("state"), Category("firm")), only_if=(made.variable.standing[0].id,)
    )
    book = codebook.current(made.study)
    codebook.save(made.study, codebook.Codebook("", (*book.variables, who)))
    table = items.table(made.study, sample.members(made.sampled(90).study))
    imported(
        made.study, [(id, "Ann", "expert", "state") for id in table["id"][table["truth"] == "may"]], "who"
    )
    known = fitted_evidence(made.study, codebook.variable(made.study, "who"))
    found = corrected(shares.shares(made.study, known), "state").loc["all"]
    assert (found["labels"], found["open"]) == (90, 0)
    assert found["share"] == pytest.approx(truth(made)[1], abs=0.03)
    within = corrected(shares.shares(made.study, known, applicable=True), "state").loc["all"]
    assert within["low"] < within["share"] == pytest.approx(1, abs=0.02)


def test_the_regression_export_reproduces_the_corrected_share(statutes, estimate, tmp_path):
    made = statutes().sampled(70).code(range(1, 40))
    share = corrected(estimate(made, "--export", tmp_path / "items.csv")).at["all", "share"]
    table = pd.read_csv(tmp_path / "items.csv")
    assert table["corrected_may"].mean() == pytest.approx(share)
    assert table["label_may"].notna().sum() == table["sampled"].sum() == 70
    assert table["inclusion_probability"].tolist() == pytest.approx([70 / 360] * 360)
    assert list(table.columns[-3:]) == ["law", "date", "truth"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "nope"], "no column nope"),
        (["--period", "year"], "needs a column"),
        (["--by", "law", "--period", "year"], "name no year"),
        (["--by", "date", "--period", "aeon"], "no period aeon"),
        (["--by", "law", "--difference", "law 1", "nope"], "no group nope"),
        (["--margin", "5"], "give 0.05"),
        (["--draw"], "--margin"),
    ],
)
def test_a_mistake_is_one_sentence(statutes, cli, options, cause):
    assert cause in cli("estimate", statutes(12).path, *options, fails=True).stderr


def test_chosen_items_that_a_new_draw_takes_in_do_not_bias_the_share(statutes, estimate):
    made = statutes(1200).sampled(60)
    made.code(items.table(made.study).query("truth == 'may'").index)
    before = corrected(estimate(made)).loc["all"]
    sample.draw(made.study, 300)
    after = corrected(estimate(made)).loc["all"]
    assert (after["labels"], after["open"], after["share"]) == (60, 300, pytest.approx(before["share"]))
    assert after["share"] == pytest.approx(truth(made)[1], abs=0.03)
    assert corrected(estimate(made.code())).at["all", "labels"] == 360


def test_a_column_of_the_users_own_labels_is_not_proposed_for_groups(statutes):
    made = statutes(120, law=lambda n: ["May", "must", ""][n % 3])
    assert suggested_column(made.study) == "date"


def test_a_group_named_like_a_formula_is_guarded_unless_asked_for_verbatim(new_study, cli):
    study = new_study(0)
    items.add_items(
        study, pd.DataFrame({"id": ["a", "b"], "text": ["One", "Two"], "account": "@EPA"}), "test"
    )
    imported(study, [("a", "Ann", "expert", "good"), ("b", "Ann", "expert", "bad")])
    safe, exact = (
        set(
            pd.read_csv(
                io.StringIO(cli("estimate", study.path, "--by", "account", "--format", style).stdout)
            )["group"]
        )
        for style in ("csv", "verbatim-csv")
    )
    assert (safe, exact) == ({"all", "'@EPA"}, {"all", "@EPA"})


def test_a_plan_by_period_draws_by_period_and_can_be_taken_back(statutes, estimate):
    made = statutes(1200).sampled(40)
    plan = estimate(made, "--by", "date", "--period", "quarter", "--margin", 0.08, "--draw")
    assert plan["group"].tolist() == [f"2020-Q{n}" for n in (1, 2, 3, 4)] and plan["more"].min() > 0
    assert len(sample.members(made.study)) == 40 + plan["more"].sum() < 400
    assert corrected(estimate(made, "--take-back")).loc["all", ["labels", "open"]].tolist() == [40, 0]


def test_a_first_sample_is_still_offered_after_a_few_items(statutes):
    made = statutes(1500).sampled(8)
    assert planning.catch_up(made.study, latest_evidence(made.study, made.variable)) == 192


def test_a_set_number_of_items_is_drawn_exactly(statutes, estimate):
    made = statutes(1200).sampled(60)
    assert estimate(made, "--more", 75, "--draw")["more"].item() == 75 == len(sample.members(made.study)) - 60
    chances = sample.inclusion_probabilities(made.study)
    assert chances.nunique() > 1 and (1 / chances[sample.members(made.study)]).sum() == pytest.approx(1200)


def test_a_sample_coded_for_one_variable_does_not_widen_one_added_later(statutes):
    made = statutes(1200)
    sample.declare(made.study, range(1, 1201, 6))
    made.code()
    earlier, book = sample.members(made.study), codebook.current(made.study)
    later = Variable("later", categories=(Category("may"), Category("must")))
    codebook.save(made.study, codebook.Codebook("", (*book.variables, later)))
    later = codebook.variable(made.study, "later")

    def after_coding(chosen):
        rows = items.table(made.study, chosen)
        imported(made.study, [(row.id, "Ann", "expert", row.truth) for row in rows.itertuples()], "later")
        known = latest_evidence(made.study, later)
        return known, corrected(shares.shares(made.study, known)).loc["all"]

    assert planning.catch_up(made.study, latest_evidence(made.study, later)) == 200
    known, found = after_coding(sample.members(made.study).difference(earlier))
    assert (found["labels"], found["open"]) == (200, 0) and found["high"] - found["low"] < 0.13
    assert known.evidence.inclusion == pytest.approx(200 / 1200)
    assert after_coding(earlier)[1]["labels"] == 400


def test_a_tree_has_shares_and_regressions_at_each_depth(statutes, estimate, cli):
    tree = (
        Category("may", id=-1),
        Category("permit", parent=-1),
        Category("waive", parent=-1),
        Category("must"),
    )
    made = statutes(variables=(Variable("kind", categories=tree),))
    sample.draw(made.study, 150)
    rows = items.table(made.study, sample.members(made.study))
    code = [
        row.truth if row.truth == "must" else ("permit", "waive")[row.Index % 2] for row in rows.itertuples()
    ]
    imported(made.study, [(id, "Ann", "expert", each) for id, each in zip(rows["id"], code, strict=True)])
    found = estimate(made).query("method == 'corrected'")
    assert found["depth"].tolist() == [2, 2, 2, 2, 1, 1]
    assert found["note"].fillna("").str.contains("without the narrower").tolist() == [True] + [False] * 5
    cli("report", made.path, "--by", "law", "-o", report := made.path.with_suffix(".html"))
    html = report.read_text("utf-8")
    assert html.count("<td>may</td><td>corrected</td>") == 1 and "At depth 1 of the tree its accuracy" in html
    full, top = (part.set_index("category")["share"] for _, part in found.groupby("depth", sort=False))
    assert top["may"] == pytest.approx(full[["may", "permit", "waive"]].sum(), abs=0.01)
    assert top["may"] == pytest.approx(truth(made)[1], abs=0.03)
    printed = cli(
        "regress", made.path, "--outcome", "kind=may", "--predictor", "law=law 5", "--format", "json"
    )
    assert json.loads(printed.stdout)[1]["estimate"] == pytest.approx(0.3, abs=0.06)
    printed = cli("regress", made.path, "--outcome", "law=law 5", "--predictor", "kind:1", "--format", "json")
    assert [row["term"] for row in json.loads(printed.stdout)[:3]] == [
        "intercept",
        "kind:1=must",
        "intercept",
    ]


def test_items_without_texts_gain_from_a_machine_only_if_it_answered_them_all(tmp_path, cli):
    def labels(name, coder, role, count):
        rows = "".join(f"{n},{coder},{role},{'xy'[n % 3 == 0]}\n" for n in range(count))
        (tmp_path / name).write_text(f"item_id,coder,role,label\n{rows}")
        return tmp_path / name

    path = tmp_path / "s.db"
    cli(
        "import-codings",
        path,
        labels("all.csv", "whole", "model", 600),
        labels("some.csv", "part", "model", 90),
    )
    cli("import-codings", path, labels("people.csv", "Ann", "expert", 90), "--random-sample")
    result = cli("estimate", path, "--format", "csv")
    assert corrected(pd.read_csv(io.StringIO(result.stdout)), "x")["extra_codings"].item() > 200
    assert "the answers of whole." in result.stderr


def test_shares_by_document_come_with_the_documents_own_columns(statutes, cli):
    made = statutes().sampled(60)
    rows = pd.read_csv(io.StringIO(cli("documents", made.path, "--by", "date", "--format", "csv").stdout))
    assert list(rows.columns) == [
        "variable",
        "category",
        "document",
        "items",
        "coded",
        "share",
        "low",
        "high",
        "law",
    ]
    assert rows.groupby("document")["share"].sum().tolist() == pytest.approx([1] * 12)
    may = rows.query("category == 'may'").groupby("law")["share"].mean()
    assert may.tolist() == pytest.approx(truth(made)[0].tolist(), abs=0.06)


def test_a_corpus_that_is_coded_but_for_some_ties_is_its_own_sample(statutes, estimate):
    made = statutes().code(range(1, 361))
    tied = items.table(made.study, range(1, 19))
    imported(
        made.study, [(r.id, "Bo", "expert", {"may": "must"}.get(r.truth, "may")) for r in tied.itertuples()]
    )
    found = corrected(estimate(made)).loc["all"]
    assert (found["labels"], found["open"]) == (342, 18)
    assert found["low"] <= truth(made)[1] <= found["high"] == pytest.approx(found["low"] + 18 / 360)


def test_a_settled_sample_is_kept_where_the_rest_has_many_ties(statutes, estimate):
    made = statutes().sampled(100).code(range(1, 361))
    tied = items.table(made.study, items.corpus(made.study).difference(sample.members(made.study))[:90])
    imported(
        made.study, [(r.id, "Bo", "expert", {"may": "must"}.get(r.truth, "may")) for r in tied.itertuples()]
    )
    assert corrected(estimate(made)).loc["all", ["labels", "open"]].tolist() == [100, 0]


@pytest.mark.parametrize("answered", ["all", "sample"])
def test_a_machine_narrows_the_shares_unless_it_answered_only_the_sample(new_study, cli, answered):
    study, rng = new_study(600), np.random.default_rng(0)
    tones = pd.Series(
        rng.choice(["good", "bad"], 600), items.corpus(study)
    )  # The texts tell nothing of them.
    sample.draw(study, 80)
    imported(study, [(f"i{n - 1}", "Ann", "expert", tones[n]) for n in sample.members(study)])
    asked = tones.index if answered == "all" else sample.members(study)
    imported(study, [(f"i{n - 1}", "gpt", "model", tones[n]) for n in asked])
    result = cli("estimate", study.path, "--format", "csv")
    found = corrected(pd.read_csv(io.StringIO(result.stdout)), "good").loc["all"]
    assert found["low"] < (tones == "good").mean() < found["high"]
    assert (found["high"] - found["low"] < 0.12) == (answered == "all")
    assert ("use the answers of gpt" if answered == "all" else "gpt only helped to train") in result.stderr
    assert (
        f"gpt answered “good” for {(tones[asked] == 'good').mean():.1%} of {len(asked)} items"
        in result.stderr
    )
