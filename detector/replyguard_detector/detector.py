"""Turns any model's predictions into verdicts. A thread can move a score, but never decides `abusive`."""

import hashlib
import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cachetools import LRUCache

from replyguard_detector.model import (
    CONTEXT_BOUND,
    InThread,
    Prediction,
    find_folder,
    logit,
    open_model,
    sigmoid,
)
from replyguard_detector.threads import find_contexts
from replyguard_detector.topics import choose_topic, has_clear_topic
from replyguard_detector.verdict import (
    DEFAULT_SENSITIVITY,
    SPAM_THRESHOLD,
    THRESHOLDS,
    Comment,
    Sensitivity,
    Topic,
    Verdict,
    judge,
)

if TYPE_CHECKING:
    import numpy as np

_PACKAGE = Path(__file__).parent
# The code and libraries that a verdict passes through.
_SOURCES = ["detector.py", "model.py", "threads.py", "topics.py", "verdict.py", "portable/*.py", "paper/*.py"]
_SOURCES += ["learning/*.py"]
_LIBRARIES = ["onnxruntime", "tokenizers"]
_CACHE_SIZE = 10_000
_LONGEST_CACHED = 2_000


class Detector:
    """Scores comments with the packaged model, with "paper", or with the model in a folder.

    One instance may serve many threads.
    """

    def __init__(self, model: str | Path | None = None) -> None:
        self._folder = find_folder(model)
        self._model, self.hold_threshold = open_model(self._folder)
        self.languages = tuple(self._model.languages)
        # When a thread grows, its earlier texts are scored again as context.
        self._cache: LRUCache[str, Prediction] = LRUCache(_CACHE_SIZE)
        self._lock = threading.Lock()

    @cached_property
    def version(self) -> str:
        """Changes whenever a verdict could: with the model's files, this code, or its libraries."""
        from importlib.metadata import version

        digest = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
        sources = [file for pattern in _SOURCES for file in sorted(_PACKAGE.glob(pattern))]
        for file in [*sorted(filter(Path.is_file, self._folder.iterdir())), *sources]:
            digest.update(file.read_bytes())
        return digest.hexdigest()[:12]

    def score(
        self, comments: Iterable[Comment | str], sensitivity: Sensitivity = DEFAULT_SENSITIVITY
    ) -> list[Verdict]:
        """A verdict for each comment, in the same order. Pass whole threads, in any order."""
        if isinstance(comments, str):
            raise TypeError("score() takes a list. For one text, write score([text]).")
        return self._score(list(map(_as_comment, comments)), sensitivity)

    def _score(self, comments: Sequence[Comment], sensitivity: Sensitivity) -> list[Verdict]:
        predictions = self._predict(comment.text for comment in comments)
        own = [predictions[comment.text] for comment in comments]
        placed = [
            InThread(prediction, [own[other] for other in others if _is_checked(own[other])], is_reply)
            for prediction, (others, is_reply) in zip(own, find_contexts(comments), strict=True)
        ]
        shifts = iter(self._model.context_shifts([place for place in placed if place.context]))
        titles = self._predict(
            comment.video_title
            for comment, prediction in zip(comments, own, strict=True)
            if comment.video_title and not has_clear_topic(prediction)
        )
        return [
            _make_verdict(
                comment.id,
                place.own,
                next(shifts) if place.context else 0.0,
                choose_topic(place.own, place.context, titles.get(comment.video_title or "")),
                sensitivity,
            )
            for comment, place in zip(comments, placed, strict=True)
        ]

    def wording(self, texts: Sequence[str]) -> "np.ndarray":
        """A row of numbers for each text, to learn from. They mean nothing under another `version`."""
        return self._model.screener.wording(texts)

    def _predict(self, texts: Iterable[str]) -> dict[str, Prediction]:
        distinct = dict.fromkeys(texts)
        with self._lock:
            predictions = {text: self._cache[text] for text in distinct if text in self._cache}
        fresh = self._model.predict([text for text in distinct if text not in predictions])
        with self._lock:
            self._cache.update({new.text: new for new in fresh if len(new.text) <= _LONGEST_CACHED})
        return predictions | {new.text: new for new in fresh}


def _as_comment(given: object) -> Comment:
    if isinstance(given, Comment):
        return given
    if isinstance(given, str):
        return Comment(given)
    raise TypeError(f"score() takes strings or Comments, and was given a {type(given).__name__}.")


def _is_checked(prediction: Prediction) -> bool:
    """Another language never hides abuse or spam in the part that the model can read."""
    return (
        not prediction.is_unread
        or prediction.score >= THRESHOLDS[DEFAULT_SENSITIVITY]
        or bool(_is_spam(prediction))
    )


def _is_spam(prediction: Prediction) -> bool | None:
    return None if prediction.scores is None else prediction.scores["spam"] >= SPAM_THRESHOLD


def _make_verdict(
    id_: str | None, own: Prediction, context_shift: float, topic: Topic, sensitivity: Sensitivity
) -> Verdict:
    if not _is_checked(own):
        return Verdict(id_, None, None, None, False, topic, [], [], f"language:{own.language}", own.language)
    own_score = score = round(own.score, 4)
    if context_shift:
        score = round(sigmoid(logit(own_score) + min(max(context_shift, -CONTEXT_BOUND), CONTEXT_BOUND)), 4)
    abusive, review = judge(own_score, score, sensitivity)
    kinds, spans, target = (list(own.kinds), list(own.spans), own.target) if review else ([], [], None)
    scores = None if own.scores is None else dict(own.scores)
    return Verdict(
        id_,
        score,
        own_score,
        abusive,
        review,
        topic,
        kinds,
        spans,
        None,
        own.language,
        _is_spam(own),
        target,
        scores,
    )
