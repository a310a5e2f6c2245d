"""Scores each window with the screener, and with the encoder only if the screener is unsure."""

import math
import os
import re
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from replyguard_detector.cascade.explanation import Window, find_kinds, find_spans
from replyguard_detector.cascade.networks import LOWER, SCREENER, TOKENIZER, UPPER, Output
from replyguard_detector.cascade.tuning import Tuning
from replyguard_detector.cascade.windows import cut_windows
from replyguard_detector.model import LOWEST_REVIEWABLE, InThread, Prediction, sigmoid
from replyguard_detector.outputs import ABUSE, TOPIC_COLUMNS, TOPICS
from replyguard_detector.runtime import Network
from replyguard_detector.text.general_words import GENERAL_WORDS
from replyguard_detector.text.language import foreign_language, is_unchecked
from replyguard_detector.text.normaliser import TARGETS
from replyguard_detector.text.tokens import Tokens
from replyguard_detector.verdict import Topic

_CORES = min(os.cpu_count() or 1, 8)
_MOST_WAITING = 256
_SUBJECTLESS = GENERAL_WORDS | set(TARGETS)
_WORD = re.compile(r"(?<![:\w])[^\W\d_]+")


class _Screened(NamedTuple):
    text: str
    plain: str
    language: str | None
    windows: list[Window | Future[Window]]


class Cascade:
    def __init__(self, folder: Path, tuning: Tuning) -> None:
        self.tuning = tuning
        self.tokens = Tokens(folder / TOKENIZER)
        self._screener = Network(folder / SCREENER)
        self._lower, self._upper = Network(folder / LOWER), Network(folder / UPPER)
        self._sentence_ends = {self.tokens.vocabulary[mark] for mark in ".!?"}

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Screens here, while a pool encodes uncertain windows, so one comment can use all cores."""
        predictions: list[Prediction] = []
        waiting: deque[_Screened] = deque()
        with ThreadPoolExecutor(_CORES) as pool:
            for text in texts:
                waiting.append(self._screen(text, pool))
                if len(waiting) > _MOST_WAITING:
                    predictions.append(self._combine(waiting.popleft()))
            return predictions + list(map(self._combine, waiting))

    def context_shifts(self, comments: Sequence[InThread]) -> list[float]:
        """A hostile context raises the odds, and a calm one lowers them a little."""
        hostility = (sum(other.score for other in place.context) / len(place.context) for place in comments)
        return [share - 0.15 for share in hostility]

    def _screen(self, text: str, pool: ThreadPoolExecutor) -> _Screened:
        plain = self.tokens.normalise(text)
        [ids] = self.tokens.ids([plain])
        language = foreign_language(text, plain, self.tokens.vocabulary)
        # Foreign text matters only when it is plainly abusive.
        gate = 0 if language else self.tuning.screener_gate
        windows: list[Window | Future[Window]] = []
        for cut in cut_windows(ids, self._sentence_ends) if ids else ():
            framed = np.array(self.tokens.framed(ids[cut]), np.int64)
            screened = Output(*self._screener.run(input=framed))
            window = Window(cut.start, float(screened.logits[ABUSE]), [screened])
            is_clean = self.tuning.settles(window.blend, screened.logits, gate)
            windows.append(window if is_clean else pool.submit(self._encode, window, framed))
        return _Screened(text, plain, language, windows)

    def _encode(self, window: Window, framed: np.ndarray) -> Window:
        [screened] = window.outputs
        states, early = self._lower.run(input=framed)
        blend = self.tuning.early_blend(screened.logits, early.item())
        if self.tuning.settles(blend, screened.logits, self.tuning.early_gate):
            return window._replace(blend=blend)
        encoded = Output(*self._upper.run(input=states))
        return Window(
            window.start, self.tuning.full_blend(screened.logits, encoded.logits), [screened, encoded]
        )

    def _combine(self, screened: _Screened) -> Prediction:
        text, plain, language, pending = screened
        if not pending:
            return Prediction(
                text, 0.0, dict.fromkeys(TOPIC_COLUMNS, 0.0) | {Topic.OTHER: 1.0}, names_subject=False
            )
        windows = [window.result() if isinstance(window, Future) else window for window in pending]
        # Every further window is a further chance of a false alarm.
        shift = self.tuning.shift - 0.15 * math.log(len(windows))
        log_odds = [self.tuning.scale * window.blend + shift for window in windows]
        score, topics = sigmoid(max(log_odds)), _topic_shares(windows)
        names_subject = not _SUBJECTLESS.issuperset(_WORD.findall(plain))
        prediction = Prediction(text, score, topics, names_subject, language, is_unchecked(language, score))
        if score < LOWEST_REVIEWABLE:
            return prediction
        cutoff = min(max(log_odds), 0)
        worst = [window for window, odds in zip(windows, log_odds, strict=True) if odds >= cutoff]
        prediction.kinds, prediction.spans = find_kinds(worst), find_spans(text, worst, self.tokens)
        return prediction


def _topic_shares(windows: list[Window]) -> dict[Topic, float]:
    by_window = (window.outputs[-1].logits[TOPICS].tolist() for window in windows)
    logits = [sum(column) / len(windows) for column in zip(*by_window, strict=True)]
    odds = [math.exp(value - max(logits)) for value in logits]
    return {topic: value / sum(odds) for topic, value in zip(TOPIC_COLUMNS, odds, strict=True)}


def load(folder: Path, manifest: dict[str, Any]) -> Cascade:
    return Cascade(folder, Tuning(**manifest["tuning"]))
