"""The arithmetic of evaluation. Every figure is a percentage, or NaN where there is nothing to measure."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

from replyguard_detector import DEFAULT_SENSITIVITY, THRESHOLDS, Comment, Detector
from replyguard_detector.attributes import attribute_scores
from replyguard_detector.verdict import SCORE_NAMES

Figures = Iterator[tuple[str, float]]
Sets = dict[str, pd.DataFrame]
Column: TypeAlias = np.ndarray | pd.Series | Sequence[float]

THRESHOLD = THRESHOLDS[DEFAULT_SENSITIVITY]


def with_verdicts(table: pd.DataFrame, detector: Detector) -> pd.DataFrame:
    """Each text scored alone. An unchecked comment is not flagged, so it is a miss where it was abusive."""
    verdicts = detector.score(list(map(Comment, table.text)))
    scores = np.array([verdict.own_score or 0 for verdict in verdicts])
    return table.assign(
        score=scores,
        flagged=scores >= THRESHOLD,
        toxicity=[attribute_scores(verdict).get("TOXICITY", 0) for verdict in verdicts],
        held=scores >= detector.hold_threshold,
        unchecked=np.array([bool(verdict.unchecked) for verdict in verdicts], bool),
        found_spam=np.array([bool(verdict.spam) for verdict in verdicts], bool),
        found_target=[verdict.target or "" for verdict in verdicts],
        found_topic=[verdict.topic.value for verdict in verdicts],
        found_language=[verdict.language for verdict in verdicts],
        **{
            f"found_{kind}": np.array([kind in verdict.kinds for verdict in verdicts], bool)
            for kind in SCORE_NAMES[:4]
        },
        **{
            f"score_{name}": [(verdict.scores or {}).get(name, np.nan) for verdict in verdicts]
            for name in SCORE_NAMES
        },
    )


def percent(hits: Column) -> float:
    return 100 * float(np.mean(hits)) if len(hits) else float("nan")


def auc(truth: Column, scores: Column) -> float:
    return 100 * float(roc_auc_score(truth, scores)) if len(set(truth)) == 2 else float("nan")


def f1(truth: Column, found: Column) -> float:
    return 100 * float(f1_score(truth, found, zero_division=0)) if len(truth) else float("nan")


def macro_f1(truth: Iterable[str], found: Iterable[str]) -> float:
    wanted, given = list(truth), list(map(str, found))
    return (
        100 * float(f1_score(wanted, given, labels=sorted(set(wanted)), average="macro"))
        if wanted
        else float("nan")
    )


def calibration_error(truth: pd.Series, scores: pd.Series) -> float:
    """The mean gap between score and share true, over ten bands of score."""
    scores = scores.dropna()  # A model may lack the output.
    bands = (scores * 10).astype(int).clip(upper=9)
    return (
        100 * float((scores - truth[scores.index]).groupby(bands).sum().abs().sum()) / len(scores)
        if len(scores)
        else float("nan")
    )
