import shutil
import sys

import numpy as np
import pandas as pd
import pytest

import intercoder
from annotator.analysis.findings.evidence import latest_evidence
from annotator.coding.browsing import views
from annotator.core import cache, codebook, coders, items, sample
from annotator.core.codebook import file
from annotator.model.evaluation import scores
from annotator.model.training import encodings, pool, predictions, training, training_corpus
from annotator.model.training.settings import ClassifierSettings
from annotator.transfer.new_texts import files
from tests.support.acting import answer, dealt, imported, post

TONES = ["good", "bad", "mixed"]


def code(study, numbers, label=lambda n: TONES[n % 3]):
    imported(study, [(f"i{n}", "Ann", "expert", label(n)) for n in numbers])


def predicted(study):
    return predictions.predictions(study, codebook.variable(study))


@pytest.mark.parametrize("kind", ["nominal", "ordinal", "multi-label"])
@pytest.mark.parametrize(
    "labelled", [[], [0], [0, 3, 6], [0, 1, 3, 4]], ids=["none", "one", "one class", "unused"]
)
def test_no_state_of_the_labels_stops_the_ranking(kind, labelled, study):
    file.load(study, f"variables: [{{name: tone, kind: {kind}, categories: [good, bad, mixed]}}]")
    code(study, labelled, lambda n: (TONES[n % 3],) if kind == "multi-label" else TONES[n % 3])
    ranked, count = training.rank(study, training_corpus.training_corpus(study))
    assert sorted(ranked) == [n + 1 for n in range(60) if n not in labelled]
    assert count == len(labelled)
    if labelled:
        assert predicted(study).probabilities.notna().all(axis=None)


def test_the_model_learns_and_unsure_teaches_it_nothing(study):
    code(study, range(24))
    found = predicted(study)
    assert found.probabilities.idxmax(axis=1).tolist() == TONES * 20
    bo, cards = dealt(study, "Bo")
    post(
        study,
        bo,
        [answer(study, card, state) for card, state in zip(cards, ["unsure", "skipped"], strict=False)],
    )
    assert predicted(study).labels == 24


def test_equal_texts_and_textless_items_are_not_picked(study):
    twins = pd.DataFrame(
        {"id": list("abcde"), "text": ["Text 0: fine splendid service", "Twin", "Twin", "Twin", ""]}
    )
    items.add_items(study, twins, "twins")
    code(study, range(6))
    texts = items.texts(study, training.rank(study, training_corpus.training_corpus(study))[0])
    assert sorted(texts) == sorted([*items.texts(study, range(7, 61)), "Twin"])


def test_a_deleted_or_damaged_cache_gives_the_same_predictions(study):
    code(study, range(12))
    before = predicted(study).probabilities
    for path in cache.folder(study).glob("predictions-*"):
        path.write_bytes(path.read_bytes()[:-200] + bytes(100) + path.read_bytes()[-100:])
    assert predictions.latest(study, codebook.variable(study)) is None
    assert predicted(study).probabilities.equals(before)
    shutil.rmtree(cache.folder(study))
    assert predicted(study).probabilities.equals(before)


def test_without_its_encoder_the_model_runs_on_words_and_says_so(study, cli, tmp_path):
    (tmp_path / "empty").mkdir()
    study.save(ClassifierSettings(encoder=str(tmp_path / "empty")))
    code(study, range(12))
    result = cli("train", study.path)
    assert "words alone" in result.stderr
    assert "learned from 12 labels, predicted 60 items" in result.stdout


def test_the_default_encoder_joins_in(study, monkeypatch):
    monkeypatch.delenv("INTERCODER_ENCODER")
    code(study, range(12))
    found = predicted(study)
    assert found.no_encoder == "" and training_corpus.training_corpus(study).encoder is not None
    assert np.allclose(found.probabilities.sum(axis=1), 1)


def test_xgboost_without_its_library_names_the_cure(study, cli, monkeypatch):
    code(study, range(12))
    monkeypatch.setitem(sys.modules, "xgboost", None)
    terms = ("--show", "terms", "--category", "good", "--classifier", "xgboost")
    assert "brew install libomp" in cli("evaluate", study.path, *terms, fails=True).stderr


def test_training_without_labels_says_what_to_do(study, cli):
    assert "code some items" in cli("train", study.path, fails=True).stderr


class CountingEncoder:
    name, read = "lengths", 0

    def encode(self, texts, threads=1):
        self.read += len(texts)
        return np.array([[len(text), text.count("1")] for text in texts], dtype=np.float16)


@pytest.mark.parametrize("fault", ["none", "damaged", "unwritable"])
def test_cached_encodings_read_like_the_encoders_own(fault, tmp_path, monkeypatch):
    monkeypatch.setenv("INTERCODER_CACHE", str(tmp_path / "cache"))
    if fault == "unwritable":
        (tmp_path / "cache").touch()
    texts, encoder = [str(number) for number in range(1234)], CountingEncoder()
    right, cached = CountingEncoder().encode(texts), encodings.EncodingCache(encoder).of(texts)
    assert np.array_equal(cached[np.arange(1234)[::-1]], right[::-1])
    for path in tmp_path.glob("cache/encodings/*/*.rows") if fault == "damaged" else ():
        path.write_bytes(bytes(path.stat().st_size))
    rows = np.array([1200, 3, 600, 3, *range(20, 40)])
    again = encodings.EncodingCache(encoder).of(["new", *texts])
    assert np.array_equal(again[rows + 1], right[rows])
    assert encoder.read == 2 + len(texts) + (0 if fault == "none" else 23)


def test_probabilities_hold_in_the_corpus_though_a_small_group_was_oversampled(new_study):
    study, chance = new_study(0), np.random.default_rng(0)
    groups = np.where(np.arange(2000) < 200, "small", "large")
    texts = [" ".join(f"w{word}" for word in chance.integers(300, size=5)) for _ in groups]
    items.add_items(
        study, pd.DataFrame({"id": [f"i{n}" for n in range(2000)], "text": texts, "group": groups}), "t"
    )
    sample.draw_stratified(study, "group", {"small": 100, "large": 100})
    code(study, sample.members(study) - 1, lambda n: "good" if n < 200 else "bad")
    assert predicted(study).probabilities["good"].mean() == pytest.approx(0.1, abs=0.03)


def test_every_output_makes_the_same_close_calls(new_study, cli, tmp_path):
    study, chance = new_study(0), np.random.default_rng(0)
    bad = chance.random(600) < 0.15
    texts = [" ".join(f"w{word}" for word in chance.integers(20 if rare else 40, size=4)) for rare in bad]
    table = pd.DataFrame({"id": [f"i{n}" for n in range(600)], "text": texts})
    items.add_items(study, table, "test")
    code(study, range(300), lambda n: TONES[int(bad[n])])
    table.to_csv(tmp_path / "same.csv", index=False)
    cli("export", study.path, "predictions", "-o", tmp_path / "exported.csv")
    cli("predict", study.path, tmp_path / "same.csv", "-o", tmp_path / "new.csv")
    exported, new = (pd.read_csv(tmp_path / name) for name in ("exported.csv", "new.csv"))
    flagged, tone = exported["label"] == "bad", codebook.variable(study)
    assert (exported["probability"][flagged] < 0.45).any()
    assert exported["probability"].equals(exported["p_bad"].where(flagged, exported["p_good"]))
    assert new["label"].equals(exported["label"])
    assert views.listed(study, tone, items.every(study))["prediction"].tolist() == exported["label"].tolist()
    assert latest_evidence(study, tone).predicted[:, 1].tolist() == flagged.tolist()
    assert scores.headline(study, tone).overall("accuracy")["value"] == pytest.approx(
        (flagged == bad)[:300].mean()
    )


def noisy_study(new_study, count=600, **columns):
    """Texts that tell nothing of their labels."""
    study, chance = new_study(0), np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in chance.integers(300, size=4)) for _ in range(count)]
    items.add_items(
        study, pd.DataFrame({"id": [f"i{n}" for n in range(count)], "text": texts, **columns}), "t"
    )
    return study


def machine(study, numbers):
    imported(study, [(f"i{n}", "gpt", "model", TONES[n % 3]) for n in numbers])


def accuracy(found):
    return (
        found.probabilities.idxmax(axis=1) == [TONES[(item - 1) % 3] for item in found.probabilities.index]
    ).mean()


@pytest.mark.parametrize("pooled", [False, True])
def test_a_machine_is_evidence_unless_it_answered_only_the_sample(new_study, monkeypatch, pooled):
    for name, value in {"MOST_HELD": 100, "POOL": 50, "MOST_FROM_A_MACHINE": 70}.items() if pooled else ():
        monkeypatch.setattr(pool, name, value)
    study = noisy_study(new_study)
    sample.draw(study, 60)
    code(study, members := sample.members(study) - 1)
    machine(study, members)
    found = predicted(study)
    assert (found.machines, found.machines_left_out) == ((), ("gpt",))
    assert scores.headline(study, codebook.variable(study)).overall("accuracy")["value"] < 0.6
    machine(study, sorted(set(range(600)) - set(members)))
    assert not predictions.is_current(study, codebook.variable(study))
    found = predicted(study)
    assert (found.machines, found.labels, accuracy(found)) == (("gpt",), 60, 1)
    assert len(pool.held_items(study)) <= (180 if pooled else 600)
    coders.set_aside(study, coders.named(study, "gpt"))
    assert accuracy(predicted(study)) < 0.5


def test_a_large_study_learns_from_a_part_of_very_many_labels_and_predicts_every_item(new_study, monkeypatch):
    for name, value in {"MOST_HELD": 100, "POOL": 50, "MOST_LABELLED": 40}.items():
        monkeypatch.setattr(pool, name, value)
    study = noisy_study(new_study, 300)
    code(study, range(200))
    found = predicted(study)
    assert (found.labels, len(found.probabilities)) == (40, 300) and len(pool.held_items(study)) <= 90
    assert predictions.is_current(study, codebook.variable(study))
    assert intercoder.open(study.path).evaluate(contest=True, classifier="default")["items"].tolist() == [40]


def test_a_column_is_read_only_once_it_is_chosen(new_study, cli, tmp_path):
    study = noisy_study(new_study, 300, party=["left", "right", "centre"] * 100)
    code(study, range(60))
    assert accuracy(predicted(study)) < 0.5
    assert "no column" in cli("train", study.path, "--column", "partei", fails=True).stderr
    cli("train", study.path, "--column", "party")
    assert accuracy(predicted(study)) > 0.95
    (tmp_path / "new.csv").write_text("text\nw1 w2\n")
    assert (
        "reads party" in cli("predict", study.path, tmp_path / "new.csv", "-o", tmp_path / "out.csv").stderr
    )
    cli("train", study.path, "--column", "")
    assert accuracy(predicted(study)) < 0.5


def test_an_item_of_a_document_is_read_with_its_neighbours(new_study, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PIECE", 7)
    study, words = new_study(0), ["splendid", "awful", "middling"]
    texts = [text for n in range(90) for text in (f"It was {words[n % 3]} {n}.", f"So say I, {n + 100}.")]
    table = pd.DataFrame({"id": [f"i{n}" for n in range(180)], "text": texts, "place": "1"})
    items.add_items(study, table := table.assign(document=[f"d{n // 2}" for n in range(180)]), "t")
    code(study, range(90), lambda n: TONES[n // 2 % 3])
    found = predicted(study).probabilities
    assert found.idxmax(axis=1).tolist() == [TONES[n // 2 % 3] for n in range(180)]
    table.to_csv(tmp_path / "same.csv", index=False)
    cli("predict", study.path, tmp_path / "same.csv", "-o", tmp_path / "out.csv", "--cores", 1)
    again = pd.read_csv(tmp_path / "out.csv")
    assert again["p_good"].tolist() == pytest.approx(found["good"].tolist(), abs=1e-5)
    assert again.columns[-3:].tolist() == ["text", "place", "document"]


def test_a_tree_is_learnt_once_and_scored_at_each_depth(study):
    file.load(study, "variables: [{name: tone, categories: [good, {name: poor, children: [bad, mixed]}]}]")
    code(study, range(30))
    tree = codebook.variable(study)
    full, top = (predictions.predictions(study, view).probabilities for view in tree.depths)
    assert full.idxmax(axis=1).tolist() == TONES * 20
    assert np.allclose(top["poor"], full[["poor", "bad", "mixed"]].sum(axis=1))
    rows = intercoder.open(study.path).evaluate().query("statistic == 'accuracy'")
    assert rows[["depth", "value"]].to_numpy().tolist() == [[2, 1], [1, 1]]
