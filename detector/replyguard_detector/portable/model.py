"""A screener reads every window of a comment, and sends those in doubt to the encoder for their language."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from replyguard_detector.model import LOWEST_REVIEWABLE, InThread, Prediction
from replyguard_detector.portable.screening import Screened, Screener
from replyguard_detector.runtime import Network
from replyguard_detector.verdict import SCORE_NAMES, Kind, Target, Topic

_CORES = min(os.cpu_count() or 1, 8)
_CHUNK_CHARACTERS = 60_000
Encoded = list[tuple[int, Future[dict[str, np.ndarray]]]]  # With the window's place.


class PortableModel:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self._manifest = manifest
        self.screener = Screener(folder, manifest)
        self.languages: Sequence[str] = manifest["languages"]["read"]
        self._encoders = [Network(folder / name) for name in manifest["encoders"]]
        self._abusive = manifest["columns"].index("abusive")
        self._topics = [topic for topic in Topic if topic in manifest["columns"]]
        self._targets = [target for target in Target if target in manifest["columns"]]

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """This thread screens the next chunk while the pool encodes the last."""
        predictions: list[Prediction] = []
        waiting = []
        with ThreadPoolExecutor(_CORES) as pool:
            for chunk in _chunks(texts):
                screened = self.screener(chunk)
                routes = np.argwhere(screened.outputs["routes"]).tolist()
                encoded = [
                    (window, pool.submit(self._encode, screened, window, route)) for window, route in routes
                ]
                waiting.append((chunk, screened, encoded))
                if len(waiting) > 1:
                    predictions += self._conclude(*waiting.pop(0))
            return predictions + [prediction for last in waiting for prediction in self._conclude(*last)]

    def context_shifts(self, comments: Sequence[InThread]) -> list[float]:
        line = self._manifest["context"]
        hostility = (sum(other.score for other in place.context) / len(place.context) for place in comments)
        return [line["slope"] * share + line["intercept"] for share in hostility]

    def _encode(self, screened: Screened, window: int, route: int) -> dict[str, np.ndarray]:
        ids, row = screened.ids[window], slice(window, window + 1)
        logits, evidence = screened.outputs["logits"][row], screened.outputs["evidence"][row, : len(ids)]
        return self._encoders[route](ids=np.array([ids], np.int64), logits=logits, evidence=evidence)

    def _conclude(self, texts: Sequence[str], screened: Screened, encoded: Encoded) -> Iterator[Prediction]:
        """Of two encoders, and of several windows, the highest score counts."""
        by_window = screened.outputs["probabilities"] * ~screened.outputs["routes"].any(1, keepdims=True)
        marks: dict[int, np.ndarray] = {}
        for window, future in encoded:
            [probabilities], [marked] = future.result()["probabilities"], future.result()["marks"]
            if probabilities[self._abusive] >= by_window[window, self._abusive]:
                marks[window] = marked
            by_window[window] = np.maximum(by_window[window], probabilities)

        abuse = by_window[:, [self._abusive]]
        topics = self._columns(screened.by_text(np.add, by_window), self._topics)
        rows = zip(
            texts,
            screened.first_windows,
            [*screened.first_windows[1:], len(by_window)],
            screened.by_text(np.maximum, abuse[:, 0]).tolist(),
            self._columns(screened.by_text(np.maximum, by_window), SCORE_NAMES)
            .astype(float)
            .round(4)
            .tolist(),
            (topics / topics.sum(1, keepdims=True)).tolist(),
            self._columns(screened.by_text(np.add, by_window * abuse), self._targets).argmax(1).tolist(),
            screened.by_text(np.maximum, screened.outputs["subject"][:, 0] > 0).tolist(),
            self.screener.languages(screened, self.languages),
            strict=True,
        )
        for text, first, end, score, values, shares, target, names_subject, (language, unread) in rows:
            scores = dict(zip(SCORE_NAMES, values, strict=True))
            prediction = Prediction(
                text,
                score,
                dict(zip(self._topics, shares, strict=True)),
                names_subject,
                language,
                unread,
                scores,
            )
            if score >= LOWEST_REVIEWABLE:
                worst = (window for window in range(first, end) if abuse[window, 0] >= min(score, 0.5))
                tokens = [
                    screened.starts[window] + token
                    for window in worst
                    for token in np.flatnonzero(marks[window]).tolist()
                ]
                prediction.kinds, prediction.target = self._kinds(scores), self._targets[target]
                prediction.spans = self._spans(text, tokens)
            yield prediction

    def _columns(self, values: np.ndarray, names: Sequence[str]) -> np.ndarray:
        return values[:, [self._manifest["columns"].index(name) for name in names]]

    def _kinds(self, scores: dict[str, float]) -> list[Kind]:
        """A severe kind sends alerts, so it is never given merely for being the likeliest."""
        sure = [
            Kind(kind)
            for kind, threshold in self._manifest["kind_thresholds"].items()
            if scores[kind] >= threshold
        ]
        return sure or [Kind(max(self._manifest["default_kinds"], key=scores.__getitem__))]

    def _spans(self, text: str, marked: list[int]) -> list[tuple[int, int]]:
        """The marked tokens' whole words as typed, with the invisible characters that cling to them."""
        encoding = self.screener.tokens(text)
        word_ids = encoding.word_ids
        words = {word_ids[token] for token in marked if word_ids}
        spans: list[tuple[int, int]] = []
        for start, end in (
            offsets for word, offsets in zip(word_ids, encoding.offsets, strict=True) if word in words
        ):
            done = spans[-1][1] if spans else 0
            while start > done and unicodedata.category(text[start - 1]) == "Cf":
                start -= 1
            while done < end < len(text) and unicodedata.category(text[end]) in ("Cf", "Mn"):
                end += 1
            if spans and text[done:start] in ("", " "):
                start = spans.pop()[0]
            spans.append((start, max(end, done)))
        return spans


def _chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 20
        if size > _CHUNK_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


load = PortableModel
