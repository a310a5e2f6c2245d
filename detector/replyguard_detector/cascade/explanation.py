"""Finds the kinds of abuse in a comment, and the spans of its text that are abusive."""

from typing import NamedTuple

import numpy as np

from replyguard_detector.cascade.networks import Output
from replyguard_detector.model import logit
from replyguard_detector.outputs import KIND_COLUMNS, KINDS
from replyguard_detector.text.normaliser import Span
from replyguard_detector.text.tokens import Tokens
from replyguard_detector.verdict import Kind

_LIKELY_KIND = logit(0.4)
# A word is marked if its evidence is strong, or within a margin of the strongest in its window.
_STRONG, _MARGIN = -0.5, 1.0


class Window(NamedTuple):
    start: int  # Its first token's place in the comment.
    blend: float
    outputs: list[Output]  # The screener's, then the encoder's if it read to the end.


def find_kinds(windows: list[Window]) -> list[Kind]:
    logits = np.max([window.outputs[-1].logits[KINDS] for window in windows], axis=0)
    return [
        kind
        for kind, value in zip(KIND_COLUMNS, logits, strict=True)
        if value >= min(logits.max(), _LIKELY_KIND)
    ]


def find_spans(text: str, windows: list[Window], tokens: Tokens) -> list[Span]:
    plain, origins = tokens.normalise.trace(text)
    encoding = tokens.tokenizer.encode(plain, add_special_tokens=False)
    offsets, word_ids = encoding.offsets, encoding.word_ids
    is_wording = np.array([plain[start].isalnum() for start, _ in offsets])
    words = set()
    for window in windows:
        strengths = _strengths(window)
        strengths -= 100 * ~is_wording[window.start : window.start + len(strengths)]
        strong = np.flatnonzero(strengths >= min(strengths.max() - _MARGIN, _STRONG))
        words |= {word_ids[window.start + token] for token in strong}

    spans: list[Span] = []
    for word, (first, last) in zip(word_ids, offsets, strict=True):
        if word in words:
            start, end = origins[first][0], origins[last - 1][1]
            if spans and text[spans[-1][1] : start] in ("", " "):
                start = spans.pop()[0]
            spans.append((start, end))
    return spans


def _strengths(window: Window) -> np.ndarray:
    """Each token's evidence: the screener's for the word alone, plus the encoder's in its sentence."""
    in_general, here = (output.evidence[1:-1] for output in (window.outputs[0], window.outputs[-1]))
    return np.asarray(in_general + 0.7 * (here - here.mean()))
