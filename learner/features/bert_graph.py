"""A BERT's layers as an 8-bit ONNX graph, built from its published weights, so that it runs without PyTorch."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from learner.features.checkpoints import WIDTH

HEADS = 12
CONTRIB = "com.microsoft"  # ONNX Runtime's fused operators
# Seven bits, as processors without VNNI add pairs of products in 16 bits, which eight could overflow.
LARGEST_WEIGHT = 63


def layers_graph(weight: Callable[[str], np.ndarray], outputs: Sequence[int]) -> bytes:
    """A model from `embedded` (1 x tokens x 384) to the states after the layers in `outputs`, counted from 1."""
    nodes: list[Any] = []
    constants, numbers = [], itertools.count()

    def node(operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else f"constant{next(numbers)}" for each in inputs]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                constants.append(numpy_helper.from_array(each, name))
        nodes.append(helper.make_node(operator, names, [result := f"value{next(numbers)}"], **attributes))
        return result

    def linear(x: str, name: str) -> str:
        matrix = weight(f"{name}.weight").T
        scale = np.abs(matrix).max(axis=0) / LARGEST_WEIGHT
        whole = np.rint(matrix / scale).astype(np.int8)
        return node("DynamicQuantizeMatMul", x, whole, scale, "", weight(f"{name}.bias"), domain=CONTRIB)

    def normalised(x: str, skipped: str, name: str) -> str:
        scale, shift = weight(f"{name}.LayerNorm.weight"), weight(f"{name}.LayerNorm.bias")
        x = linear(x, f"{name}.dense")
        return node("SkipLayerNormalization", x, skipped, scale, shift, epsilon=1e-12, domain=CONTRIB)

    scale, shift = weight("embeddings.LayerNorm.weight"), weight("embeddings.LayerNorm.bias")
    states = [node("LayerNormalization", "embedded", scale, shift, epsilon=1e-12)]
    for number in range(max(outputs)):
        layer, x = f"encoder.layer.{number}", states[-1]
        parts = [linear(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = node("MultiHeadAttention", *parts, num_heads=HEADS, domain=CONTRIB)
        x = normalised(attended, x, f"{layer}.attention.output")
        inner = node("Gelu", linear(x, f"{layer}.intermediate.dense"), domain=CONTRIB)
        states.append(normalised(inner, x, f"{layer}.output"))

    def described(name: str) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", WIDTH])

    wanted = [described(states[number]) for number in outputs]
    graph = helper.make_graph(nodes, "bert", [described("embedded")], wanted, constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
    return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()
