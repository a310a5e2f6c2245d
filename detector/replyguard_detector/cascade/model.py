"""Reads each window with as much of the cascade as it takes to be sure."""

import math
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from replyguard_detector.cascade.networks import LOWER, SCREENER, TOKENIZER, UPPER, Answer, Network
from replyguard_detector.cascade.spans import find_spans
from replyguard_detector.cascade.tuning import Tuning
from replyguard_detector.cascade.windows import cut_windows
from replyguard_detector.model import LOWEST_REVIEWABLE, InThread, Reading, logit, sigmoid
from replyguard_detector.outputs import ABUSE, KINDS, TOPICS
from replyguard_detector.text.general_words import GENERAL_WORDS
from replyguard_detector.text.language import foreign_language
from replyguard_detector.text.normaliser import TARGETS
from replyguard_detector.text.tokens import Tokens
from replyguard_detector.verdict import Kind

_TEXTS_AT_ONCE = 512
_CORES = min(os.cpu_count() or 1, 8)
_SUBJECTLESS = GENERAL_WORDS | set(TARGETS)
_WORD = re.compile(r"(?<![:\w])[^\W\d_]+")


@dataclass(slots=True)
class Window:
    start: int
    ids: NDArray[np.int64]
    screened: Answer
    blend: float
    encoded: Answer | None = None


class Cascade:
    def __init__(self, folder: Path, tuning: Tuning) -> None:
        self.tuning = tuning
        self.tokens = Tokens(folder / TOKENIZER)
        self._screener = Network(folder / SCREENER)
        self._whole = (folder / LOWER).exists()
        if self._whole:
            self._lower, self._upper = Network(folder / LOWER), Network(folder / UPPER)
        self._sentence_ends = {self.tokens.vocabulary[mark] for mark in ".!?"}

    def read(self, texts: Sequence[str]) -> list[Reading]:
        with ThreadPoolExecutor(_CORES) as pool:
            return [
                reading
                for start in range(0, len(texts), _TEXTS_AT_ONCE)
                for reading in self._read(texts[start : start + _TEXTS_AT_ONCE], pool)
            ]

    def lean(self, comments: Sequence[InThread]) -> list[float]:
        """Abuse breeds abuse: a hostile context raises the odds, and a calm one lowers them a little."""
        hostility = (sum(other.score for other in place.context) / len(place.context) for place in comments)
        return [share - 0.15 for share in hostility]

    def _read(self, texts: Sequence[str], pool: ThreadPoolExecutor) -> list[Reading]:
        plains = [self.tokens.normalise(text) for text in texts]
        languages = [
            foreign_language(*pair, self.tokens.vocabulary) for pair in zip(texts, plains, strict=True)
        ]
        windows = [self._screen(ids) for ids in self.tokens.ids(plains)]
        doubtful = [
            window
            for language, own in zip(languages, windows, strict=True)
            for window in own
            # Foreign text matters only when it is plainly abusive.
            if window.blend >= (0 if language else self.tuning.screener_gate) and self._whole
        ]
        list(pool.map(self._encode, doubtful))
        return list(map(self._conclude, texts, plains, languages, windows))

    def _screen(self, ids: list[int]) -> list[Window]:
        windows = []
        for cut in cut_windows(ids, self._sentence_ends) if ids else ():
            framed = np.array(self.tokens.framed(ids[cut]), np.int64)
            answer = Answer(*self._screener(framed))
            windows.append(Window(cut.start, framed, answer, float(answer.logits[ABUSE])))
        return windows

    def _encode(self, window: Window) -> None:
        screened = window.blend
        states, early = self._lower(window.ids)
        window.blend = self.tuning.early_blend(screened, early.item())
        if window.blend >= self.tuning.early_gate:
            window.encoded = Answer(*self._upper(states))
            window.blend = self.tuning.full_blend(screened, float(window.encoded.logits[ABUSE]))

    def _conclude(self, text: str, plain: str, language: str | None, windows: list[Window]) -> Reading:
        if not windows:
            return Reading(text, 0.0, [0.0, 0.0, 1.0], names_subject=False)
        # Every further window is a further chance of a false alarm.
        shift = self.tuning.shift - 0.15 * math.log(len(windows))
        log_odds = [self.tuning.scale * window.blend + shift for window in windows]
        score = sigmoid(max(log_odds))
        topics = _topic_shares(windows)
        names_subject = not _SUBJECTLESS.issuperset(_WORD.findall(plain))
        if score < LOWEST_REVIEWABLE:
            return Reading(text, score, topics, names_subject, language)
        worst = [
            window for window, odds in zip(windows, log_odds, strict=True) if odds >= min(max(log_odds), 0)
        ]
        spans = find_spans(text, _strengths(worst), self.tokens)
        return Reading(text, score, topics, names_subject, language, _kinds(worst), spans)


def _logits(window: Window) -> NDArray[np.float32]:
    return (window.encoded or window.screened).logits


def _topic_shares(windows: list[Window]) -> list[float]:
    logits = [
        sum(column) / len(windows)
        for column in zip(*(_logits(w)[TOPICS].tolist() for w in windows), strict=True)
    ]
    odds = [math.exp(value - max(logits)) for value in logits]
    return [value / sum(odds) for value in odds]


def _kinds(windows: list[Window]) -> list[Kind]:
    logits = np.max([_logits(window)[KINDS] for window in windows], axis=0)
    return [kind for kind, value in zip(Kind, logits, strict=True) if value >= min(logits.max(), logit(0.4))]


def _strengths(windows: list[Window]) -> dict[int, float]:
    return {
        window.start + offset: strength + 1
        for window in windows
        for offset, strength in enumerate(window.screened.evidence[1:-1].tolist())
    }


def load(folder: Path, manifest: dict[str, Any]) -> Cascade:
    return Cascade(folder, Tuning(**manifest["tuning"]))
