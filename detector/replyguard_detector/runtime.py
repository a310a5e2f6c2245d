"""Opens an ONNX graph. Nothing else imports ONNX Runtime."""

import os
from pathlib import Path

import numpy as np

# Read at import. Without it, ONNX Runtime writes a device id and queues events for Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


class Network:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Comments are too short to share among cores; different ones run side by side instead.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """The outputs by name."""
        return dict(zip(self._outputs, self._session.run(self._outputs, inputs), strict=True))
