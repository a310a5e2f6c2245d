"""Figures on a random sample of real comments: what each threshold gives an owner."""

import numpy as np

from replyguard_detector.verdict import THRESHOLDS
from replyguard_research.evaluation.baselines import Scorer
from replyguard_research.evaluation.own_words import Figures, Sets, auc, percent

QUIET_CHANNEL = 0.02  # The share of abuse at which holds must still be right.


def traffic_figures(sets: Sets, scorer: Scorer, hold_threshold: float) -> Figures:
    traffic = sets["traffic"]
    if traffic.empty:
        return
    scores, abusive = scorer(traffic.text.tolist()), traffic.label.to_numpy() == 1
    yield "Traffic, share abusive", percent(abusive)
    yield "Traffic, AUC", auc(traffic.label, scores)
    bins = (scores * 10).astype(int).clip(max=9)
    yield "Traffic, calibration error", 100 * np.abs(np.bincount(bins, scores - abusive)).sum() / len(scores)
    for sensitivity, threshold in THRESHOLDS.items():
        yield f"Traffic, precision at {sensitivity} sensitivity", percent(abusive[scores >= threshold])
        yield f"Traffic, recall at {sensitivity} sensitivity", percent(scores[abusive] >= threshold)
    recall, false_alarms = (percent(scores[rows] >= hold_threshold) for rows in (abusive, ~abusive))
    rightly_held = QUIET_CHANNEL * recall
    held = rightly_held + (1 - QUIET_CHANNEL) * false_alarms
    yield "Holds, precision where 2% is abusive", 100 * rightly_held / held if held else float("nan")
    yield "Holds, recall", recall
