from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tokenizers import Tokenizer

import intercoder
from annotator.core import codebook, codebook_edits, items
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.training import pool, predictions, status, training_corpus, zero_shot
from annotator.model.training.encodings import EncodingCache
from annotator.model.training.hypotheses import hypotheses
from annotator.runtime.learner_process import LearnerLoop, Outdated
from annotator.transfer.new_texts import predictor
from learner import zero_shot as reading
from learner.features.checkpoints import ZERO_SHOT
from learner.features.corpus import featurize
from learner.features.encoder import DEFAULT_ENCODER, BuiltIn, EncoderUnavailable
from tests.support.acting import imported

TONES = ["good", "bad", "mixed"]
TONE_OF = np.random.default_rng(0).integers(3, size=600)


class Knowing:
    """A small model for the tests of logic. It knows each numbered text's tone, which the words do not show."""

    name = "knowing"

    def __init__(self):
        self.read, self.works = [], True

    def encode(self, lines, threads=1):
        if not self.works:
            raise EncoderUnavailable("There is no network.")
        self.read += [line for line in lines if "\n" in line]
        return np.array([[self.score(*line.partition("\n")[::2])] for line in lines], dtype=np.float16)

    def score(self, hypothesis, text):
        return 3 if text and TONES[TONE_OF[int(text.split()[-1])]] in hypothesis else -3


class Lengths:
    name = DEFAULT_ENCODER

    def encode(self, texts, threads=1):
        return np.array([[len(text), text.count("1")] for text in texts], dtype=np.float16).reshape(-1, 2)


@pytest.fixture
def model(monkeypatch, tmp_path):
    monkeypatch.delenv("INTERCODER_ENCODER")
    monkeypatch.setenv("INTERCODER_CACHE", str(tmp_path / "cache"))
    knowing, encodings = Knowing(), EncodingCache(Lengths())
    monkeypatch.setattr(training_corpus, "_encodings", lambda *_: encodings)
    monkeypatch.setattr(predictor, "_encoder", lambda _: encodings.encoder)
    monkeypatch.setattr(zero_shot, "BuiltIn", lambda _: knowing)
    monkeypatch.setattr(predictor, "_built_in", lambda _: knowing)
    return knowing


def numbered(numbers):
    return pd.DataFrame({"id": [f"i{n}" for n in numbers], "text": [f"Post number {n}" for n in numbers]})


@pytest.fixture
def study(tmp_path, model):
    made = Study.create(tmp_path / "study.db")
    items.add_items(made, numbered(range(400)), "test")
    codebook.save(made, Codebook("", (Variable("tone", categories=tuple(map(Category, TONES))),)))
    imported(made, [(f"i{n}", "Ann", "expert", TONES[TONE_OF[n]]) for n in range(40)])
    return made


def predicted(study):
    return predictions.predictions(study, codebook.variable(study))


def accuracy(found):
    return (found.probabilities.to_numpy().argmax(axis=1) == TONE_OF[: len(found.probabilities)])[40:].mean()


def redefine(study, definition):
    first, *rest = (tone := codebook.variable(study)).categories
    changed = replace(tone, categories=(replace(first, definition=definition), *rest))
    codebook.save(study, codebook_edits.with_variable(codebook.current(study), changed))


def stated(name, *categories, kind="nominal"):
    given = [each if isinstance(each, tuple) else (each, "") for each in categories]
    made = tuple(Category(title, definition, id=at) for at, (title, definition) in enumerate(given, 1))
    return [each.removeprefix("This text is ") for each in hypotheses(Variable(name, kind, made))]


def test_categories_become_statements():
    assert stated("tone", "very_rude", ("polite", "It thanks\nthe reader, e.g. by name. Not irony.")) == [
        "very rude.",
        "polite: It thanks the reader, e.g. by name.",
    ]
    assert stated("populist", "0", "1") == ["not populist.", "populist."]
    assert stated("populist", "Yes", "No") == ["populist.", "not populist."]
    assert stated("topics", "health", kind="multi-label") == ["health."]
    assert stated("label", "0", "1") == stated("tone", "1", "2", "3") == []
    assert stated("topic", *(f"topic {n}" for n in range(9))) == []


def test_it_teaches_what_the_words_cannot_and_is_no_coder(study, cli):
    found = predicted(study)
    assert accuracy(found) > 0.95 and found.zero_shot and found.machines == found.machines_left_out == ()
    assert "zero-shot" in cli("evaluate", study.path).stderr


def test_judgements_that_have_nothing_to_do_with_the_labels_count_for_little(study, model):
    guessed = np.random.default_rng(1).random(400) < 0.5
    model.score = lambda hypothesis, text: 6 * ("good" in hypothesis and guessed[int(text.split()[-1])])
    imported(study, [(f"i{n}", "Ann", "expert", TONES[TONE_OF[n]]) for n in range(40, 200)])
    good = predicted(study).probabilities["good"]
    assert abs(good[guessed].mean() - good[~guessed].mean()) < 0.05


def test_a_new_definition_is_read_once_and_the_other_categories_are_not_read_again(study, model):
    predicted(study)
    assert len(model.read) == 3 * 400
    redefine(study, "It praises.")
    assert not predictions.is_current(study, codebook.variable(study))
    predicted(study)
    assert {line.partition("\n")[0] for line in model.read[1200:]} == {"This text is good: It praises."}
    assert len(model.read) == 4 * 400
    model.works = False  # Another process finds the scores without loading the model.
    zero_shot._model.cache_clear()
    held = training_corpus.training_corpus(again := Study.open(study.path))
    assert training_corpus.zero_shot_of(again, codebook.variable(again), held).reads_every_text


@pytest.mark.parametrize("size", ["small", "over the budget", "pooled"])
def test_new_texts_are_treated_like_the_studys_own(study, model, monkeypatch, size):
    if size == "over the budget":
        monkeypatch.setattr(reading, "BUDGET", 33_000)
    if size == "pooled":
        monkeypatch.setattr(pool, "MOST_HELD", 350)
        monkeypatch.setattr(pool, "POOL", 320)
    found = predicted(study)
    asked = {int(line.split()[-1]) for line in model.read}
    assert found.zero_shot and (len(asked) == 400) == (size == "small") and len(asked) >= 300
    with intercoder.open(study.path) as opened:
        new = opened.predict(numbered(range(600)), cores=1)
    right = new["label"].to_numpy() == np.array(TONES)[TONE_OF]
    assert new["p_good"][:400].tolist() == pytest.approx(found.probabilities["good"].tolist(), abs=1e-4)
    if size == "small":
        assert right.mean() > 0.95
    else:  # No text is favoured by having been read, as that would bias the shares.
        assert right[40:].mean() < 0.5 and accuracy(found) < 0.5
        assert {int(line.split()[-1]) for line in model.read} == asked


def test_a_growing_corpus_keeps_most_of_the_texts_that_were_read():
    texts, question = [f"Post number {n}" for n in range(6000)], reading.Question(("a", "b"), whole=False)
    before, after = (set(question.rows(featurize(texts[:count]))) for count in (5500, 6000))
    assert len(before) == len(after) == 2000 and len(before & after) > 1750
    assert not len(replace(question, share=0.001).rows(featurize(texts)))


@pytest.mark.parametrize("reason", ["no model", "a named encoder", "another classifier"])
def test_where_it_is_not_used_the_predictions_are_final_without_it(study, model, reason):
    model.works = reason != "no model"
    if reason == "a named encoder":
        study.save(replace(study.load(choice.ClassifierSettings), encoder=DEFAULT_ENCODER))
    if reason == "another classifier":
        choice.change(study, classifier="naive-bayes")
    assert not predicted(study).zero_shot and not model.read
    assert predictions.is_current(study, codebook.variable(study))


def test_the_learner_goes_on_while_it_reads_and_starts_again_when_the_wording_changes(study, model):
    loop, tone, seen = LearnerLoop(study), codebook.variable(study), []
    report = loop.report

    def meanwhile(**news):
        report(**news)
        if 0 < news.get("compared", 0) < 1 and not seen:
            seen.append(status.status(study).compared)
            loop.rank()
            loop.predict()
            seen.append(predictions.latest(study, tone))
            assert not predictions.is_current(study, tone) and status.status(study).labels == 40
            redefine(study, "It praises.")

    loop.report = meanwhile
    with pytest.raises(Outdated):
        loop.read()
    assert seen[0] == 0.25 and not seen[1].zero_shot
    loop.read()
    loop.changed_at = 0
    loop.predict()
    tone = codebook.variable(study)
    assert predictions.is_current(study, tone) and accuracy(predictions.latest(study, tone)) > 0.95
    assert status.status(study).compared == 1


def test_a_simulation_has_it_too(model, cli, tmp_path):
    numbered(range(300)).assign(label=np.array(TONES)[TONE_OF[:300]]).to_csv(
        tmp_path / "posts.csv", index=False
    )
    printed = cli("simulate", tmp_path / "posts.csv", "--budget", 40, "--seeds", 1, "--format", "csv").stdout
    assert float(printed.split()[-1].split(",")[3]) > 0.95


def test_the_real_model_in_eight_bits_agrees_with_pytorch():
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    try:
        ours = BuiltIn(ZERO_SHOT)
    except EncoderUnavailable as error:
        pytest.skip(str(error))
    texts = [
        "What a wonderful day!",
        "This law is a disgrace.",
        "The senator, who is from Ohio, " * 12 + "lies.",
    ]
    question = reading.Question(("This text is positive.", "This text is negative."))
    scores = ours.encode(lines := question.lines(texts), 2)[:, 0]
    theirs = transformers.DebertaV2ForSequenceClassification.from_pretrained(
        ZERO_SHOT.name, revision=ZERO_SHOT.revision, dtype=torch.float32
    )
    tokenizer = Tokenizer.from_file(ZERO_SHOT.tokenizer.local_copy())
    tokenizer.no_padding(), tokenizer.no_truncation()
    for line, score in zip(lines, scores, strict=True):
        entailed, other = (
            theirs(torch.tensor([tokenizer.encode(*line.split("\n")[::-1]).ids])).logits[0].tolist()
        )
        assert abs(score - (entailed - other)) < 1.5
    assert scores[0] > 2 > -2 > scores[1] and scores[3] > 2 > -2 > scores[2]
    assert ours.encode(lines[3:4])[0, 0] == scores[3] and np.isfinite(ours.encode(["\n" + "word " * 500]))
