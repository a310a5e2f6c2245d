"""A network of the paper, run by ONNX Runtime."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from replyguard_detector.paper.sequences import LENGTH, WordVectors, average_in
from replyguard_detector.runtime import Network


class ServedNetwork:
    """The paper reads only a text's opening. Here a long one is read piece by piece, and the worst counts."""

    def __init__(self, file: Path, vectors: WordVectors) -> None:
        self._network, self._vectors = Network(file), vectors

    def score(self, words: Sequence[str], replies: Sequence[Sequence[str]] = ()) -> float:
        return float(
            self._scores(average_in(self._pieces(words), self._vectors.mean_sequence(replies))).max()
        )

    def evidence(self, words: Sequence[str]) -> list[float]:
        """In the worst piece, how far the score falls without each word."""
        pieces = self._pieces(words)
        scores = self._scores(pieces)
        worst = scores.argmax()
        evidence = np.zeros((len(pieces), LENGTH))
        evidence[worst] = scores[worst] - self._scores(
            pieces[worst] * (1 - np.eye(LENGTH, dtype=np.float32))[..., None]
        )
        return list(evidence.ravel()[: len(words)])

    def _pieces(self, words: Sequence[str]) -> np.ndarray:
        starts = range(0, max(len(words), 1), LENGTH)
        return np.stack([self._vectors.sequence(words[start : start + LENGTH]) for start in starts])

    def _scores(self, sequences: np.ndarray) -> np.ndarray:
        [scores] = self._network(input=sequences).values()
        return abusive_share(scores)


def abusive_share(scores: np.ndarray) -> np.ndarray:
    """Two sigmoid outputs need not add up to one. The share is above a half where abuse is the answer."""
    return np.asarray(scores[:, 1] / scores.sum(1))


def load_networks(folder: Path, contexts: Iterable[str]) -> dict[str, ServedNetwork]:
    with np.load(folder / "vectors.npz") as arrays:
        vectors = WordVectors(arrays["words"].tolist(), arrays["table"])
    return {context: ServedNetwork(folder / f"{context}.onnx", vectors) for context in contexts}
