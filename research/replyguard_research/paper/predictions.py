"""One experiment's out-of-fold predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from replyguard_research.paper.folds import Fold


@dataclass(frozen=True)
class Predictions:
    """A score for each thread and class, NaN where the thread was not tested."""

    plain: np.ndarray
    swapped: np.ndarray
    by_video: np.ndarray

    @classmethod
    def gather(cls, shape: tuple[int, int], folds: Sequence[Fold], scores: Iterable[np.ndarray]) -> Self:
        predictions = cls(*np.full((3, *shape), np.nan))
        for fold_scores, fold in zip(scores, folds, strict=True):
            own = fold.comments == fold.replies
            getattr(predictions, fold.trial)[fold.comments[own]] = fold_scores[own]
            predictions.swapped[fold.comments[~own]] = fold_scores[~own]
        return predictions

    @classmethod
    def vote(cls, voters: Sequence[Self]) -> Self:
        """A hard vote. A tie goes to the first class, as in scikit-learn's VotingClassifier."""
        scores = np.array([list(vars(voter).values()) for voter in voters])
        ballots = np.eye(scores.shape[-1])[scores.argmax(-1)]
        return cls(*np.where(np.isnan(scores), np.nan, ballots).mean(0))

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file) as arrays:
            return cls(**arrays)

    def save(self, file: Path) -> None:
        draft = file.with_suffix(".draft.npz")  # An interrupted run must not leave half a row.
        np.savez_compressed(draft, **vars(self))
        draft.replace(file)
