"""What a moderator's decisions teach: a head for what a queue shows, and a likeness for what it does not."""

from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple, Self

import numpy as np

from replyguard_detector.learning.features import Features
from replyguard_detector.learning.head import FEWEST_EXAMPLES, Head, fit_head
from replyguard_detector.learning.likeness import Likeness, fit_likeness
from replyguard_detector.verdict import THRESHOLDS

# Undecided comments under this score stand for a channel's everyday talk, and this many are enough.
ORDINARY_SCORE, ORDINARY_COMMENTS = 0.03, 300
# A comment that never scored this high was not put before anyone: they went looking for it.
SHOWN_SCORE = 0.1
FOLDS = 5


class Preferences(NamedTuple):
    likeness: Likeness
    # None while there are too few decisions.
    head: Head | None

    def scores(self, comments: Features) -> np.ndarray:
        """How likely each comment is to be removed."""
        scores = self.head.scores(comments) if self.head else comments.scores
        is_alike = self.likeness.like_removed(comments)
        return np.where(is_alike, np.maximum(scores, max(THRESHOLDS.values())), scores)

    def to_bytes(self) -> bytes:
        buffer = BytesIO()
        np.savez(buffer, *self.likeness, *(self.head or ()))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        arrays, split = list(np.load(BytesIO(saved)).values()), len(Likeness._fields)
        return cls(Likeness(*arrays[:split]), Head(*arrays[split:]) if arrays[split:] else None)


def learn(decided: Features, removed: np.ndarray, shown: np.ndarray, ordinary: Features) -> Preferences:
    """People who go looking remove what they find and pass over the rest.

    So a removal that was not `shown` stays out of the head, where it would make all everyday talk suspect.
    """
    fair = shown | ~removed
    head = fit_head(decided[fair], removed[fair], ordinary) if fair.sum() >= FEWEST_EXAMPLES else None
    return Preferences(fit_likeness(decided, removed, ordinary), head)


def held_out_scores(
    examples: Features, fit: Callable[[np.ndarray], Head | Preferences], groups: np.ndarray | None = None
) -> np.ndarray:
    """Each example's score from a fit that has not seen it, nor any other of its group.

    `fit` is given a mask of the examples that it may use.
    """
    groups = np.arange(len(examples)) if groups is None else groups
    folds = np.random.default_rng(0).permutation(len(examples))[groups] % FOLDS
    scores = np.zeros(len(examples))
    for fold in np.unique(folds):
        scores[folds == fold] = fit(folds != fold).scores(examples[folds == fold])
    return scores
