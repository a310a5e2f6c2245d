"""The exported networks' files and outputs.

One window a call: int8 scales come from the whole input, so in a batch a score would shift with
its neighbours.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SCREENER, LOWER, UPPER, TOKENIZER = "screener.onnx", "lower.onnx", "upper.onnx", "tokenizer.json"


class Output(NamedTuple):
    logits: Floats  # In the order of outputs.COLUMNS.
    evidence: Floats  # For each token, how much it speaks for abuse.
