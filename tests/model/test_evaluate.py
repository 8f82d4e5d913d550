import io
import json

import numpy as np
import pandas as pd
import pytest

from annotator.charts import image_files
from annotator.common.errors import UserError
from annotator.core import codebook, codings, items
from annotator.core import sample as random_sample
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import charts, explanation, explanation_charts, scores
from annotator.model.evaluation.scored_items import scored_items
from annotator.model.training.predictions import predictions
from annotator.model.training.settings import ClassifierSettings

TONES = ["good", "bad", "mixed"]


def code(study, labels, name=None):
    rows = pd.DataFrame(
        {"item_id": list(labels), "label": list(labels.values()), "coder": "Ada", "role": "expert"}
    )
    codings.add_codings(study, codebook.variable(study, name), rows)


def code_rightly(study, numbers):
    code(study, {f"i{n}": TONES[n % 3] for n in numbers})


def members(study):
    return [int(id[1:]) for id in items.table(study, random_sample.members(study))["id"]]


def printed(cli, study, *options):
    return pd.read_csv(io.StringIO(cli("evaluate", study.path, "--format", "csv", *options).stdout))


def scored(study):
    variable = codebook.variable(study)
    predictions(study, variable)
    return scores.headline(study, variable)


def test_scores_rest_on_the_random_sample_alone(new_study, cli):
    study = new_study(120)
    random_sample.draw(study, 80)
    code_rightly(study, sampled := members(study))
    code(study, {f"i{n}": TONES[(n + 1) % 3] for n in sorted(set(range(120)) - set(sampled))[:9]})
    first = printed(cli, study).iloc[0]
    assert first[["draw", "statistic", "value", "items"]].tolist() == ["random", "accuracy", 1, 80]
    assert printed(cli, study, "--show", "confusion")["items"].sum() == 80
    assert printed(cli, study, "--show", "calibration", "--category", "bad")["items"].sum() == 80


def test_without_a_sample_the_scores_say_what_they_describe(study, cli):
    code_rightly(study, range(30))
    assert set(printed(cli, study)["draw"]) == {"all"}
    assert "not the corpus" in cli("evaluate", study.path).stderr


def test_strata_are_weighted_and_open_items_bound_the_accuracy(study):
    random_sample.draw_stratified(study, "group", {"a": 15, "b": 5, "c": 5, "d": 5})
    code_rightly(study, [n for n in members(study) if n not in (0, 4, 8)])
    found = scored(study)
    groups = items.column(study, "group")[found.basis.items].to_numpy()
    assert pd.Series(found.basis.weights).groupby(groups).sum().tolist() == pytest.approx([15] * 4)
    assert "3 more without a label" in found.caveat and "from 95% to 100%" in found.caveat


def test_items_that_a_variable_is_not_asked_of_are_not_open(study):
    tone = codebook.variable(study)
    why = Variable("why", categories=(Category("price"), Category("speed")), only_if=(tone.categories[1].id,))
    codebook.save(study, Codebook("", (tone, why)))
    random_sample.draw(study, 60)
    code_rightly(study, range(60))
    code(study, {f"i{n}": "price" for n in range(1, 55, 3)}, "why")
    found = scored_items(study, codebook.variable(study, "why"))
    assert (len(found.items), found.open) == (18, 2)


@pytest.mark.parametrize("classifier", ["default", "naive-bayes"])
def test_grouped_folds_expose_a_model_that_only_recognises_the_law(tmp_path, cli, classifier):
    rng = np.random.default_rng(0)
    laws = ["".join(rng.choice(list("bcfgkpqxz"), 8)) for _ in range(40)]
    rows = [(f"i{n}", f"{laws[n % 40]} {n}", laws[n % 40]) for n in range(200)]
    study = Study.create(tmp_path / "laws.db")
    items.add_items(study, pd.DataFrame(rows, columns=["id", "text", "law"]), "test")
    codebook.save(study, Codebook("", (Variable("tone", categories=(Category("good"), Category("bad"))),)))
    code(study, {f"i{n}": TONES[n % 2] for n in range(200)})
    assert printed(cli, study, "--classifier", classifier)["value"][0] > 0.95
    assert printed(cli, study, "--classifier", classifier, "--group", "law")["value"][0] < 0.75


def test_the_adopted_winner_scores_as_it_did_in_the_contest(sample, cli):
    entries = ["--classifier", "majority", "--classifier", "naive-bayes"]
    table = printed(cli, sample, "--contest", *entries, "--ngrams", "2", "--adopt")
    assert table["classifier"].tolist() == ["naive-bayes", "majority"] and table["behind"][1]
    assert sample.load(ClassifierSettings) == ClassifierSettings("naive-bayes", options={"ngrams": 2})
    assert printed(cli, sample)["value"][0] == pytest.approx(table["accuracy"][0])


def test_undefined_scores_are_empty_and_no_error(study, cli):
    rows = json.loads(cli("evaluate", study.path, "--format", "json").stdout)
    assert {row["value"] for row in rows} == {None} and all(row["reason"] for row in rows)
    code(study, {"i0": "good"})
    assert printed(cli, study).query("statistic in ('auc', 'macro_f1')")["value"].isna().all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--classifier forest", "no classifier forest"),
        ("--classifier svm --classifier lasso", "--contest"),
        ("--group law", "no column law"),
        ("--group group", "single group"),
        ("--language klingon", "Unknown language"),
        ("--contest --weights 0 0 0", "weights"),
        ("--contest --classifier majority", "same label"),
        ("--adopt", "--contest"),
        ("--show terms", "--category"),
        ("--show terms --category rude", "no category rude"),
        ("--show terms --category good", "both in and out"),
    ],
)
def test_mistakes_name_their_cause(study, cli, options, cause):
    code_rightly(study, range(0, 60, 12))
    assert cause in cli("evaluate", study.path, *options.split(), fails=True).stderr
    assert study.load(ClassifierSettings) == ClassifierSettings()


def test_terms_and_word_counts_are_printed(study, cli):
    code_rightly(study, range(60))
    for classifier in ("default", "lasso"):
        terms = printed(cli, study, "--show", "terms", "--category", "bad", "--classifier", classifier)
        assert terms["term"][terms["weight"].idxmax()] == "awful"
    words = printed(cli, study, "--show", "words", "--category", "mixed", "--keep-stop-words")
    assert words.set_index("term")["count"]["but"] == 20


@pytest.mark.parametrize("classifier", ["default", "svm"])
def test_the_explained_prediction_is_the_exported_one(study, classifier):
    code_rightly(study, range(40))
    choice.adopt(study, classifier)
    variable = codebook.variable(study)
    exported = predictions(study, variable).probabilities
    for id, item in items.numbers(study, ["i1", "i43"]).items():
        found = explanation.drivers(study, variable, id)
        assert found.labelled == (id == "i1")
        assert found.probabilities.to_numpy() == pytest.approx(exported.loc[item].to_numpy(), abs=1e-5)
        assert found.strongest("bad").set_index("term")["weight"]["awful"] > 0.5


def test_multi_label_variables_are_scored_ranked_and_drawn(study, cli):
    codebook.save(
        study, Codebook("", (Variable("said", "multi-label", (Category("praise"), Category("blame"))),))
    )
    code(
        study,
        {f"i{n}": [("praise",), ("blame",), ("praise", "blame")][n % 3] for n in range(59)} | {"i59": ()},
    )
    found = scored(study)
    assert scores.mistakes(study, found).iloc[0].tolist()[:4] == [
        "i59",
        "Text 59: fine but broken",
        "",
        "praise|blame",
    ]
    table = printed(
        cli, study, "--contest", "--classifier", "majority", "--classifier", "lasso", "--rank", "f1"
    )
    assert table["classifier"][0] == "lasso" and table["score"][0] == table["f1"][0]
    assert "blame" in image_files.svg(charts.categories(found.by_category, found.variable))


def test_a_users_markup_is_shown_as_text():
    text = "<img src=x onerror=alert(1)> & <b>"
    words = pd.DataFrame({"start": [0, 31], "end": [4, 34], "weight": [1.0, -1.0]})
    shown = explanation_charts.highlighted(text, words)
    assert "<img" not in shown and "<b>" not in shown and "&lt;b&gt;" in shown


def test_a_file_sorted_by_category_does_not_fake_a_learning_curve(new_study, cli):
    study = new_study(300)
    code_rightly(study, sorted(range(240), key=lambda n: n % 3))
    random_sample.declare(study, list(items.numbers(study, [f"i{n}" for n in range(240)]).values()))
    result = cli("evaluate", study.path, "--show", "curve", "--format", "csv")
    curve = pd.read_csv(io.StringIO(result.stdout))
    assert curve["labels"].tolist() == list(range(30, 241, 30)) and set(curve["items"]) == {240}
    assert curve["macro_f1"].min() > 0.9
    assert "add little" in result.stderr


def test_scores_contest_and_curve_give_one_figure_for_one_model(tmp_path, cli):
    rng = np.random.default_rng(2)
    truth = rng.choice(3, 200, p=[0.6, 0.3, 0.1])
    texts = [" ".join(f"w{word}" for word in rng.integers(4 * label, 4 * label + 14, 3)) for label in truth]
    study = Study.create(tmp_path / "noisy.db")
    items.add_items(study, pd.DataFrame({"id": [f"i{n}" for n in range(200)], "text": texts}), "test")
    codebook.save(study, Codebook("", (Variable("tone", categories=tuple(map(Category, TONES))),)))
    code(study, {f"i{n}": TONES[truth[n]] for n in range(40)})
    random_sample.declare(study, range(1, 19))
    figure = scored(study).overall("macro_f1")["value"]
    assert printed(cli, study, "--contest", "--classifier", "default")["f1"][0] == pytest.approx(figure)
    assert printed(cli, study, "--show", "curve")["macro_f1"].iloc[-1] == pytest.approx(figure)


def test_an_encoder_that_does_not_exist_is_not_saved(study, tmp_path):
    with pytest.raises(UserError, match="Nothing was saved"):
        choice.change(study, classifier="svm", encoder=str(tmp_path))
    assert study.load(ClassifierSettings) == ClassifierSettings()
