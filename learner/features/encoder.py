"""Pretrained encoders: which one a study gets, and loading it by name."""

import unicodedata
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Protocol, TypeVar

import numpy as np

from learner.features.download import EncoderUnavailable

__all__ = ["DEFAULT_ENCODER", "Encoder", "EncoderUnavailable", "choose_encoder", "load_encoder", "windows"]

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_WINDOWS = 4

Token = TypeVar("Token")


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One float16 row a text, which never depends on the other texts."""


def choose_encoder(texts: Sequence[str]) -> str:
    """The name of the encoder that suits these texts.

    On German the English encoder is nearly as good as the multilingual one, and far quicker. So only
    other scripts, of which it knows little but single letters, get the multilingual one.
    """
    sample = "".join(text[:200] for text in texts[:: 1 + len(texts) // 500])
    latin = [unicodedata.name(letter, "").startswith("LATIN") for letter in sample if letter.isalpha()]
    if sum(latin) < len(latin) / 2 and find_spec("sentence_transformers"):
        return MULTILINGUAL_ENCODER
    return DEFAULT_ENCODER


def load_encoder(name: str = DEFAULT_ENCODER, download: bool = True) -> Encoder:
    """The default encoder, or a sentence-transformers model by name or folder.

    Without `download`, any encoder but the project's own must be on this computer already.
    """
    if name == DEFAULT_ENCODER:
        from learner.features.minilm import MiniLM

        return MiniLM()
    from learner.features.sentence_model import SentenceModel

    return SentenceModel(name, download or name == MULTILINGUAL_ENCODER)


def windows(tokens: Sequence[Token], size: int) -> list[Sequence[Token]]:
    """Stretches of a text that an encoder can take, spread evenly from its start to its end."""
    count = min(MAX_WINDOWS, max(1, -(-len(tokens) // size)))
    size = min(size, -(-len(tokens) // count))
    starts = np.linspace(0, len(tokens) - size, count).astype(int)
    return [tokens[start : start + size] for start in starts]
