"""The training and test threads of each fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES, SEED
from replyguard_research.paper.rows import Row

VIDEO_FOLDS = 5


@dataclass(frozen=True)
class Fold:
    """Thread numbers. Test case i is the comment of `comments[i]` with the replies of `replies[i]`."""

    trial: str  # "plain" or "by_video". The second half of a plain fold's cases is the swap test.
    train: np.ndarray
    comments: np.ndarray
    replies: np.ndarray


class Method(Protocol):
    def predict(self, row: Row, folds: Sequence[Fold]) -> Iterator[np.ndarray]:
        """For each fold, a score for each test case and class. The highest class is predicted."""


def folds_for(row: Row, dataset: Dataset) -> list[Fold]:
    threads = np.arange(len(dataset.comments))
    if row.within:
        threads = threads[dataset.labels["topic"] == CLASSES["topic"].index(row.within)]
    folds = []
    for number in np.unique(dataset.folds[threads]):
        tested = dataset.folds[threads] == number
        test = threads[tested]
        donors = swap_donors(test, dataset.labels["abuse"])
        folds.append(Fold("plain", threads[~tested], np.r_[test, test], np.r_[test, donors]))
    if row.task == "topic":
        folds += _by_video(dataset)
    return folds


def swap_donors(test: np.ndarray, abusive: np.ndarray) -> np.ndarray:
    """For each test thread, a random one of the other class, or itself if there is none."""
    random = np.random.default_rng(SEED)
    donors = test.copy()
    for label in (0, 1):
        takers = abusive[test] == label
        if not takers.all():
            donors[takers] = random.choice(test[~takers], takers.sum())
    return donors


def _by_video(dataset: Dataset) -> list[Fold]:
    topics = dataset.labels["topic"]
    count = min(VIDEO_FOLDS, len(set(dataset.videos)))
    if count < 2:
        return []
    splits = StratifiedGroupKFold(count).split(topics, topics, dataset.videos)
    return [Fold("by_video", train, test, test) for train, test in splits if len(test)]
