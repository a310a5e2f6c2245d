"""A few lines for writing an ONNX graph by hand, which gives the fused int8 operators directly."""

from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from sklearn.cluster import MiniBatchKMeans
from torch import Tensor, nn

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
_FUSED = {"DynamicQuantizeMatMul", "MultiHeadAttention", "SkipLayerNormalization", "FastGelu"}


class Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._weights: list[TensorProto] = []
        self._numbers = count()

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs are names of results, or constants."""
        return self.add_many(operator, 1, *inputs, **attributes)[0]

    def add_many(self, operator: str, results: int, *inputs: Any, **attributes: Any) -> list[str]:
        outputs = [f"{operator}{next(self._numbers)}" for _ in range(results)]
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if operator in _FUSED else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def either(
        self, condition: str, then: Callable[[], list[str]], otherwise: Callable[[], list[str]]
    ) -> list[str]:
        """Only the branch that is taken runs."""
        outer, branches = self._nodes, []
        for build in (then, otherwise):
            self._nodes = []
            results = [_value(self.add("Identity", name), FLOAT) for name in build()]
            branches.append(helper.make_graph(self._nodes, "branch", [], results))
        self._nodes = outer
        return self.add_many("If", len(results), condition, then_branch=branches[0], else_branch=branches[1])

    def lookup(self, table: Tensor, ids: str) -> str:
        """Word vectors for a matrix of ids. One byte stores two numbers, as the nearest of 256 pairs."""
        values = table.detach().numpy()
        centre, spread = values.mean(0), values.std(0)
        values = (values - centre) / spread
        lengths = np.sqrt((values**2).mean(1, keepdims=True)).astype(np.float16)
        pairs = (values / lengths).reshape(-1, 2)
        codebook = MiniBatchKMeans(256, batch_size=8192, n_init=1, random_state=0).fit(
            pairs[:: len(pairs) // 200_000 + 1]
        )
        codes = codebook.predict(pairs).astype(np.uint8).reshape(len(values), -1)
        found = self.add(
            "Gather", codebook.cluster_centers_, self.add("Cast", self.add("Gather", codes, ids), to=INT64)
        )
        scaled = self.add("Mul", self.add("Reshape", found, [0, 0, -1]), self.look_up_floats(lengths, ids))
        return self.add("Add", self.add("Mul", scaled, spread), centre)

    def look_up_floats(self, table: np.ndarray, ids: str) -> str:
        return self.add("Cast", self.add("Gather", table, ids), to=FLOAT)

    def linear(self, layer: nn.Linear, values: str) -> str:
        return self.add("Add", self.add("MatMul", values, layer.weight.T), layer.bias)

    def int8_linear(self, weight: Tensor, bias: Tensor, values: str) -> str:
        # Seven bits: with eight, the sums overflow on processors that have AVX2 but not VNNI.
        rows = weight.detach().numpy()
        scales = np.maximum(np.abs(rows).max(1), 1e-8) / np.float32(63)
        return self.add(
            "DynamicQuantizeMatMul",
            values,
            np.round(rows / scales[:, None]).astype(np.int8).T,
            scales,
            "",
            bias,
        )

    def save(self, file: Path, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> None:
        """`inputs` gives each input's type, and `outputs` the result behind each output."""
        nodes = [
            *self._nodes,
            *(helper.make_node("Identity", [result], [name]) for name, result in outputs.items()),
        ]
        ends = (
            [_value(name, kind) for name, kind in inputs.items()],
            [_value(name, FLOAT) for name in outputs],
        )
        graph = helper.make_graph(nodes, file.stem, *ends, self._weights)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), file)

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        name = f"weight{len(self._weights)}"
        self._weights.append(
            numpy_helper.from_array(array.astype(np.float32) if array.dtype == float else array, name)
        )
        return name


def _value(name: str, kind: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, None)
