import io
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

import intercoder
from annotator.core import sample
from tests.support.datasets import read

WORDS = {True: "attack blame failure", False: "thanks praise success"}


def speeches(count, seed=0):
    """Made-up sentences. The words mislead in one in five, and more often in party R."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "id": [f"s{n}" for n in range(count)],
            "party": rng.choice(["D", "I", "R"], count),
            "age": rng.integers(30, 80, count),
            "speech": rng.integers(0, 24, count),
            "date": pd.Timestamp("2019-01-01") + pd.to_timedelta(rng.integers(0, 700, count), "D"),
        }
    )
    rows["attack"] = (rng.random(count) < expit(-1 + (rows["party"] == "R") + rows["speech"] / 40)).astype(
        int
    )
    rows["likes"] = (2 * rows["attack"] + rows["age"] / 20 + rng.normal(size=count)).round(3)
    looks = (rows["attack"] == 1) ^ (rng.random(count) < np.where(rows["party"] == "R", 0.3, 0.1))
    return rows.assign(text=looks.map(WORDS) + " " + rows["id"], date=rows["date"].dt.strftime("%Y-%m-%d"))


def study_of(path, rows, coded=None, random=True):
    study = intercoder.create(path)
    study.add_items(rows)
    chosen = rows if coded is None else rows.head(coded)
    tone = chosen["attack"].map({1: "attack", 0: "other"})
    codings = pd.DataFrame({"item_id": chosen["id"], "coder": "Ann", "role": "expert", "label": tone})
    study.add_codings(codings, random_sample=random)
    return study


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    rows = speeches(500)
    with study_of(tmp_path_factory.mktemp("census") / "s.db", rows, random=False) as study:
        yield study, rows


@pytest.fixture(scope="module")
def partly(tmp_path_factory):
    rows = speeches(1500, seed=1)
    rows["twice"], rows["rare"] = 2 * rows["age"], np.where(rows.index % 140 == 0, "x", "usual")
    rows["giveaway"] = ((rows["attack"] == 1) & (rows.index % 3 == 0)).astype(int)
    rows["income"] = [f"{n},5" for n in range(1500)]
    with study_of(tmp_path_factory.mktemp("partly") / "s.db", rows, 300) as study:
        yield study, rows


def method(table, name="corrected"):
    return table[table["method"] == name].set_index("term")


@pytest.mark.parametrize(
    ("outcome", "predictors", "options", "formula"),
    [
        ("label=attack", ["party", "age"], {}, "attack ~ party + age"),
        ("label=attack", ["party", "age"], {"family": "logit"}, "attack ~ party + age"),
        ("likes", ["label=attack*age"], {"cluster": "speech"}, "likes ~ attack * age"),
        ("label=attack", ["party"], {"reference": "party=R"}, "attack ~ C(party, Treatment('R'))"),
        ("party=R", ["label=attack"], {"family": "logit", "cluster": "speech"}, "I(1 * (party == 'R')) ~ attack"),
        ("likes", ["label=attack", "age"], {"fixed": ["speech", "party"], "cluster": "speech"},
         "likes ~ C(speech) + party + attack + age"),
        ("label=attack", ["age"], {"fixed": "speech", "family": "logit"}, "attack ~ C(speech) + age"),
        ("label=attack", ["date:year"], {}, "attack ~ C(date.str[:4])"),
    ],
)  # fmt: skip
def test_with_every_item_coded_the_results_are_statsmodels(census, outcome, predictors, options, formula):
    study, rows = census
    ours = method(study.regress(outcome, predictors, **options))
    errors = (
        {"cov_type": "cluster", "cov_kwds": {"groups": rows["speech"]}}
        if "cluster" in options
        else {"cov_type": "HC0"}
    )
    logit = options.get("family") == "logit"
    theirs = (smf.logit if logit else smf.ols)(formula, rows).fit(
        use_t=True, **errors, **{"disp": 0} if logit else {}
    )
    last = slice(-len(ours), None)
    assert ours["estimate"].tolist() == pytest.approx(theirs.params[last].tolist(), rel=1e-6)
    assert ours["se"].tolist() == pytest.approx(theirs.bse[last].tolist(), rel=1e-6)
    assert ours["p"].tolist() == pytest.approx(theirs.pvalues[last].tolist(), abs=1e-6)


def test_a_logits_points_are_its_average_marginal_effects(census):
    study, rows = census
    ours = method(study.regress("label=attack", ["party=R", "age"], family="logit")).iloc[1:]
    fit = smf.logit("attack ~ r + age", rows.assign(r=1 * (rows["party"] == "R"))).fit(cov_type="HC0", disp=0)
    theirs = fit.get_margeff(dummy=True)
    assert ours["points"].tolist() == pytest.approx(100 * theirs.margeff)
    assert (ours["points_high"] - ours["points"]).tolist() == pytest.approx(
        196.47 * theirs.margeff_se, rel=1e-3
    )

    ours = method(study.regress("label=attack", "party*age", family="logit"))
    fit = smf.logit("attack ~ party * age", rows).fit(disp=0)
    by_party = fit.predict(rows.assign(party="R")) - fit.predict(rows.assign(party="D"))
    by_age = (fit.predict(rows.assign(age=rows["age"] + 1e-4)) - fit.predict(rows)) / 1e-4
    assert ours.loc[["party=R", "age"], "points"].tolist() == pytest.approx(
        [100 * by_party.mean(), 100 * by_age.mean()], rel=1e-4
    )


def test_the_corrected_coefficient_holds_where_the_naive_one_misleads(partly):
    study, rows = partly
    table = study.regress("likes", ["label=attack", "age"])
    right, naive, alone = (
        method(table, name).loc["label=attack"] for name in ("corrected", "naive", "labels-only")
    )
    assert right["low"] < 2 < right["high"] and naive["high"] < 1.7 and right["se"] < 1.15 * alone["se"]
    assert "outside the corrected interval" in table.attrs["notes"][1]
    assert method(table).at["age", "se"] < 0.9 * method(table, "labels-only").at["age", "se"]


@pytest.mark.parametrize(
    ("outcome", "predictor", "said"),
    [
        ("label=attack", "party", r"Items whose party is R are \d+\.\d percentage points more likely to be “attack” "
         r"on label than those whose party is D .* clearest of 2"),
        ("likes", "label=other", r"Items that are “other” on label are on average \d\.\d+ lower on likes than other"),
        ("party=R", "date", r"With each further year of date, items are .* likely to have R as their party"),
    ],
)  # fmt: skip
def test_the_first_sentence_gives_the_clearest_term_in_words(census, outcome, predictor, said):
    assert re.match(said, census[0].regress(outcome, predictor).attrs["notes"][0])


@pytest.mark.parametrize(
    ("outcome", "predictors", "options", "cause"),
    [
        ("label=attack", ["age", "twice"], {}, "twice does not vary, or follows from the other predictors"),
        ("label=attack", ["speech"], {"fixed": "speech"}, "follows from the fixed effects"),
        ("likes", ["label=attack", "label=other"], {}, "collinear"),
        ("label=attack", ["party=R*party=D"], {}, "an empty cell"),
        ("attack", ["giveaway", "label=attack"], {"family": "logit"}, "separation"),
        ("label=attack", ["age"], {"cluster": "party"}, "only 3 clusters"),
        ("label=attack", ["party"], {"fixed": "age", "family": "logit"}, "fewer than 10 labels for each"),
        ("label=attack", ["date:quarter=2019-Q2"], {"cluster": "date:quarter"}, "rests on a single value"),
        ("label=attack", ["label=other"], {}, "follows from the outcome"),
        ("likes", ["age"], {"family": "logit"}, "outcome of 0 and 1"),
        ("party", ["age"], {}, "name the one that is the outcome"),
        ("label=attack", ["income"], {}, "it holds “0,5”"),
        ("label=attack", ["party"], {"reference": "party=X"}, "No item has the value X"),
        ("label=attack", ["party"], {"reference": "R"}, "PREDICTOR=VALUE"),
        ("label=attack", ["__import__('os').getcwd()"], {}, "neither a column nor"),
        ("label=nope", ["age"], {}, "no category"),
    ],
)
def test_what_cannot_be_estimated_is_one_sentence(partly, outcome, predictors, options, cause):
    with pytest.raises(intercoder.UserError, match=re.escape(cause)):
        partly[0].regress(outcome, predictors, **options)


def test_a_cell_with_too_few_labels_has_no_number(partly):
    table = partly[0].regress("label=attack", ["age", "rare=x"])
    assert method(table)["estimate"].isna().tolist() == [False, False, True]
    assert any("only 3 labelled items with rare=x" in note for note in table.attrs["notes"])


@pytest.mark.parametrize(
    ("coded", "random", "cause"), [(12, True, "only 12 labelled"), (60, False, "Draw a random")]
)
def test_too_few_random_labels_are_refused(tmp_path, coded, random, cause):
    with (
        study_of(tmp_path / "s.db", speeches(200), coded, random) as study,
        pytest.raises(intercoder.UserError, match=cause),
    ):
        study.regress("label=attack", "party")


def test_missing_values_and_open_items_are_accounted_for(tmp_path):
    rows = speeches(400)
    rows["age"] = rows["age"].astype(str).mask(rows.index % 10 == 0, "NA")
    with study_of(tmp_path / "s.db", rows, 100) as study:
        study.estimate(more=10, even=True, draw=True)
        notes = " ".join(study.regress("label=attack", "age").attrs["notes"])
    assert "no value for age are left out (40)" in notes and "covers 360 items" in notes
    assert re.search(r"has \d+ open items.*could move the coefficient of age by about 0\.00", notes)


def test_a_planned_draw_brings_a_coefficient_to_its_margin(tmp_path):
    rows = speeches(2000, seed=2)
    with study_of(tmp_path / "s.db", rows, 150) as study:
        with pytest.raises(intercoder.UserError, match="Even with every item coded"):
            study.regress("label=attack", "party=R", margin=0.01)
        plan = study.regress("label=attack", "party=R", margin=0.08, draw=True)
        drawn = rows.iloc[sample.members(study._study) - 1]
        assert len(drawn) == 150 + plan["more"].item() > 250
        tone = drawn["attack"].map({1: "attack", 0: "other"})
        study.add_codings(
            pd.DataFrame({"item_id": drawn["id"], "coder": "Ann", "role": "expert", "label": tone})
        )
        row = method(study.regress("label=attack", "party=R")).loc["party=R"]
    assert row["high"] - row["estimate"] == pytest.approx(0.08, abs=0.012)
    assert row["low"] < smf.ols("attack ~ I(party == 'R')", rows).fit().params.iloc[1] < row["high"]


def test_the_command_prints_the_table_and_writes_it_for_a_paper(partly, cli, tmp_path):
    command = ("regress", partly[0].path, "--outcome", "label=attack", "--predictor", "party", "age")
    table = pd.read_csv(io.StringIO(cli(*command, "--format", "csv", "-o", tmp_path / "t.tex").stdout))
    assert list(table.columns[:7]) == ["term", "method", "estimate", "se", "low", "high", "p"]
    assert list(method(table).index) == ["intercept", "party=I", "party=R", "age"]
    row = method(table).loc["party=R"]
    assert re.search(
        rf"party=R & {row['estimate']:.3f}\*+ .*\n & \({row['se']:.3f}\)", (tmp_path / "t.tex").read_text()
    )
    cli(*command, "-o", tmp_path / "t.rtf", "--save")
    rtf = (tmp_path / "t.rtf").read_text("ascii")
    assert (
        rtf.count(r"\row") == 10
        and rf"\qr {row['estimate']:.3f}*" in rtf
        and rtf.count("{") == rtf.count("}")
    )
    report = partly[0].report(tmp_path / "r.html").read_text("utf-8")
    assert f"({row['se']:.3f})" in report and "Egami et al. 2024" in report and "Egami, N." in report


def test_the_published_regression_of_pan_and_chen(data, tmp_path):
    rows = read("llm-regression-pan-chen", "table.csv")
    columns = ["prefecWrong", "connect2b", "prevalence", "regionj", "groupIssue"]
    coded = rows[rows["countyWrong"] != ""]
    with intercoder.create(tmp_path / "s.db") as study:
        study.add_items(rows[["id", "SendOrNot", *columns]].assign(text=rows["id"]))
        study.add_codings(
            pd.DataFrame({"item_id": coded["id"], "coder": "team", "label": coded["countyWrong"]}),
            random_sample=True,
        )
        study.add_codings(
            pd.DataFrame(
                {"item_id": rows["id"], "coder": "gpt-4", "role": "model", "label": rows["pred_countyWrong"]}
            )
        )
        table = study.regress("SendOrNot", ["label=1", *columns], family="logit")
    estimates = np.array([2.0978, -0.2617, -1.1162, -0.0788, -0.3271, 0.1253, -2.3222])
    errors = np.array([0.3621, 0.2230, 0.2970, 0.1197, 0.1520, 0.4566, 0.3597])
    assert (abs(method(table)["estimate"] - estimates) < 0.5 * errors).all()
    assert method(table)["se"].tolist() == pytest.approx(errors.tolist(), rel=0.15)
