"""Serves the paper's winners, with NumPy and ONNX Runtime alone.

Each comes as a pair: the one trained on comments alone gives the score, and the one trained with replies
only gives the context shift."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from replyguard_detector.model import (
    LOWEST_REVIEWABLE,
    InThread,
    Prediction,
    find_folder,
    logit,
    read_manifest,
)
from replyguard_detector.paper.outputs import TOPIC_COLUMNS
from replyguard_detector.paper.preprocessing import Span, located_words, words_of
from replyguard_detector.paper.served_ngrams import Stumps, TopicPerceptron
from replyguard_detector.portable.screening import Screener

# The dataset holds no more of a thread than this.
MOST_REPLIES = 5
# A word is marked if it has this share of the strongest word's evidence.
MARKED_SHARE = 0.25


class Classifier(Protocol):
    def score(self, words: Sequence[str], replies: Sequence[Sequence[str]] = ()) -> float: ...

    def evidence(self, words: Sequence[str]) -> Sequence[float]:
        """How much each word raises the score."""


@dataclass(frozen=True)
class Calibration:
    """Held-out scores, and the share of abuse found at each."""

    scores: list[float]
    shares: list[float]

    def __call__(self, score: float) -> float:
        return float(np.interp(score, self.scores, self.shares))


@dataclass(frozen=True)
class PaperModel:
    classifiers: Mapping[str, Classifier]  # By context, as are the calibrations.
    calibrations: Mapping[str, Calibration]
    topics: TopicPerceptron
    stop_words: frozenset[str]
    screener: Screener  # The packaged model's, which tells the language.
    languages: Sequence[str] = ("en",)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        languages = self.screener.languages(self.screener(texts), self.languages) if texts else []
        return [self._predict(text, *language) for text, language in zip(texts, languages, strict=True)]

    def context_shifts(self, comments: Sequence[InThread]) -> list[float]:
        # The paper has no model of a reply beside its parent.
        return [0.0 if comment.is_reply else self._context_shift(comment) for comment in comments]

    def _predict(self, text: str, language: str | None, is_unread: bool) -> Prediction:
        located = list(located_words(text, self.stop_words))
        words = [word for word, _ in located]
        score = self._score("comment", words) if words else 0.0
        spans = self._spans(located) if score >= LOWEST_REVIEWABLE else []
        topics = dict(zip(TOPIC_COLUMNS, self.topics.shares(words), strict=True))
        return Prediction(text, score, topics, self.topics.knows(words), language, is_unread, spans=spans)

    def _score(self, context: str, words: Sequence[str], replies: Sequence[Sequence[str]] = ()) -> float:
        return self.calibrations[context](self.classifiers[context].score(words, replies))

    def _context_shift(self, comment: InThread) -> float:
        words, *replies = (
            words_of(one.text, self.stop_words) for one in [comment.own, *comment.context[:MOST_REPLIES]]
        )
        return logit(self._score("replies", words, replies)) - logit(comment.own.score)

    def _spans(self, located: Sequence[tuple[str, Span]]) -> list[Span]:
        evidence = self.classifiers["comment"].evidence([word for word, _ in located])
        enough = max(MARKED_SHARE * max(evidence), 0)
        return sorted({span for (_, span), weight in zip(located, evidence, strict=True) if weight > enough})


def load(folder: Path, manifest: dict[str, Any]) -> PaperModel:
    calibrations = {context: Calibration(**points) for context, points in manifest["calibrations"].items()}
    classifiers: Mapping[str, Classifier]
    if manifest["classifier"] == "adaboost":
        classifiers = {context: Stumps(folder / f"{context}.npz") for context in calibrations}
    else:
        from replyguard_detector.paper.served_network import load_networks

        classifiers = load_networks(folder, calibrations)
    topics = TopicPerceptron(folder / "topics.npz")
    screener = Screener(find_folder(None), read_manifest(find_folder(None)))
    return PaperModel(classifiers, calibrations, topics, frozenset(manifest["stop_words"]), screener)
