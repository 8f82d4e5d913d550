"""A small BERT in ONNX Runtime, read at three depths in one forward pass."""

import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors import safe_open
from tokenizers import Tokenizer

from learner.features.bert_graph import layers_graph
from learner.features.checkpoints import WIDTH, Checkpoint
from learner.features.encoder import windows

WINDOW = 254  # tokens
_LINK = re.compile(r"https?://\S+")  # A tweet's link is a quarter of its tokens, and tells nothing.


class Bert:
    """For each of the checkpoint's layers, the mean over a text's tokens."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name, self.width = checkpoint.name, WIDTH * len(checkpoint.layers)
        settings = json.loads(Path(checkpoint.tokenizer.local_copy()).read_bytes())
        tokenizer = Tokenizer.from_str(json.dumps(settings | {"truncation": None, "padding": None}))
        # tokenizers 1.x encodes only once compiled; transformers still installs 0.x.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        *self._start, self._end = self._tokenizer.encode(checkpoint.prefix).ids
        onnxruntime.disable_telemetry_events()  # for a notebook that started it before this package
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        with safe_open(path := checkpoint.weights.local_copy(), "numpy") as weights:
            graph = layers_graph(weights.get_tensor, checkpoint.layers)
            self._places = weights.get_tensor("embeddings.position_embeddings.weight")
            self._places += weights.get_tensor("embeddings.token_type_embeddings.weight")[0]
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        # Most of the file is this table, of which a corpus uses few rows, so it stays on disk.
        self._words = safe_open(path, "numpy").get_slice("embeddings.word_embeddings.weight")

    def encode(self, texts: Sequence[str], threads: int = 1) -> np.ndarray:
        with ThreadPoolExecutor(threads) as pool:
            return np.array(list(pool.map(self._encode, texts)), dtype=np.float16).reshape(-1, self.width)

    def _encode(self, text: str) -> np.ndarray:
        tokens = self._tokenizer.encode(_LINK.sub("http", text), add_special_tokens=False).ids
        states = np.concatenate([self._states(window) for window in windows(tokens, WINDOW)], axis=1)
        return states.mean(axis=1).ravel()

    def _states(self, tokens: Sequence[int]) -> np.ndarray:
        """Layers x tokens x width. One window a run, as 8-bit scales would be shared across a batch."""
        words = np.array([self._words[token] for token in (*self._start, *tokens, self._end)])
        return np.concatenate(
            self._session.run(None, {"embedded": (words + self._places[: len(words)])[None]})
        )
