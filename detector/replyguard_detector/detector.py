"""Gives verdicts, whichever model reads the words. The rule that protects victims lives here."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from replyguard_detector.model import (
    CONTEXT_BOUND,
    InThread,
    Reading,
    find_folder,
    logit,
    open_model,
    sigmoid,
)
from replyguard_detector.threads import find_contexts
from replyguard_detector.topics import choose_topic, gives_sign
from replyguard_detector.verdict import DEFAULT_SENSITIVITY, Comment, Sensitivity, Topic, Verdict, judge

# Text in another language is left unchecked below this score.
PLAINLY_ABUSIVE = 0.9
_REMEMBERED_TEXTS = 10_000
_LONGEST_REMEMBERED = 2_000


class Detector:
    """Scores comments with the packaged model, with "paper", or with the model in a folder.

    One instance may serve many threads.
    """

    def __init__(self, model: str | Path | None = None) -> None:
        self._folder = find_folder(model)
        self._model, self.hold_threshold = open_model(self._folder)
        # A thread is scored again whenever it grows, and mostly holds texts already read.
        self._remembered: OrderedDict[str, Reading] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def version(self) -> str:
        """Changes whenever the model's files do."""
        digest = hashlib.sha256()
        for file in sorted(filter(Path.is_file, self._folder.iterdir())):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:12]

    def score(
        self, comments: Sequence[Comment], sensitivity: Sensitivity = DEFAULT_SENSITIVITY
    ) -> list[Verdict]:
        """A verdict for each comment, in the same order. Pass whole threads, in any order."""
        readings = self._read(comment.text for comment in comments)
        own = [readings[comment.text] for comment in comments]
        placed = [
            InThread(reading, [own[other] for other in others if _is_checked(own[other])], is_reply)
            for reading, (others, is_reply) in zip(own, find_contexts(comments), strict=True)
        ]
        leanings = iter(self._model.lean([place for place in placed if place.context]))
        titles = self._read(
            comment.video_title
            for comment, reading in zip(comments, own, strict=True)
            if comment.video_title and not gives_sign(reading)
        )
        return [
            _give_verdict(
                comment.id,
                place.own,
                next(leanings) if place.context else 0.0,
                choose_topic(place.own, place.context, titles.get(comment.video_title or "")),
                sensitivity,
            )
            for comment, place in zip(comments, placed, strict=True)
        ]

    def _read(self, texts: Iterable[str]) -> dict[str, Reading]:
        distinct = dict.fromkeys(texts)
        with self._lock:
            readings = {text: self._remembered[text] for text in distinct if text in self._remembered}
        fresh = self._model.read([text for text in distinct if text not in readings])
        with self._lock:
            self._remembered |= {new.text: new for new in fresh if len(new.text) <= _LONGEST_REMEMBERED}
            while len(self._remembered) > _REMEMBERED_TEXTS:
                self._remembered.popitem(last=False)
        return readings | {new.text: new for new in fresh}


def _is_checked(reading: Reading) -> bool:
    return reading.language is None or reading.score >= PLAINLY_ABUSIVE


def _give_verdict(
    id_: str | None, own: Reading, leaning: float, topic: Topic, sensitivity: Sensitivity
) -> Verdict:
    if not _is_checked(own):
        return Verdict(id_, None, None, None, False, topic, [], [], f"language:{own.language}")
    own_score = score = round(own.score, 4)
    if leaning:
        score = round(sigmoid(logit(own_score) + min(max(leaning, -CONTEXT_BOUND), CONTEXT_BOUND)), 4)
    abusive, review = judge(own_score, score, sensitivity)
    kinds, spans = (list(own.kinds), list(own.spans)) if review else ([], [])
    return Verdict(id_, score, own_score, abusive, review, topic, kinds, spans, None)
