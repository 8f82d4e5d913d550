"""Pretrained encoders: which one a study gets, and loading it by name."""

import re
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np

from learner.features.checkpoints import ENGLISH, MULTILINGUAL, QUICK, TONE, Checkpoint
from learner.features.download import EncoderUnavailable

if TYPE_CHECKING:
    from learner.features.transformer import LoadedModel

__all__ = ["DEFAULT_ENCODER", "Encoder", "EncoderUnavailable", "choose_encoders", "load_encoder", "windows"]

DEFAULT_ENCODER = ENGLISH.name
PAIR = f"{ENGLISH.name}+{TONE.name}"
BUILT_IN = {
    **{each.name: (each,) for each in (ENGLISH, MULTILINGUAL, QUICK)},
    PAIR: (ENGLISH, TONE),
    "Xenova/all-MiniLM-L6-v2": (QUICK,),  # the same model, under the name that format 1 studies may hold
}
MOST_FOR_THE_PAIR = 1_000_000  # characters in all, which it reads in a few minutes on two cores
MAX_WINDOWS = 4
RESTS_AFTER = 20.0  # seconds
_WORD = re.compile(r"(?![#@]|https?:).*[^\W\d_].*")  # Tags, names and links tell nothing of the language.

Token = TypeVar("Token")


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        """One float16 row a text, which never depends on the other texts."""


class Joined:
    """Several encoders' rows side by side."""

    def __init__(self, name: str, parts: Sequence[Encoder]) -> None:
        self.name, self.parts = name, parts

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        return np.hstack([part.encode(texts, threads) for part in self.parts])


class BuiltIn:
    """It gives its memory back when it has had nothing to read for a while."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name, self._checkpoint, self._lock = checkpoint.name, checkpoint, threading.Lock()
        self._transformer: LoadedModel | None = None
        self._timer: threading.Timer | None = None
        self.encode([])

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        transformer = self._loaded()
        try:
            return transformer.encode(texts, threads).reshape(-1, self._checkpoint.width)
        finally:
            self._keep(transformer)

    def _loaded(self) -> "LoadedModel":
        try:
            from learner.features.transformer import load
        except ImportError as error:
            raise EncoderUnavailable(
                f"The encoder needs ONNX Runtime, which does not run here ({error})."
            ) from error
        with self._lock:
            self._transformer = transformer = self._transformer or load(self._checkpoint)
        return transformer

    def _keep(self, transformer: "LoadedModel") -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._transformer = transformer
            self._timer = threading.Timer(RESTS_AFTER, setattr, (self, "_transformer", None))
            self._timer.daemon = True
            self._timer.start()


def choose_encoders(texts: Sequence[str]) -> list[str]:
    """The encoders that suit these texts, best first.

    Any language but English gets the multilingual one. The English pair is better on tone and stance but over
    three times slower, so it is for texts that are not too many.
    """
    import chardet

    pieces = (piece for text in texts[:: 1 + len(texts) // 500] for piece in text[:200].split())
    sample = " ".join(piece for piece in pieces if _WORD.fullmatch(piece))
    if sample and chardet.detect(sample.encode(errors="ignore"))["language"] != "en":
        return [MULTILINGUAL.name]
    return [PAIR, ENGLISH.name] if sum(map(len, texts)) <= MOST_FOR_THE_PAIR else [ENGLISH.name]


def load_encoder(name: str = DEFAULT_ENCODER, download: bool = True) -> Encoder:
    """One of the `BUILT_IN`, or a sentence-transformers model by name or folder.

    Without `download`, such a model must be on this computer already.
    """
    if name not in BUILT_IN:
        from learner.features.sentence_model import SentenceModel

        return SentenceModel(name, download)
    parts = [BuiltIn(checkpoint) for checkpoint in BUILT_IN[name]]
    return parts[0] if len(parts) == 1 else Joined(name, parts)


def windows(tokens: Sequence[Token], size: int) -> list[Sequence[Token]]:
    """Stretches of a text that an encoder can take, spread evenly from its start to its end."""
    count = min(MAX_WINDOWS, max(1, -(-len(tokens) // size)))
    size = min(size, -(-len(tokens) // count))
    starts = np.linspace(0, len(tokens) - size, count).astype(int)
    return [tokens[start : start + size] for start in starts]
