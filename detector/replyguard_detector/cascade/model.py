"""Reads each window with as much of the cascade as it takes to be sure."""

import math
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from replyguard_detector.cascade.explanation import Window, find_kinds, find_spans
from replyguard_detector.cascade.networks import LOWER, SCREENER, TOKENIZER, UPPER, Answer, Network
from replyguard_detector.cascade.tuning import Tuning
from replyguard_detector.cascade.windows import cut_windows
from replyguard_detector.model import LOWEST_REVIEWABLE, InThread, Reading, sigmoid
from replyguard_detector.outputs import ABUSE, TOPICS
from replyguard_detector.text.general_words import GENERAL_WORDS
from replyguard_detector.text.language import foreign_language
from replyguard_detector.text.normaliser import TARGETS
from replyguard_detector.text.tokens import Tokens

_CORES = min(os.cpu_count() or 1, 8)
_MOST_IN_A_SHARE = 32
_SUBJECTLESS = GENERAL_WORDS | set(TARGETS)
_WORD = re.compile(r"(?<![:\w])[^\W\d_]+")


class Cascade:
    def __init__(self, folder: Path, tuning: Tuning) -> None:
        self.tuning = tuning
        self.tokens = Tokens(folder / TOKENIZER)
        self._screener = Network(folder / SCREENER)
        self._lower, self._upper = Network(folder / LOWER), Network(folder / UPPER)
        self._sentence_ends = {self.tokens.vocabulary[mark] for mark in ".!?"}

    def read(self, texts: Sequence[str]) -> list[Reading]:
        # Several shares for each core, since one comment can take a hundred times as long as the next.
        size = min(_MOST_IN_A_SHARE, 1 + len(texts) // (4 * _CORES))
        shares = (texts[start : start + size] for start in range(0, len(texts), size))
        with ThreadPoolExecutor(_CORES) as pool:
            return [reading for share in pool.map(self._read_share, shares) for reading in share]

    def lean(self, comments: Sequence[InThread]) -> list[float]:
        """Abuse breeds abuse: a hostile context raises the odds, and a calm one lowers them a little."""
        hostility = (sum(other.score for other in place.context) / len(place.context) for place in comments)
        return [share - 0.15 for share in hostility]

    def _read_share(self, texts: Sequence[str]) -> list[Reading]:
        plains = [self.tokens.normalise(text) for text in texts]
        return list(map(self._read_text, texts, plains, self.tokens.ids(plains)))

    def _read_text(self, text: str, plain: str, ids: list[int]) -> Reading:
        language = foreign_language(text, plain, self.tokens.vocabulary)
        if not ids:
            return Reading(text, 0.0, [0.0, 0.0, 1.0], names_subject=False)
        cuts = cut_windows(ids, self._sentence_ends)
        # Foreign text matters only when it is plainly abusive.
        gate = 0 if language else self.tuning.screener_gate
        # Every further window is a further chance of a false alarm.
        shift = self.tuning.shift - 0.15 * math.log(len(cuts))
        windows = []
        for cut in cuts:
            blend, answers = self._read_window(ids[cut], gate)
            windows.append(Window(cut.start, self.tuning.scale * blend + shift, answers))

        highest = max(window.log_odds for window in windows)
        score, topics = sigmoid(highest), _topic_shares(windows)
        names_subject = not _SUBJECTLESS.issuperset(_WORD.findall(plain))
        if score < LOWEST_REVIEWABLE:
            return Reading(text, score, topics, names_subject, language)
        worst = [window for window in windows if window.log_odds >= min(highest, 0)]
        spans = find_spans(text, worst, self.tokens)
        return Reading(text, score, topics, names_subject, language, find_kinds(worst), spans)

    def _read_window(self, ids: list[int], gate: float) -> tuple[float, list[Answer]]:
        """The last blend that was reached, and the answer of each network that read to the end."""
        framed = np.array(self.tokens.framed(ids), np.int64)
        screened = Answer(*self._screener(framed))
        blend, bonus = float(screened.logits[ABUSE]), self.tuning.bonus(screened.logits)
        if blend + bonus < gate:
            return blend, [screened]
        states, early = self._lower(framed)
        blend = self.tuning.early_blend(screened.logits, early.item())
        if blend + bonus < self.tuning.early_gate:
            return blend, [screened]
        encoded = Answer(*self._upper(states))
        return self.tuning.full_blend(screened.logits, encoded.logits), [screened, encoded]


def _topic_shares(windows: list[Window]) -> list[float]:
    by_window = (window.answers[-1].logits[TOPICS].tolist() for window in windows)
    logits = [sum(column) / len(windows) for column in zip(*by_window, strict=True)]
    odds = [math.exp(value - max(logits)) for value in logits]
    return [value / sum(odds) for value in odds]


def load(folder: Path, manifest: dict[str, Any]) -> Cascade:
    return Cascade(folder, Tuning(**manifest["tuning"]))
