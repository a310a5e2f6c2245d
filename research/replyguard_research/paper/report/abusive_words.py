"""The most abusive words within each topic: the paper's Table 13."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from replyguard_detector import Comment, Detector
from replyguard_detector.errors import ReplyguardError
from replyguard_detector.model import logit
from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES

WORDS_SHOWN = 10
# Wiegand's lexicon tags each word with its part of speech, as in "scum_noun".
_ENTRY = re.compile(r'"?(?P<word>.+?)(?:_(?:noun|verb|adj))?"?[\s,;]+"?(?P<weight>-?\d*\.?\d+(?:e-?\d+)?)"?')


def read_lexicon(file: Path) -> dict[str, float]:
    """Lines of a word and its weight, perhaps under a heading. A repeated word gets its highest weight."""
    weights: dict[str, float] = {}
    for number, line in enumerate(file.read_text("utf-8-sig", errors="replace").lower().splitlines(), 1):
        if entry := _ENTRY.fullmatch(line.strip()):
            weights[entry["word"]] = max(float(entry["weight"]), weights.get(entry["word"], -math.inf))
        elif line.strip() and number > 1:
            raise ReplyguardError(
                f"{file}, line {number}: expected a word and its weight, such as `scum 3.19`."
            )
    if not weights:
        raise ReplyguardError(f"{file} holds no words with weights. Each line should be like `scum 3.19`.")
    return weights


def abusive_words(dataset: Dataset, lexicon: Mapping[str, float] | None) -> pd.DataFrame:
    """Of the words in each topic's abusive comments, those of the highest positive weight."""
    abusive = np.flatnonzero(dataset.labels["abuse"])
    used = [
        {
            word
            for thread in abusive
            if dataset.labels["topic"][thread] == topic
            for word in dataset.comment_words[thread]
        }
        for topic in range(len(CLASSES["topic"]))
    ]
    weights = pd.Series(lexicon or _detector_weights(sorted(set().union(*used))), dtype=float)
    columns = [
        weights[weights.index.isin(words) & (weights > 0)]
        .nlargest(WORDS_SHOWN)
        .rename_axis(topic)
        .reset_index(name="weight")
        for topic, words in zip(CLASSES["topic"], used, strict=True)
    ]
    return pd.concat(columns, axis=1)


def _detector_weights(words: list[str]) -> dict[str, float]:
    """The log-odds that each word, standing alone, is abuse."""
    verdicts = Detector().score([Comment(word) for word in words])
    return {word: logit(verdict.own_score or 0) for word, verdict in zip(words, verdicts, strict=True)}
