"""The default encoder: all-MiniLM-L6-v2 in 8 bits, read at several depths in one forward pass."""

import json
from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from learner.features.download import HubFile
from learner.features.encoder import DEFAULT_ENCODER, windows
from learner.features.space import LAYERED

REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER = HubFile(
    DEFAULT_ENCODER,
    REVISION,
    "tokenizer.json",
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
WEIGHTS = HubFile(
    DEFAULT_ENCODER,
    REVISION,
    "onnx/model_quantized.onnx",
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
START, END = 101, 102  # [CLS] and [SEP]
WINDOW = 254
INNER = [f"/encoder/layer.{layer}/output/LayerNorm/Add_1_output_0" for layer in (0, 2, 4)]
LAST = "last_hidden_state"


class MiniLM:
    """Six blocks of 384 numbers a text: the sentence embedding, then five poolings that carry form."""

    name = DEFAULT_ENCODER

    def __init__(self) -> None:
        settings = json.loads(TOKENIZER.read())
        tokenizer = Tokenizer.from_str(json.dumps(settings | {"truncation": None, "padding": None}))
        # tokenizers 1.x encodes only once compiled; transformers still installs 0.x.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        onnxruntime.disable_telemetry_events()  # for a notebook that started it before this package
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            _with_outputs(WEIGHTS.read(), INNER), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        encodings = np.empty((len(texts), LAYERED), dtype=np.float16)
        for row, text in enumerate(texts):
            encodings[row] = self._encode(text)
        return encodings

    def _encode(self, text: str) -> np.ndarray:
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        states = np.concatenate([self._states(window) for window in windows(tokens, WINDOW)], axis=1)
        first, third, fifth, last = states
        return np.concatenate(
            [last.mean(0), third.mean(0), first.max(0), third.max(0), fifth.min(0), last.min(0)]
        )

    def _states(self, tokens: Sequence[int]) -> np.ndarray:
        """Layers x tokens x 384. One window a run, as 8-bit scales are shared across a batch."""
        ids = np.array([[START, *tokens, END]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.concatenate(self._session.run([*INNER, LAST], feed))


def _with_outputs(model: bytes, names: Sequence[str]) -> bytes:
    """Expose inner tensors without the onnx package: concatenated protocol buffers merge."""

    def field(number: int, payload: bytes) -> bytes:
        return bytes([number << 3 | 2, len(payload)]) + payload

    model_graph, graph_output, value_name = 7, 12, 1
    return model + b"".join(
        field(model_graph, field(graph_output, field(value_name, name.encode()))) for name in names
    )
