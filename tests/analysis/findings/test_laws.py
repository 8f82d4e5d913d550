import io
import re

import numpy as np
import pandas as pd
import pytest

from annotator.analysis.findings import law_check, law_text, laws
from annotator.analysis.findings.evidence import fitted_evidence
from annotator.core.codebook import Category, Variable
from annotator.core.codebook_edits import set_category_of_interest
from learner.crossfit import cross_fit
from learner.cycle import Recipe, Target
from learner.features.corpus import featurize


def test_ratios_for_each_law(statutes, cli):
    made = statutes().sampled(60).code(range(1, 361, 6))
    result = cli("ratios", made.path, "--category", "MAY", "--format", "csv")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert table["predicted_ratio"].tolist() == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
    assert (table["pdr"] < table["predicted_ratio"]).all() and set(table["provisions"]) == {60}
    assert table.loc[0, ["coded", "coded_ratio", "expected_low", "expected_high"]].tolist() == [
        60,
        0.1,
        0.1,
        0.1,
    ]
    assert "they rest on the classifier" in result.stderr


def test_the_report_gives_the_ratios_of_the_category_of_interest_however_common(statutes, cli, tmp_path):
    kind = Variable("kind", categories=(Category("must"), Category("may")))
    made = statutes(variables=(kind,)).sampled(60)  # 65% must

    def named():
        cli("report", made.path, "-o", tmp_path / "report.html")
        return set(
            re.findall(r"(?:PDR|[Rr]atios?) of (may|must)", (tmp_path / "report.html").read_text("utf-8"))
        )

    assert named() == {"must"}
    set_category_of_interest(made.study, made.variable, "may")
    assert named() == {"may"}


def test_ratios_need_labels(statutes, cli):
    assert "code some items first" in cli("ratios", statutes(12).path, fails=True).stderr


def test_the_check_compares_coded_with_predicted_ratios(statutes):
    made = statutes().sampled(150)
    check = law_check.check_laws(made.study, "kind", "law")
    assert check.correlations("may")["r"].min() > 0.95 and check.points("may")["coded"].sum() == 150
    made.code(range(1, 361))
    assert law_check.check_laws(made.study, "kind", "law").points("may")["coded"].sum() == 360


def test_r_is_undefined_for_three_laws(statutes, cli):
    made = statutes(law=lambda n: f"law {n % 3}").sampled(40)
    assert "r is undefined" in cli("ratios", made.path, "--check").stderr


def test_the_check_needs_more_than_one_law(statutes, cli):
    made = statutes(law=lambda n: "the only one").sampled(20)
    assert "same law" in cli("ratios", made.path, "--check", fails=True).stderr


def test_a_laws_own_labels_never_reach_its_predictions():
    texts = [f"{word} clause {n}" for word in ("alpha", "beta", "gamma", "delta") for n in range(6)]
    texts[::6] = ["This act is addressed to the states"] * 4
    corpus, law = featurize(texts), np.repeat(np.arange(4), 6)
    y = np.arange(24) % 2 == 0

    def predicted(labels):
        return cross_fit(corpus, Target(np.arange(24), np.c_[labels, ~labels]), Recipe(), 1, law)

    boilerplate = np.arange(24) % 6 == 0
    before, after = predicted(y), predicted(y ^ ((law == 0) | boilerplate))
    assert np.array_equal(before[law == 0], after[law == 0])
    assert not np.allclose(before[law == 1], after[law == 1])


def test_the_reading_view_keeps_order_and_marks_only_peoples_labels(statutes):
    made = statutes().code([1, 7, 8, 9])
    rows = laws.provisions(
        made.study, fitted_evidence(made.study, made.variable), "may", "law", "law 0", slice(0, 3)
    )
    assert rows["place"].tolist() == ["p0", "p6", "p12"] and rows["coded"].tolist() == [True, False, None]
    html = law_text.shaded(rows.assign(text="<img src=x>"), "#0072B2")
    assert "<img" not in html and html.count("coders said ") == 2
