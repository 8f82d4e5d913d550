import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from annotator.core import codebook
from annotator.model import choice
from annotator.model.training import predictions, training, training_corpus
from annotator.model.training.classifiers import check_base_model
from annotator.model.training.settings import ClassifierSettings
from annotator.runtime import learner_process, process
from learner.features.corpus import featurize
from learner.finetuning import classifier
from learner.finetuning.pretrained import Pretrained
from learner.task import Target
from tests.support.acting import imported
from tests.support.harness import wait_until

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
network = pytest.importorskip("learner.finetuning.network")

TONES = ["good", "bad", "mixed"]
WORDS = ["splendid", "awful", "middling"]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The folders of an untrained BERT, and of one with the outputs of an inference model."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *TONES, *WORDS, "service"]
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    folders = {}
    for kind, answers in {"plain": ["a", "b"], "inference": ["neutral", "entailment"]}.items():
        folders[kind] = str(tmp_path_factory.mktemp(kind))
        torch.manual_seed(0)
        config = transformers.BertConfig(
            vocab_size=len(words),
            initializer_range=0.2,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
            id2label=dict(enumerate(answers)),
            label2id={name: number for number, name in enumerate(answers)},
            **sizes,
        )
        transformers.BertForSequenceClassification(config).save_pretrained(folders[kind])
        transformers.BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(folders[kind])
    return folders


@pytest.fixture
def coded(study, tiny):
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(30)])
    choice.change(study, classifier="fine-tuned", base_model=tiny["plain"])
    return study


@pytest.mark.parametrize("multi", [False, True])
@pytest.mark.parametrize("kind", ["plain", "inference"])
def test_the_network_learns_with_a_head_or_from_hypotheses(tiny, kind, multi, monkeypatch):
    monkeypatch.setattr(network, "RATE", 0.005)
    texts, y = [f"{word} service" for word in WORDS] * 16, np.tile(np.eye(3, dtype=bool), (16, 1))
    tuned = network.Network(Pretrained(tiny[kind]), 3, TONES, 0)
    tuned.tune(texts, y, multi, 40, 0)
    scores = tuned.scores(texts[:3])
    assert tuned.infers == (kind == "inference")
    assert np.array_equal(scores > 0 if multi else scores == scores.max(axis=1, keepdims=True), y[:3])


def test_a_copy_holds_no_text_and_scores_alike_in_any_batch(tiny):
    texts = [f"{word} service, says Quentin {n}" for n in range(8) for word in WORDS]
    corpus, target = featurize(texts), Target(np.arange(24), np.tile(np.eye(3), (8, 1)), hypotheses=TONES)
    fitted = classifier.FineTunedClassifier(tiny["inference"]).fit_target(corpus, target)
    assert not np.allclose(fitted.scores(corpus), fitted.default_.scores(corpus), atol=0.1)
    assert b"Quentin" not in (copy := pickle.dumps(fitted))
    assert np.array_equal(pickle.loads(copy).scores(corpus[4:5]), fitted.scores(corpus)[4:5])


def test_an_interrupted_run_tunes_no_network_twice_and_rankings_tune_none(coded, cli, monkeypatch, tmp_path):
    tune, runs = network.Network.tune, []

    def counted(*arguments):
        runs.append(1)
        if len(runs) == 4:
            raise KeyboardInterrupt
        tune(*arguments)

    monkeypatch.setattr(network.Network, "tune", counted)
    assert len(training.rank(coded, training_corpus.training_corpus(coded))[0]) == 30 and not runs
    with pytest.raises(KeyboardInterrupt):
        training.train(coded)
    found = training.train(coded)["tone"].probabilities
    assert found.idxmax(axis=1).tolist() == TONES * 20
    contest = cli(
        "evaluate", coded.path, "--contest", "--classifier", "fine-tuned", "--classifier", "majority"
    )
    assert "Fine-tuned classifier wins" in contest.stderr
    cli("export", coded.path, "items", "-o", tmp_path / "same.csv")
    cli("predict", coded.path, tmp_path / "same.csv", "-o", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["p_good"].tolist() == pytest.approx(
        found["good"].tolist(), abs=1e-5
    )
    assert len(runs) == 15 + 1


def test_the_learner_replaces_the_defaults_predictions_in_a_pause(coded):
    tone, child = codebook.variable(coded), learner_process.start(coded)
    try:
        wait_until(lambda: predictions.latest(coded, tone))
        first = predictions.latest(coded, tone)
        assert first.stand_in and not predictions.is_current(coded, tone)
        wait_until(lambda: predictions.is_current(coded, tone), 180)
    finally:
        process.stop(child)
    assert not predictions.latest(coded, tone).probabilities.equals(first.probabilities)


def test_a_model_that_a_study_names_is_not_downloaded_unasked(coded, cli, tmp_path):
    assert "lacks one of" in cli("train", coded.path, "--base-model", tmp_path, fails=True).stderr
    coded.save(ClassifierSettings("fine-tuned", base_model="someone/their-model"))
    assert "not on this computer" in cli("train", coded.path, fails=True).stderr


@pytest.mark.parametrize(("worded", "family"), [(True, "deberta-v3-xsmall"), (False, "e5-small")])
def test_the_default_base_model_suits_the_variable(worded, family):
    texts = [f"The service was {word} on day {n}." for n in range(7) for word in WORDS]
    stated = [f"This text is {tone}." for tone in TONES] * worded
    corpus, y = featurize(texts), np.tile(np.eye(3, dtype=bool), (7, 1))
    check_base_model("", download=False)
    fitted = classifier.FineTunedClassifier(epochs=1).fit_target(
        corpus, Target(np.arange(18), y[:18], hypotheses=stated)
    )
    assert family in fitted.model_
    blended, quick = fitted.scores(corpus[18:]), fitted.default_.scores(corpus[18:])
    assert np.array_equal(blended.argmax(axis=1), [0, 1, 2]) and not np.allclose(blended, quick, atol=0.1)


def test_the_report_and_the_replication_package_name_a_model_without_its_path(coded, cli, tiny, tmp_path):
    folder = Path(tiny["plain"])
    cli("report", coded.path, "-o", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert f"the transformer {folder.name} after fine-tuning" in report
    assert str(folder.parent) not in report
    cli("export", coded.path, "replication", "-o", tmp_path / "package.zip")
    settings = json.loads(zipfile.Path(tmp_path / "package.zip", "settings.json").read_text())
    assert settings["model"]["base_model"] == folder.name


def test_the_report_names_a_missing_encoder_without_its_path(coded, cli, tmp_path):
    coded.save(ClassifierSettings(encoder=str(tmp_path / "moved-away")))
    cli("report", coded.path, "-o", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert "The encoder moved-away" in report and str(tmp_path) not in report


@pytest.mark.parametrize(
    ("named", "shown"),
    [("/home/ann/bert/", "bert"), (r"C:\Users\Ann\bert", "bert"), ("owner/bert", "owner/bert"), ("", "")],
)
def test_published_settings_hold_no_path(named, shown):
    published = ClassifierSettings(encoder=named, base_model=named).for_publication()
    assert published.encoder == published.base_model == shown
