"""Running the built-in models in ONNX Runtime."""

import json
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors import safe_open
from tokenizers import Tokenizer

from learner.features import graphs
from learner.features.checkpoints import Checkpoint
from learner.features.encoder import windows

WINDOW = 254  # tokens
HYPOTHESIS = 40  # tokens
_LINK = re.compile(r"https?://\S+")  # A tweet's link is a quarter of its tokens, and tells nothing.


class LoadedModel(ABC):
    """A checkpoint's tokenizer and weights."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._path = checkpoint.weights.local_copy()
        settings = json.loads(Path(checkpoint.tokenizer.local_copy()).read_bytes())
        tokenizer = Tokenizer.from_str(json.dumps(settings | {"truncation": None, "padding": None}))
        # tokenizers 1.x encodes only once compiled; transformers still installs 0.x.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self._frame: list[int] = self._tokenizer.encode(checkpoint.prefix).ids  # The last one ends a text.

    def encode(self, texts: Sequence[str], threads: int) -> np.ndarray:
        with ThreadPoolExecutor(threads) as pool:
            return np.array(list(pool.map(self._encode, texts)), dtype=np.float16)

    @abstractmethod
    def _encode(self, text: str) -> np.ndarray: ...

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(_LINK.sub("http", text), add_special_tokens=False).ids

    def _weight(self, name: str) -> np.ndarray:
        with safe_open(self._path, "numpy") as weights:  # Closing it gives back the pages that were read.
            return weights.get_tensor(name).astype(np.float32)


class Entailment(LoadedModel):
    """Reads a line with a hypothesis and then a text. Gives the log odds that the text's start entails it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self._session = _session(graphs.deberta(self._weight, *checkpoint.layers))
        self._words = _Table(self._path, "deberta.embeddings.word_embeddings.weight")

    def _encode(self, text: str) -> np.ndarray:
        (start, end), (hypothesis, _, premise) = self._frame, text.partition("\n")
        ending = [end, *self._tokens(hypothesis)[:HYPOTHESIS], end]
        tokens = [start, *self._tokens(premise)][: graphs.DEBERTA_TOKENS - len(ending)] + ending
        entailed, other = self._session.run(None, {"embedded": self._words.rows(tokens)[None]})[0].ravel()
        return np.array([entailed - other])


class Transformer(LoadedModel):
    """For each of the checkpoint's layers, the mean over a text's tokens."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self._is_t5 = checkpoint.family == "t5"
        self._session = _session((graphs.t5 if self._is_t5 else graphs.bert)(self._weight, checkpoint.layers))
        if self._is_t5:
            table = self._weight("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
            self._places = table.T[:, _distance_buckets(WINDOW + len(self._frame))]
        else:
            self._places = self._weight("embeddings.position_embeddings.weight")
            self._places += self._weight("embeddings.token_type_embeddings.weight")[0]
        words = "encoder.embed_tokens.weight" if self._is_t5 else "embeddings.word_embeddings.weight"
        self._words = _Table(self._path, words)

    def _encode(self, text: str) -> np.ndarray:
        states = np.concatenate([self._states(part) for part in windows(self._tokens(text), WINDOW)], axis=1)
        return states.mean(axis=1).ravel()

    def _states(self, tokens: Sequence[int]) -> np.ndarray:
        """Layers x tokens x width. One window a run, as 8-bit scales would be shared across a batch."""
        framed = (*self._frame[:-1], *tokens, self._frame[-1])
        words, count = self._words.rows(framed)[None], len(framed)
        if self._is_t5:
            inputs = {"embedded": words, "bias": np.ascontiguousarray(self._places[None, :, :count, :count])}
        else:
            inputs = {"embedded": words + self._places[:count]}
        return np.concatenate(self._session.run(None, inputs))


def load(checkpoint: Checkpoint) -> LoadedModel:
    return (Entailment if checkpoint.family == "deberta" else Transformer)(checkpoint)


class _Table:
    """A table in a safetensors file, of which a corpus uses few rows. Mapped into memory, it would soon all count."""

    def __init__(self, path: str, name: str) -> None:
        with Path(path).open("rb") as file:
            entry = json.loads(file.read(int.from_bytes(file.read(8), "little")))[name]
            self._path, self._start = path, file.tell() + entry["data_offsets"][0]
        self._row = np.dtype(({"F16": "<f2", "F32": "<f4"}[entry["dtype"]], entry["shape"][1]))

    def rows(self, numbers: Sequence[int]) -> np.ndarray:
        rows = np.empty(len(numbers), self._row)
        with Path(self._path).open("rb", buffering=0) as file:
            for number, row in zip(numbers, rows, strict=True):
                file.seek(self._start + number * row.nbytes)
                file.readinto(row.data)
        return rows.astype(np.float32)


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # for a notebook that started it before this package
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # They keep buffers for every length.
    with tempfile.TemporaryDirectory(
        prefix="intercoder-"
    ) as folder:  # Given bytes, a session keeps them too.
        (path := Path(folder, "graph.onnx")).write_bytes(graph)
        del graph
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _distance_buckets(tokens: int) -> np.ndarray:
    """T5's 32 classes of the way from one token to another: exact up to 8, then logarithmic up to 128."""
    way = np.arange(tokens) - np.arange(tokens)[:, None]
    far = 8 + (2 * np.log2(np.maximum(np.abs(way), 8) / 8)).astype(int)
    return 16 * (way > 0) + np.where(np.abs(way) < 8, np.abs(way), np.minimum(far, 15))
