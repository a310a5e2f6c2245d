"""Comments as the numbers that learning works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from replyguard_detector.verdict import SCORE_NAMES, Target, Topic

# The screener's features are this many hidden units, and then the mean of the text's word vectors.
HIDDEN_UNITS = 128


class Traits(NamedTuple):
    """What the model made of a comment."""

    score: float
    scores: Mapping[str, float] | None
    target: Target | None
    topic: Topic | None
    is_threat: bool


@dataclass(frozen=True)
class Features:
    """A row for each comment. `wording` is NaN where there is no text to read."""

    scores: np.ndarray
    threats: np.ndarray
    traits: np.ndarray
    wording: np.ndarray

    @classmethod
    def of(cls, comments: Sequence[Traits], wording: np.ndarray) -> Self:
        """`wording` comes from Detector.wording."""
        traits = [
            [
                *((comment.scores or {}).get(name, 0) for name in SCORE_NAMES),
                *(comment.target is target for target in Target),
                *(comment.topic is topic for topic in Topic),
            ]
            for comment in comments
        ]
        return cls(
            np.array([comment.score for comment in comments], float),
            np.array([comment.is_threat for comment in comments], bool),
            np.array(traits, float).reshape(-1, len(SCORE_NAMES) + len(Target) + len(Topic)),
            wording,
        )

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: np.ndarray | slice) -> "Features":
        return Features(self.scores[rows], self.threats[rows], self.traits[rows], self.wording[rows])

    @property
    def has_text(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.wording[:, 0]))

    @property
    def hidden(self) -> np.ndarray:
        return self.wording[:, :HIDDEN_UNITS]

    @property
    def words(self) -> np.ndarray:
        return self.wording[:, HIDDEN_UNITS:]
