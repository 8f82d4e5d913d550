"""Pretrained encoders: which one a study gets, and loading it by name."""

import unicodedata
from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np

from learner.features.checkpoints import CHECKPOINTS, ENGLISH, MULTILINGUAL
from learner.features.download import EncoderUnavailable

__all__ = ["DEFAULT_ENCODER", "Encoder", "EncoderUnavailable", "choose_encoder", "load_encoder", "windows"]

DEFAULT_ENCODER = ENGLISH.name
MAX_WINDOWS = 4

Token = TypeVar("Token")


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        """One float16 row a text, which never depends on the other texts."""


def choose_encoder(texts: Sequence[str]) -> str:
    """The multilingual encoder for another script or a known language other than English; else the English one."""
    from learner.features.counts import guess_language

    sample = "".join(text[:200] for text in texts[:: 1 + len(texts) // 500])
    latin = [unicodedata.name(letter, "").startswith("LATIN") for letter in sample if letter.isalpha()]
    foreign = sum(latin) < len(latin) / 2 or guess_language(texts) not in ("english", "none")
    return MULTILINGUAL.name if foreign else ENGLISH.name


def load_encoder(name: str = DEFAULT_ENCODER, download: bool = True) -> Encoder:
    """One of the `CHECKPOINTS`, or a sentence-transformers model by name or folder.

    Without `download`, such a model must be on this computer already.
    """
    if name not in CHECKPOINTS:
        from learner.features.sentence_model import SentenceModel

        return SentenceModel(name, download)
    try:
        from learner.features.bert import Bert
    except ImportError as error:
        raise EncoderUnavailable(
            f"The encoder needs ONNX Runtime, which does not run here ({error})."
        ) from error
    return Bert(CHECKPOINTS[name])


def windows(tokens: Sequence[Token], size: int) -> list[Sequence[Token]]:
    """Stretches of a text that an encoder can take, spread evenly from its start to its end."""
    count = min(MAX_WINDOWS, max(1, -(-len(tokens) // size)))
    size = min(size, -(-len(tokens) // count))
    starts = np.linspace(0, len(tokens) - size, count).astype(int)
    return [tokens[start : start + size] for start in starts]
