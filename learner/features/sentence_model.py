"""Any sentence-transformers model as the encoder (the `deep` extra)."""

import contextlib
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from learner.features.download import EncoderUnavailable, is_local, require_hub
from learner.features.encoder import windows


class SentenceModel:
    def __init__(self, name: str, download: bool) -> None:
        if not find_spec("sentence_transformers"):
            raise EncoderUnavailable(
                f"The encoder {name} needs Intercoder's deep extra, which is not installed."
            )
        self.name = name
        if is_local(name, "config.json"):
            # Each kind of missing or damaged file has an error of its own.
            with contextlib.suppress(Exception):
                self._model = _load(name, local_files_only=True)
                return
        if Path(name).exists():
            raise EncoderUnavailable(f"{name} holds no whole sentence-transformers model.")
        if not download:
            raise EncoderUnavailable(
                f"The encoder {name} is not on this computer; save the classifier's settings to download it."
            )
        require_hub(name, "config.json")
        anew = {f"{part}_kwargs": {"force_download": True} for part in ("model", "processor", "config")}
        try:
            self._model = _load(name, **anew)
        except Exception as error:
            raise EncoderUnavailable(f"{name} is not a sentence-transformers model.") from error

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        """PyTorch chooses its own number of threads."""
        encodings = np.empty((len(texts), self._model.get_embedding_dimension()), dtype=np.float16)
        for row, text in enumerate(texts):
            # One text a run, since padding to a batch's longest text changes the last digits.
            encodings[row] = self._model.encode(self._parts(text), show_progress_bar=False).mean(axis=0)
        return encodings

    def _parts(self, text: str) -> list[str]:
        tokenizer, size = self._model.tokenizer, self._model.max_seq_length - 2
        tokens = tokenizer.encode(text, add_special_tokens=False, verbose=False)
        return [text] if len(tokens) <= size else [tokenizer.decode(part) for part in windows(tokens, size)]


def _load(name: str, **options: Any) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu", **options)
