import re
import sys
from collections import Counter
from importlib.util import find_spec

import huggingface_hub
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from learner.features.checkpoints import MULTILINGUAL, QUICK
from learner.features.corpus import featurize
from learner.features.download import is_local
from learner.features.encoder import (
    DEFAULT_ENCODER,
    EncoderUnavailable,
    choose_encoder,
    load_encoder,
    windows,
)
from learner.features.ngrams import BUCKETS, count_ngrams
from learner.features.sentence_model import SentenceModel
from learner.selection.similar import most_similar
from tests.support.harness import free_port

quick = settings(max_examples=40, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def encoder():
    try:
        return load_encoder()
    except EncoderUnavailable as error:
        pytest.skip(str(error))


@pytest.fixture
def offline(monkeypatch):
    """The hub's address becomes a closed port of this machine."""
    template = f"http://127.0.0.1:{free_port()}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)


@quick
@given(st.lists(st.text("abÉé1 ,?\n", max_size=25), max_size=4))
def test_hashed_counts_are_those_of_plain_counting(texts):
    matrix = sparse.vstack(list(count_ngrams(texts)), format="csr")
    for row, text in enumerate(texts):
        words = re.findall(r"\w+|\S", text.lower())
        padded = f" {' '.join(text.lower().split())} "
        by_word = Counter([*words, *zip(words, words[1:], strict=False)])
        by_character = Counter(padded[start : start + 4] for start in range(len(padded) - 3))
        found = matrix[[row]]
        assert sorted(found.data[found.indices < BUCKETS]) == sorted(by_word.values())
        assert sorted(found.data[found.indices >= BUCKETS]) == sorted(by_character.values())


def test_the_kernel_is_the_inner_product(made_up):
    vectors = featurize(made_up(60)[0], np.random.default_rng(0).normal(size=(60, 16))).vectors()
    whole = np.hstack([vectors.ngrams.toarray(), vectors.dense])
    assert np.allclose(vectors.kernel(), whole @ whole.T, atol=1e-5)


@pytest.mark.parametrize(
    "texts",
    [
        ["rivers flood the plain", "taxes rise again", "a flooded river plain"],
        ["政府提高了税率", "今天天气很好", "税率又提高了"],
        ["Flüchtlingsheim", "Bundesliga", "FLU\u0308CHTLINGE"],
    ],
)
def test_the_most_similar_text_in_several_scripts(texts):
    assert most_similar(featurize(texts[1::-1]), featurize(texts[2:]), 2).tolist() == [1, 0]


@quick
@given(st.integers(0, 3000))
def test_windows_reach_from_start_to_end(length):
    parts = windows(range(length), 254)
    covered = {token for part in parts for token in part}
    assert max(map(len, parts)) <= 254
    assert len(covered) == min(length, 4 * 254)
    assert not length or {0, length - 1} <= covered


def test_an_encoding_carries_meaning_and_ignores_its_batch(encoder):
    texts = ["The physician treated her.", "A doctor cured him.", "Tariffs on steel went up. " * 9, ""]
    together = encoder.encode(texts)
    assert np.array_equal(together, np.vstack([encoder.encode([text]) for text in texts]))
    assert np.array_equal(together, encoder.encode(texts, threads=3))
    meaning = featurize(texts, together).meaning()
    assert meaning[0] @ meaning[1] > 0 > meaning[0] @ meaning[2]


def test_a_long_text_is_read_to_its_end(encoder):
    opening = "The committee met and took note of the report. " * 200
    first, second = encoder.encode([opening + "Whales are protected.", opening + "Taxes are raised."])
    assert not np.allclose(first, second, atol=0.005)


def test_the_local_copy_needs_no_network(encoder, offline):
    assert np.array_equal(load_encoder().encode(["a text"]), encoder.encode(["a text"]))


def test_no_copy_and_no_network_is_one_sentence(offline, monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(EncoderUnavailable, match="could not be downloaded"):
        load_encoder()


def test_other_languages_and_scripts_get_the_multilingual_encoder():
    assert {choose_encoder(texts) for texts in ([], ["This is one of them"], ["12 🙂"])} == {DEFAULT_ENCODER}
    others = (["Правительство повысило налоги", "ok"], ["Die Steuern sind zu hoch"])
    assert set(map(choose_encoder, others)) == {MULTILINGUAL.name}


def test_without_onnx_runtime_the_cause_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "learner.features.bert", raising=False)
    with pytest.raises(EncoderUnavailable, match="needs ONNX Runtime"):
        load_encoder()


def test_the_graph_in_eight_bits_agrees_with_sentence_transformers():
    if not (find_spec("sentence_transformers") and is_local(QUICK.name, "modules.json")):
        pytest.skip("Needs the deep extra and a whole local copy of the quick encoder.")
    texts = ["Taxes were raised again this year.", "Whales are protected. " * 80]
    ours, theirs = (
        load_encoder(QUICK.name).encode(texts)[:, :384],
        SentenceModel(QUICK.name, False).encode(texts),
    )
    assert all(np.corrcoef(one, other)[0, 1] > 0.97 for one, other in zip(ours, theirs, strict=True))
