"""A BERT cross-encoder's published weights as an int8 ONNX graph, made without torch."""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_LAYERS, _HEADS, _EPSILON = 6, 12, 1e-12
_RUNTIME = "com.microsoft"
# Seven bits: eight overflow on processors without VNNI.
_LARGEST_WEIGHT = 63


def convert(weights: Path) -> bytes:
    graph = _Graph(load_file(weights))
    state = graph.embeddings()
    for layer in range(_LAYERS):
        state = graph.layer(f"bert.encoder.layer.{layer}", state)
    first = graph.add("Gather", state, graph.constant(np.array(0, dtype=np.int64)), axis=1)
    logit = graph.exact("classifier", graph.add("Tanh", graph.exact("bert.pooler.dense", first)))
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "types", "places")]
    output = helper.make_tensor_value_info(logit, TensorProto.FLOAT, [1, 1])
    whole = helper.make_graph(graph.nodes, "reranker", inputs, [output], graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString()


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self._weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operation: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [name], **attributes))
        return name

    def constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, order="C"), name))
        return name

    def embeddings(self) -> str:
        def look_up(table: str, indices: str) -> str:
            rows = self.constant(self._weights[f"bert.embeddings.{table}_embeddings.weight"].astype(np.float16))
            return self.add("Cast", self.add("Gather", rows, indices), to=TensorProto.FLOAT)

        placed = self.add("Add", look_up("position", "places"), look_up("token_type", "types"))
        return self._normalised("bert.embeddings", look_up("word", "ids"), placed)

    def layer(self, name: str, state: str) -> str:
        projections = [self._quantised(f"{name}.attention.self.{part}", state) for part in ("query", "key", "value")]
        attended = self.add("MultiHeadAttention", *projections, domain=_RUNTIME, num_heads=_HEADS)
        mixed = self._quantised(f"{name}.attention.output.dense", attended)
        state = self._normalised(f"{name}.attention.output", mixed, state)
        wide = self.add("Gelu", self._quantised(f"{name}.intermediate.dense", state), domain=_RUNTIME)
        return self._normalised(f"{name}.output", self._quantised(f"{name}.output.dense", wide), state)

    def exact(self, name: str, state: str) -> str:
        return self.add("Gemm", state, *self._weight_and_bias(name), transB=1)

    def _quantised(self, name: str, state: str) -> str:
        weight = self._weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0) / _LARGEST_WEIGHT
        rounded = np.round(weight / scale).astype(np.int8)
        values = (rounded, scale, np.zeros(len(scale), dtype=np.int8), self._weights[f"{name}.bias"])
        return self.add("DynamicQuantizeMatMul", state, *map(self.constant, values), domain=_RUNTIME)

    def _normalised(self, name: str, state: str, residual: str) -> str:
        total = self.add("Add", state, residual)
        return self.add("LayerNormalization", total, *self._weight_and_bias(f"{name}.LayerNorm"), epsilon=_EPSILON)

    def _weight_and_bias(self, name: str) -> list[str]:
        return [self.constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias")]
