"""Runs the exported networks on one window of tokens.

One window a call: int8 scales come from the whole input, so in a batch a score would shift with
its neighbours.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SCREENER, LOWER, UPPER, TOKENIZER = "screener.onnx", "lower.onnx", "upper.onnx", "tokenizer.json"


class Output(NamedTuple):
    logits: Floats  # In the order of outputs.COLUMNS.
    evidence: Floats  # For each token, how much it speaks for abuse.


class Network:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Windows are too short to share among cores; different windows run side by side instead.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, values: NDArray[np.int64] | Floats) -> list[Floats]:
        outputs: list[Floats] = self._session.run(self._outputs, {"input": values})
        return outputs
