"""A few lines for writing an ONNX graph by hand, which gives the fused int8 operators directly."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

_FUSED = {"DynamicQuantizeMatMul", "MultiHeadAttention", "SkipLayerNormalization", "FastGelu"}


class Graph:
    """Each method adds nodes and returns the name of their result. The graph's input is "input"."""

    def __init__(self, *, takes_ids: bool) -> None:
        kind = TensorProto.INT64 if takes_ids else TensorProto.FLOAT
        self._input = helper.make_tensor_value_info("input", kind, None)
        self._nodes: list[onnx.NodeProto] = []
        self._weights: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs are names of results, or constants."""
        name = f"{operator}{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if operator in _FUSED else ""
        self._nodes.append(helper.make_node(operator, names, [name], domain=domain, **attributes))
        return name

    def lookup(self, table: Tensor, ids: str) -> str:
        rows, scales = _quantise(table, 127)
        found = self.add("Cast", self.add("Gather", rows, ids), to=TensorProto.FLOAT)
        return self.add("Mul", found, self.add("Gather", scales[:, None], ids))

    def linear(self, layer: nn.Linear, values: str) -> str:
        return self.add("Add", self.add("MatMul", values, layer.weight.T), layer.bias)

    def int8_linear(self, layer: nn.Linear, values: str) -> str:
        # Seven bits: with eight, the sums overflow on processors that have AVX2 but not VNNI.
        rows, scales = _quantise(layer.weight, 63)
        return self.add("DynamicQuantizeMatMul", values, rows.T, scales, "", layer.bias)

    def save(self, file: Path, *outputs: str) -> None:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, file.stem, [self._input], results, self._weights)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), file)

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        name = f"weight{len(self._weights)}"
        self._weights.append(numpy_helper.from_array(array, name))
        return name


def _quantise(matrix: Tensor, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and a scale for each row."""
    values = matrix.detach().numpy()
    scales = np.maximum(np.abs(values).max(1), 1e-8) / largest
    return np.round(values / scales[:, None]).astype(np.int8), scales.astype(np.float32)
