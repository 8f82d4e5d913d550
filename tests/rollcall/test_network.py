import pickle

import numpy as np
import pytest
from sklearn.base import clone

from annotator.rollcall.choices import ComparisonOptions
from annotator.rollcall.comparison import compare
from learner.classifiers.presets import make_classifier
from learner.features.corpus import featurize

torch = pytest.importorskip("torch", reason="The network needs the deep extra.")
FILLER = ["agency", "report", "county", "program", "grant", "board", "notice", "survey"]


def ordered(count, seed):
    """Pairs of texts with the same words, in which either the Senate overrules the court or the reverse."""
    random = np.random.default_rng(seed)
    texts = []
    for _ in range(count // 2):
        before, after = (" ".join(random.choice(FILLER, random.integers(1, 6))) for _ in range(2))
        texts += [
            f"{before} {clause} {after}" for clause in ("senate overrules court", "court overrules senate")
        ]
    return featurize(texts), np.arange(count) % 2


@pytest.fixture(scope="module")
def fitted():
    return make_classifier("ptcn", {}, 1).fit(*ordered(200, 0))


def test_it_learns_an_order_of_words_that_counts_cannot_see(fitted):
    corpus, labels = ordered(200, 1)
    assert fitted.score(corpus, labels) > 0.95
    assert make_classifier("xgboost").fit(*ordered(200, 0)).score(corpus, labels) == 0.5


def test_shuffled_outcomes_give_chance_where_true_ones_are_learned(votes):
    design = ComparisonOptions(("ptcn",), folds=2)
    true = compare(votes, design)
    assert true.summary["auc"][0] > 0.9 and set(true.curves["measure"]) == {"loss", "accuracy"}
    shuffled = votes.assign(outcome=votes["outcome"].sample(frac=1, random_state=0).to_numpy())
    assert compare(shuffled, design).summary["auc"][0] == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("name", ["ptcn", "ptcn-paper"])
def test_a_short_bill_scores_the_same_alone_and_beside_long_ones(name):
    model = make_classifier(name, {"settings": {"epochs": 1}}).fit(*ordered(20, 0))
    texts = ["senate " * 15, "agency board " * 900, "court overrules senate", "", "grant " * 16, "court"]
    alone = np.vstack([model.predict_proba(featurize([text])) for text in texts])
    assert model.predict_proba(featurize(texts)) == pytest.approx(alone, abs=1e-6)
    assert len(np.unique(alone[:, 0])) == len(texts)


def test_it_reads_ten_thousand_tokens_and_no_more(fitted):
    texts = [f"{'agency ' * count}court overrules senate" for count in (9_997, 10_000)] + ["agency " * 10_000]
    within, beyond, without = (fitted.predict_proba(featurize([text]))[0, 0] for text in texts)
    assert within != without == beyond


def test_the_papers_preset_has_its_layers_balances_and_tunes():
    corpus, _ = ordered(40, 0)
    model = make_classifier("ptcn-paper", {"settings": {"epochs": 2}}).fit(corpus, np.arange(40) % 4 == 0)
    (network,) = model.networks_
    convolutions = [layer for layer in network.modules() if isinstance(layer, torch.nn.Conv1d)]
    assert [layer.out_channels for layer in convolutions] == [8, 32, 16, 16, 8]
    assert (network.embedding.embedding_dim, network.lstm.hidden_size, network.output.out_features) == (
        1000,
        32,
        1,
    )
    assert model.texts_ == 20 and list(model.tuning_) == [0.004, 0.003]
    assert (
        model.tuning_[model.rate_] == min(model.tuning_.values()) == model.history_["validation_loss"].min()
    )


def test_training_stops_early_on_noise():
    corpus, _ = ordered(60, 0)
    model = make_classifier("ptcn", {"settings": {"epochs": 200}}).fit(
        corpus, np.random.default_rng(0).random(60) < 0.5
    )
    assert len(model.history_) < 100 and model.history_["validation_loss"].idxmin() < len(model.history_) - 1


def test_it_is_an_estimator_like_the_others_for_any_number_of_categories():
    labels = np.array(["tax", "fish", "coal"] * 15)
    corpus = featurize([f"{FILLER[n % 8]} {label} {FILLER[n % 7]}" for n, label in enumerate(labels)])
    model = make_classifier("ptcn", {"settings": {"networks": 1, "rates": (0.003,)}}, 2).fit(corpus, labels)
    probabilities = model.predict_proba(corpus)
    assert model.score(corpus, labels) > 0.9 and probabilities.sum(axis=1) == pytest.approx(1)
    assert clone(model).fit(corpus, labels).predict_proba(corpus) == pytest.approx(probabilities, abs=1e-4)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(corpus), probabilities)


@pytest.mark.parametrize("name", ["ptcn", "ptcn-paper"])
@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["tax", "fish"], "ab"),
        (["tax", "tax", "fish"], "aab"),
        (["tax", "fish"], "aa"),
        (["1", "2", "?", "!"], "aabb"),
    ],
)
def test_tiny_and_wordless_sets_give_probabilities(name, texts, labels):
    model = make_classifier(name, {"settings": {"epochs": 2}}).fit(featurize(texts), list(labels))
    assert model.predict_proba(featurize(["tax", "", "unseen"])).sum(axis=1) == pytest.approx([1, 1, 1])
    assert model.predict_proba(featurize([])).shape == (0, len(set(labels)))


def test_the_short_cut_through_a_wide_embedding_is_the_plain_convolution():
    (network,) = make_classifier("ptcn-paper", {"settings": {"epochs": 1}}).fit(*ordered(20, 0)).networks_
    tokens = torch.tensor([3, 1, 0, 0, 2, 3, 3, 5], device=network.output.weight.device)
    plain = network.early[0](network.embedding(tokens).T[None])
    assert torch.allclose(network.embed_and_convolve(tokens), plain, atol=1e-4) and plain.abs().max() > 0.01
