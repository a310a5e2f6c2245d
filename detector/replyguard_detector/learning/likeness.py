"""Finds comments that are worded like one that was removed."""

from typing import NamedTuple

import numpy as np

from replyguard_detector.learning.features import Features
from replyguard_detector.verdict import DEFAULT_SENSITIVITY, THRESHOLDS

# Cosines. A harmless comment may share most words with an insult, so a flagged example needs a near copy.
_ALIKE, _NEAR_COPY = 0.7, 0.98
# Keeps the centre of a few comments from being those comments themselves.
_CENTRE_PRIOR = 10


class Likeness(NamedTuple):
    centre: np.ndarray
    # For each example, its direction and how near a comment must come to it. A kept one is out of reach.
    directions: np.ndarray
    needed: np.ndarray

    def like_removed(self, comments: Features) -> np.ndarray:
        """Only the nearest example counts, so a Keep corrects a false likeness."""
        if not len(self.needed):
            return np.zeros(len(comments), bool)
        cosines = _directions(comments, self.centre) @ self.directions.T.astype(np.float32)
        return np.asarray(cosines.max(1) >= self.needed[cosines.argmax(1)])


def fit_likeness(examples: Features, removed: np.ndarray, ordinary: Features) -> Likeness:
    centre = ordinary.words.sum(0) / (len(ordinary) + _CENTRE_PRIOR)
    is_missed = examples.scores < THRESHOLDS[DEFAULT_SENSITIVITY]
    needed = np.where(removed, np.where(is_missed, _ALIKE, _NEAR_COPY), np.inf)
    read = examples.has_text
    return Likeness(centre, _directions(examples[read], centre).astype(np.float16), needed[read])


def _directions(comments: Features, centre: np.ndarray) -> np.ndarray:
    words = np.nan_to_num(comments.words - centre)
    return np.asarray(words / np.maximum(np.linalg.norm(words, axis=1, keepdims=True), 1e-6))
