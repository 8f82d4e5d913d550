"""A transformer's layers as an 8-bit ONNX graph, built from its published weights, so that it runs without PyTorch.

Each graph starts from `embedded` (1 x tokens x width). An encoder's leads to the states after the layers in
`outputs`, counted from 1.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

HEADS = 12
DEBERTA_TOKENS = 128  # Up to here every distance between two tokens has a position vector of its own.
CONTRIB = "com.microsoft"  # ONNX Runtime's fused operators
# Seven bits, as processors without VNNI add pairs of products in 16 bits, which eight could overflow.
LARGEST_WEIGHT = 63

Weight = Callable[[str], np.ndarray]


class _Graph:
    def __init__(self) -> None:
        """The model is filled in place, as each of ONNX's helpers would copy all the weights."""
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        empty = helper.make_graph([], "layers", [], [])
        self._model = helper.make_model(empty, opset_imports=versions, ir_version=8)
        self._numbers = itertools.count()

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else f"constant{next(self._numbers)}" for each in inputs]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                self._model.graph.initializer.append(numpy_helper.from_array(each, name))
        result = f"value{next(self._numbers)}"
        self._model.graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def linear(self, x: str, matrix: np.ndarray, bias: np.ndarray | str = "") -> str:
        scale = np.abs(matrix).max(axis=1) / LARGEST_WEIGHT
        whole = np.rint(matrix.T / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", x, whole, scale, "", bias, domain=CONTRIB)

    def linear_by_token(self, x: str, matrix: np.ndarray) -> str:
        """A few tokens have values so large that one 8-bit scale for the text would round the others to 0."""
        largest = self.node("ReduceMax", self.node("Abs", x), axes=[-1])
        scale = self.node("Add", largest, np.array(1e-6, dtype=np.float32))
        return self.node("Mul", self.linear(self.node("Div", x, scale), matrix), scale)

    def model(self, inputs: dict[str, int], outputs: Sequence[str]) -> bytes:
        """`inputs` gives the number of dimensions of each."""

        def described(name: str, dimensions: int = 3) -> Any:
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * dimensions)

        self._model.graph.input.extend(described(*each) for each in inputs.items())
        self._model.graph.output.extend(map(described, outputs))
        return self._model.SerializeToString()


class _BertGraph(_Graph):
    """The parts that BERT and DeBERTa share."""

    def __init__(self, weight: Weight, epsilon: float, by_token: bool) -> None:
        super().__init__()
        self._weight, self._epsilon, self._by_token = weight, epsilon, by_token

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def dense(self, x: str, name: str) -> str:
        matrix, bias = self.parameters(name)
        if self._by_token:
            return self.node("Add", self.linear_by_token(x, matrix), bias)
        return self.linear(x, matrix, bias)

    def exact(self, x: str, name: str) -> str:
        """`dense` without rounding."""
        matrix, bias = self.parameters(name)
        return self.node("Add", self.node("MatMul", x, matrix.T.copy()), bias)

    def normalised(self, x: str, name: str) -> str:
        return self.node("LayerNormalization", x, *self.parameters(name), epsilon=self._epsilon)

    def after_attention(self, attended: str, x: str, layer: str) -> str:
        x = self._added(attended, x, f"{layer}.attention.output")
        inner = self.node("Gelu", self.dense(x, f"{layer}.intermediate.dense"), domain=CONTRIB)
        return self._added(inner, x, f"{layer}.output")

    def _added(self, x: str, skipped: str, name: str) -> str:
        inputs = self.dense(x, f"{name}.dense"), skipped, *self.parameters(f"{name}.LayerNorm")
        return self.node("SkipLayerNormalization", *inputs, epsilon=self._epsilon, domain=CONTRIB)


def bert(weight: Weight, outputs: Sequence[int]) -> bytes:
    graph = _BertGraph(weight, 1e-12, by_token=False)
    states = [graph.normalised("embedded", "embeddings.LayerNorm")]
    for number in range(max(outputs)):
        layer, x = f"encoder.layer.{number}", states[-1]
        parts = [graph.dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = graph.node("MultiHeadAttention", *parts, num_heads=HEADS, domain=CONTRIB)
        states.append(graph.after_attention(attended, x, layer))
    return graph.model({"embedded": 3}, [states[number] for number in outputs])


def deberta(weight: Weight, layers: int) -> bytes:
    """It leads to the classifier's logits (1 x 1 x classes), from at most `DEBERTA_TOKENS` tokens.

    Attention also sets each query and key against a vector for their distance (He et al. 2021, arXiv:2006.03654).
    """
    graph = _BertGraph(weight, 1e-7, by_token=True)
    node, most, table = graph.node, DEBERTA_TOKENS, weight("deberta.encoder.rel_embeddings.weight")
    width, middle = table.shape[1] // HEADS, len(table) // 2
    scale = (3 * width) ** -0.5
    stretch, shift = graph.parameters("deberta.encoder.LayerNorm")
    table = table[middle - most + 1 : middle + most]
    distances = (table - table.mean(1, keepdims=True)) / table.std(1, keepdims=True) * stretch + shift
    count = node("Shape", "embedded", start=1, end=2)
    nearest = node("Sub", _whole(most), count), node("Add", _whole(most - 1), count)
    places = node("Range", np.array(0, np.int64), node("Squeeze", count), np.array(1, np.int64))
    ways = node(
        "Sub", node("Unsqueeze", node("Add", places, count), _whole(1)), node("Add", places, _whole(1))
    )
    ways = node("Expand", ways, _whole(1, HEADS, 1, 1))  # from key to query, as positions among the `nearest`

    def flipped(x: str) -> str:
        return node("Transpose", x, perm=[0, 1, 3, 2])

    def against_distances(x: str, projection: str, ways: str) -> str:
        matrix, bias = graph.parameters(projection)
        vectors = (scale * (matrix @ distances.T + bias[:, None])).reshape(HEADS, width, -1)
        by_head = node("Transpose", node("Reshape", x, _whole(1, -1, HEADS, width)), perm=[0, 2, 1, 3])
        products = node("MatMul", by_head, node("Slice", vectors, *nearest, _whole(2)))
        return node("GatherElements", products, ways, axis=3)

    x, back = graph.normalised("embedded", "deberta.embeddings.LayerNorm"), flipped(ways)
    for number in range(layers):
        layer = f"deberta.encoder.layer.{number}"
        names = [f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        query, key, value = (graph.dense(x, name) for name in names)
        bias = node(
            "Add", against_distances(query, names[1], ways), flipped(against_distances(key, names[0], back))
        )
        attended = node(
            "MultiHeadAttention",
            query,
            key,
            value,
            "",
            "",
            bias,
            num_heads=HEADS,
            scale=scale,
            domain=CONTRIB,
        )
        if number == layers - 1:  # The classifier reads the first token alone.
            attended, x = (node("Gather", each, _whole(0), axis=1) for each in (attended, x))
        x = graph.after_attention(attended, x, layer)
    pooled = node("Gelu", graph.exact(x, "pooler.dense"), domain=CONTRIB)
    return graph.model({"embedded": 3}, [graph.exact(pooled, "classifier")])


def _whole(*numbers: int) -> np.ndarray:
    return np.array(numbers, dtype=np.int64)


def t5(weight: Weight, outputs: Sequence[int]) -> bytes:
    """It also takes `bias` (1 x heads x tokens x tokens). Each token's state is scaled to a mean square of 1."""
    graph = _Graph()

    def normalised(x: str, scale: np.ndarray) -> str:
        return graph.node("SimplifiedLayerNormalization", x, scale, epsilon=1e-6, axis=-1)

    def linear(x: str, name: str) -> str:
        return graph.linear(x, weight(f"{name}.weight"))

    states = ["embedded"]
    for number in range(max(outputs)):
        first, second = (f"encoder.block.{number}.layer.{part}" for part in (0, 1))
        x = normalised(states[-1], weight(f"{first}.layer_norm.weight"))
        parts = [linear(x, f"{first}.SelfAttention.{part}") for part in "qkv"]
        attended = graph.node(
            "MultiHeadAttention", *parts, "", "", "bias", num_heads=HEADS, scale=1.0, domain=CONTRIB
        )
        x = graph.node("Add", states[-1], linear(attended, f"{first}.SelfAttention.o"))
        inner = linear(normalised(x, weight(f"{second}.layer_norm.weight")), f"{second}.DenseReluDense.wi")
        added = graph.linear_by_token(graph.node("Relu", inner), weight(f"{second}.DenseReluDense.wo.weight"))
        states.append(graph.node("Add", x, added))
    ones = np.ones_like(weight("encoder.final_layer_norm.weight"))
    return graph.model({"embedded": 3, "bias": 4}, [normalised(states[number], ones) for number in outputs])
