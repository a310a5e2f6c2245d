"""From words to the fixed-length sequence of vectors that a network reads, in training and in serving."""

import zlib
from collections.abc import Sequence

import numpy as np

LENGTH = 24


class WordVectors:
    def __init__(self, words: list[str], table: np.ndarray) -> None:
        self.words, self.table = words, table
        self._rows = {word: row for row, word in enumerate(words)}

    def sequence(self, words: Sequence[str]) -> np.ndarray:
        """The first words' vectors, then zeros."""
        sequence = np.zeros((LENGTH, self.table.shape[1]), np.float32)
        for position, word in enumerate(words[:LENGTH]):
            sequence[position] = self._vector(word)
        return sequence

    def mean_sequence(self, texts: Sequence[Sequence[str]]) -> np.ndarray:
        return np.asarray(np.mean([self.sequence(words) for words in texts or [[]]], axis=0))

    def _vector(self, word: str) -> np.ndarray:
        if word in self._rows:
            return np.asarray(self.table[self._rows[word]])
        # Seeded by the word, so that it keeps its random vector in every run.
        random = np.random.default_rng(zlib.crc32(word.encode()))
        return np.asarray(random.uniform(-0.1, 0.1, self.table.shape[1]))


def average_in(comments: np.ndarray, mean_replies: np.ndarray) -> np.ndarray:
    """Position by position. A comment without replies stays as it is."""
    has_replies = mean_replies.any(axis=(-2, -1), keepdims=True)
    return np.where(has_replies, (comments + mean_replies) / 2, comments)
