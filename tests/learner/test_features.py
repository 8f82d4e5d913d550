import re
import sys
from collections import Counter

import huggingface_hub
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from tokenizers import Tokenizer

from learner.features.checkpoints import ENGLISH, MULTILINGUAL, TONE
from learner.features.corpus import featurize
from learner.features.encoder import (
    DEFAULT_ENCODER,
    PAIR,
    EncoderUnavailable,
    choose_encoders,
    load_encoder,
    windows,
)
from learner.features.ngrams import BUCKETS, count_ngrams
from learner.selection.similar import most_similar
from tests.support.harness import free_port, wait_until

quick = settings(max_examples=40, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def encoder():
    try:
        return load_encoder(PAIR)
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
    assert (meaning[1:] @ meaning[0]).argmax() == 0


def test_a_long_text_is_read_to_its_end(encoder):
    opening = "The committee met and took note of the report. " * 200
    first, second = encoder.encode([opening + "Whales are protected.", opening + "Taxes are raised."])
    assert not np.allclose(first, second, atol=0.005)


def test_the_local_copy_needs_no_network(encoder, offline):
    assert np.array_equal(load_encoder().encode(["a text"]), encoder.parts[0].encode(["a text"]))


def test_no_copy_and_no_network_is_one_sentence(offline, monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(EncoderUnavailable, match="could not be downloaded"):
        load_encoder()


def test_the_encoder_suits_the_language_and_the_amount_of_text():
    for texts in ([], ["This is one of them"], ["12 🙂"]):
        assert choose_encoders(texts) == [PAIR, DEFAULT_ENCODER]
    assert choose_encoders(["This is one of them"] * 60_000) == [DEFAULT_ENCODER]
    assert choose_encoders(["@kanzler #Bundestag The taxes are far too high https://t.co/zKx"])[0] == PAIR
    for text in (
        "Правительство повысило налоги",
        "Die Steuern sind zu hoch",
        "Hallitus on päättänyt korottaa veroja ensi vuonna",
        "A kormány úgy döntött, hogy a jövő évben megemeli az adókat",
        "Hükümet gelecek yıl vergileri artırmaya karar verdi",
        "Pemerintah memutuskan untuk menaikkan pajak tahun depan",
        "सरकार ने अगले साल कर बढ़ाने का फैसला किया",
        "政府决定明年提高税收",
    ):
        assert choose_encoders([text, "ok"]) == [MULTILINGUAL.name], text


def test_an_idle_encoder_frees_its_network_and_reads_alike_afterwards(encoder, monkeypatch):
    monkeypatch.setattr("learner.features.encoder.RESTS_AFTER", 0)
    before = (part := encoder.parts[0]).encode(["a text"])
    wait_until(lambda: part._transformer is None)
    assert np.array_equal(part.encode(["a text"]), before)


def test_without_onnx_runtime_the_cause_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "learner.features.transformer", raising=False)
    with pytest.raises(EncoderUnavailable, match="needs ONNX Runtime"):
        load_encoder()


def test_the_graphs_in_eight_bits_agree_with_pytorch(encoder):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    texts = ["Taxes were raised again this year.", "Whales are protected, and rightly so. " * 18, "No!"]
    models = (transformers.BertModel, transformers.T5EncoderModel)
    for part, checkpoint, kind in zip(encoder.parts, (ENGLISH, TONE), models, strict=True):
        model = kind.from_pretrained(checkpoint.name, revision=checkpoint.revision, dtype=torch.float32)
        tokenizer, theirs = Tokenizer.from_file(checkpoint.tokenizer.local_copy()), []
        tokenizer.no_padding(), tokenizer.no_truncation()
        for text in texts:
            tokens = torch.tensor([tokenizer.encode(checkpoint.prefix + text).ids])
            states = model(tokens, output_hidden_states=True).hidden_states
            states = torch.cat([states[layer] for layer in checkpoint.layers]).detach()
            if checkpoint is TONE:
                states /= states.square().mean(dim=2, keepdim=True).sqrt()
            theirs.append(states.mean(dim=1).ravel().numpy())
        ours, theirs = part.encode(texts).astype(float), np.array(theirs)
        assert np.linalg.norm(ours - theirs) < 0.25 * np.linalg.norm(theirs - theirs.mean(axis=0))
