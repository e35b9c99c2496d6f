"""Rewrites an ONNX graph's large matrix products in int8.

ONNX Runtime's own quantiser scales activations over the whole batch, so that a sentence changes
with its batch-mates. Here each piece has its own scale. A few of a transformer's channels are far
larger than the rest, and would leave them few levels, so both factors are first rotated
(Ashkboos et al., 2024), which spreads those channels and leaves the product as it is.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
import onnx
from onnx import NodeProto
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

from kgbuild.model.arrays import Array

LEVELS = 64
"""Without VNNI, a processor adds two products in 16 bits, and 2 × 255 × 64 just fits."""
NARROWEST = 256
"""A narrower product gains less than its quantising costs."""
BLOCK = 16
"""The channels that are rotated together, by a Hadamard matrix."""
_ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]]) / 2**0.5] * 4).astype(np.float32)
_CONSTANTS = {
    "int8/rotation": _ROTATION,
    "int8/blocks": np.array([-1, BLOCK]),
    "int8/step": np.float32(1 / 127),
    "int8/zero": np.uint8(128),
    "int8/tiny": np.float32(1e-12),
    "int8/last": np.array([-1]),
}


def _activations(name: str) -> Iterator[NodeProto]:
    yield make_node("Shape", [name], [f"{name}/shape"])
    yield make_node("Reshape", [name, "int8/blocks"], [f"{name}/blocks"])
    yield make_node("MatMul", [f"{name}/blocks", "int8/rotation"], [f"{name}/rotated"])
    yield make_node("Reshape", [f"{name}/rotated", f"{name}/shape"], [f"{name}/even"])
    yield make_node("Abs", [f"{name}/even"], [f"{name}/size"])
    yield make_node("ReduceMax", [f"{name}/size", "int8/last"], [f"{name}/largest"])
    yield make_node("Add", [f"{name}/largest", "int8/tiny"], [f"{name}/scale"])
    yield make_node("Div", [f"{name}/even", f"{name}/scale"], [f"{name}/unit"])
    yield make_node("QuantizeLinear", [f"{name}/unit", "int8/step", "int8/zero"], [f"{name}/int8"])


def _weights(name: str, matrix: Array) -> dict[str, Array]:
    matrix = (_ROTATION.T @ matrix.reshape(-1, BLOCK, matrix.shape[1])).reshape(matrix.shape)
    scale = np.abs(matrix).max(0).clip(1e-12) / LEVELS
    return {f"{name}/int8": (matrix / scale).round().astype(np.int8), f"{name}/scale": scale}


def _product(left: str, right: str, result: str) -> Iterator[NodeProto]:
    inputs = [f"{left}/int8", f"{right}/int8", "int8/step", f"{right}/scale", "int8/zero"]
    yield make_node("MatMulIntegerToFloat", inputs, [f"{result}/unit"], domain="com.microsoft")
    yield make_node("Mul", [f"{result}/unit", f"{left}/scale"], [result])


def _is_large(*shape: int) -> bool:
    return len(shape) == 2 and min(shape) >= NARROWEST and shape[0] % BLOCK == 0


def quantised(exported: bytes) -> bytes:
    model = onnx.load_from_string(exported)
    given = {tensor.name: tensor for tensor in model.graph.initializer}
    large = {name for name, tensor in given.items() if _is_large(*tensor.dims)}
    nodes: dict[str, NodeProto] = {}  # By output: products of one input share its quantising.
    added: dict[str, Array] = {name: np.asarray(value) for name, value in _CONSTANTS.items()}
    for node in model.graph.node:
        steps = [node]
        if node.op_type == "MatMul" and node.input[1] in large:
            left, right = node.input
            steps = [*_activations(left), *_product(left, right, node.output[0])]
            added |= _weights(right, to_array(given[right]))
        nodes |= {step.output[0]: step for step in steps}
    given |= {name: from_array(value, name) for name, value in added.items()}
    used = [
        given[n]
        for n in dict.fromkeys(n for node in nodes.values() for n in node.input)
        if n in given
    ]
    graph = onnx.helper.make_graph(
        list(nodes.values()), "int8", model.graph.input, model.graph.output, used
    )
    opsets = [*model.opset_import, make_opsetid("com.microsoft", 1)]
    made = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version)
    return made.SerializeToString()
