import numpy as np
import pandas as pd
import pytest

import intercoder
from intercoder.classifier import simulate
from tests.support.acting import imported

TONES = ["good", "bad", "mixed"]


@pytest.fixture
def taught(study):
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(30)])
    with intercoder.open(study.path) as opened:
        yield opened


def test_a_frame_is_predicted_with_its_ids_as_strings(taught):
    frame = pd.DataFrame({"no": [7, 8], "words": ["So splendid", "So awful"], "score": [np.nan, 1.5]})
    rows = taught.predict(frame, text="words", id="no")
    assert rows[["id", "label"]].to_numpy().tolist() == [["7", "good"], ["8", "bad"]]
    assert rows["p_good"].dtype == float and rows["p_good"][0] == rows["probability"][0]


def test_training_and_scores_are_tables(taught):
    assert taught.train().to_numpy().tolist() == [["tone", 30, 60]]
    scores = taught.evaluate(classifier="naive-bayes")
    assert scores.iloc[0][["statistic", "value"]].tolist() == ["accuracy", 1]
    assert "100%" in scores.attrs["notes"][0]


@pytest.mark.parametrize("options", [{"show": "all"}, {"rank": "auc"}, {"ngrams": 0}, {"max_terms": "many"}])
def test_a_wrong_option_is_named(taught, options):
    with pytest.raises(intercoder.UserError) as raised:
        taught.evaluate(**options)
    assert [raised.value.option] == list(options)


def test_a_simulation_needs_no_study(tmp_path):
    rows = [(f"{TONES[n % 3]} {n}", TONES[n % 3]) for n in range(90)]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "coded.csv", index=False)
    assert simulate(tmp_path / "coded.csv", budget=40, seeds=1)["macro_f1"].tolist() == [1, 1]


def test_a_simulation_uses_a_machines_column_and_refuses_ids_as_labels(tmp_path):
    labels = np.random.default_rng(0).choice(TONES, 150)
    table = pd.DataFrame({"id": range(150), "text": [f"text {n}" for n in range(150)], "label": labels})
    table.assign(gpt=["?", *np.char.upper(labels[1:])]).to_csv(path := tmp_path / "coded.csv", index=False)
    rows = simulate(path, budget=40, seeds=1, machine="gpt", target=0.9)
    assert rows["macro_f1"].min() > 0.9 > simulate(path, budget=20, seeds=1)["macro_f1"].max()
    assert "at most 20 labels" in rows.attrs["notes"][-1] and "for 1 text" in rows.attrs["notes"][1]
    for options, cause in (({"label": "id"}, "column of ids"), ({"column": "label"}, "holds the labels")):
        with pytest.raises(intercoder.UserError, match=cause):
            simulate(path, **options)
