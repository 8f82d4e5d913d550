"""A transformer's layers as an 8-bit ONNX graph, built from its published weights, so that it runs without PyTorch.

Each graph leads from `embedded` (1 x tokens x width) to the states after the layers in `outputs`, counted from 1.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

HEADS = 12
CONTRIB = "com.microsoft"  # ONNX Runtime's fused operators
# Seven bits, as processors without VNNI add pairs of products in 16 bits, which eight could overflow.
LARGEST_WEIGHT = 63

Weight = Callable[[str], np.ndarray]


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._numbers = itertools.count()

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else f"constant{next(self._numbers)}" for each in inputs]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                self._constants.append(numpy_helper.from_array(each, name))
        result = f"value{next(self._numbers)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def linear(self, x: str, matrix: np.ndarray, bias: np.ndarray | str = "") -> str:
        scale = np.abs(matrix).max(axis=1) / LARGEST_WEIGHT
        whole = np.rint(matrix.T / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", x, whole, scale, "", bias, domain=CONTRIB)

    def model(self, inputs: dict[str, int], outputs: Sequence[str]) -> bytes:
        """`inputs` gives the number of dimensions of each."""

        def described(name: str, dimensions: int = 3) -> Any:
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * dimensions)

        ends = [described(*each) for each in inputs.items()], list(map(described, outputs))
        graph = helper.make_graph(self._nodes, "layers", *ends, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()


def bert(weight: Weight, outputs: Sequence[int]) -> bytes:
    graph = _Graph()

    def linear(x: str, name: str) -> str:
        return graph.linear(x, weight(f"{name}.weight"), weight(f"{name}.bias"))

    def normalised(x: str, skipped: str, name: str) -> str:
        scale, shift = weight(f"{name}.LayerNorm.weight"), weight(f"{name}.LayerNorm.bias")
        x = linear(x, f"{name}.dense")
        return graph.node("SkipLayerNormalization", x, skipped, scale, shift, epsilon=1e-12, domain=CONTRIB)

    scale, shift = weight("embeddings.LayerNorm.weight"), weight("embeddings.LayerNorm.bias")
    states = [graph.node("LayerNormalization", "embedded", scale, shift, epsilon=1e-12)]
    for number in range(max(outputs)):
        layer, x = f"encoder.layer.{number}", states[-1]
        parts = [linear(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = graph.node("MultiHeadAttention", *parts, num_heads=HEADS, domain=CONTRIB)
        x = normalised(attended, x, f"{layer}.attention.output")
        inner = graph.node("Gelu", linear(x, f"{layer}.intermediate.dense"), domain=CONTRIB)
        states.append(normalised(inner, x, f"{layer}.output"))
    return graph.model({"embedded": 3}, [states[number] for number in outputs])


def t5(weight: Weight, outputs: Sequence[int]) -> bytes:
    """It also takes `bias` (1 x heads x tokens x tokens). Each token's state is scaled to a mean square of 1."""
    graph = _Graph()

    def normalised(x: str, scale: np.ndarray) -> str:
        return graph.node("SimplifiedLayerNormalization", x, scale, epsilon=1e-6, axis=-1)

    def linear(x: str, name: str) -> str:
        return graph.linear(x, weight(f"{name}.weight"))

    def linear_by_token(x: str, name: str) -> str:
        """A few tokens have values so large that one 8-bit scale for the text would round the others to 0."""
        largest = graph.node("ReduceMax", graph.node("Abs", x), axes=[-1])
        scale = graph.node("Add", largest, np.array(1e-6, dtype=np.float32))
        return graph.node("Mul", linear(graph.node("Div", x, scale), name), scale)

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
        added = linear_by_token(graph.node("Relu", inner), f"{second}.DenseReluDense.wo")
        states.append(graph.node("Add", x, added))
    ones = np.ones_like(weight("encoder.final_layer_norm.weight"))
    return graph.model({"embedded": 3, "bias": 4}, [normalised(states[number], ones) for number in outputs])
