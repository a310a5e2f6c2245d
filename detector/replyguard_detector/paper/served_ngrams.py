"""AdaBoost and the topic MLP, run from their saved numbers."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from replyguard_detector.model import sigmoid
from replyguard_detector.paper.general_words import GENERAL_WORDS


class TfIdf:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.columns = {word: column for column, word in enumerate(arrays["words"].tolist())}
        self._idf: list[float] = arrays["idf"].tolist()

    def __call__(self, words: Sequence[str]) -> dict[int, float]:
        """The values that are not zero, by column."""
        counts = Counter(self.columns[word] for word in words if word in self.columns)
        values = {column: count * self._idf[column] for column, count in counts.items()}
        length = math.hypot(*values.values())
        return {column: value / length for column, value in values.items()}


class Stumps:
    """The log-odds are `base`, plus the `gain` of each stump whose word weighs more than its threshold."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            self._tf_idf, self._base = TfIdf(arrays), arrays["base"].item()
            self._stumps: dict[int, list[tuple[float, float]]] = {}
            for column, threshold, gain in arrays["stumps"].tolist():
                self._stumps.setdefault(int(column), []).append((threshold, gain))

    def score(self, words: Sequence[str], replies: Sequence[Sequence[str]] = ()) -> float:
        return sigmoid(self._base + sum(self._gains([*words, *chain(*replies)]).values()))

    def evidence(self, words: Sequence[str]) -> list[float]:
        """Only the sign: a word never seen in a clean comment has a gain that dwarfs every other."""
        gains = self._gains(words)
        return [float(gains.get(self._tf_idf.columns.get(word, -1), 0) > 0) for word in words]

    def _gains(self, words: Sequence[str]) -> dict[int, float]:
        return {
            column: sum(gain for threshold, gain in self._stumps[column] if value > threshold)
            for column, value in self._tf_idf(words).items()
            if column in self._stumps
        }


class TopicPerceptron:
    """One MLP for each topic against the rest, side by side."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as arrays:
            self.tf_idf = TfIdf(arrays)
            self._hidden = arrays["hidden"] * arrays["hidden_scale"]
            self._hidden_bias, self._output, self._bias = (
                arrays["hidden_bias"],
                arrays["output"],
                arrays["bias"],
            )

    def knows(self, words: Sequence[str]) -> bool:
        """Whether any word could name a subject."""
        return any(word in self.tf_idf.columns and word not in GENERAL_WORDS for word in words)

    def shares(self, words: Sequence[str]) -> list[float]:
        features = self.tf_idf(words)
        hidden = (
            np.array(list(features.values()), np.float32) @ self._hidden[list(features)] + self._hidden_bias
        )
        log_odds = (np.maximum(hidden, 0).reshape(self._output.shape) * self._output).sum(1) + self._bias
        scores = [sigmoid(value) + 1e-9 for value in log_odds.tolist()]
        return [score / sum(scores) for score in scores]
