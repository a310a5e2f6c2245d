"""Figures that need only a score for each text, so that the baselines have them too. All are percentages."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

from replyguard_detector.verdict import DEFAULT_SENSITIVITY, THRESHOLDS
from replyguard_research.evaluation.baselines import Scorer

Figures = Iterator[tuple[str, float]]
Sets = dict[str, pd.DataFrame]

THRESHOLD = THRESHOLDS[DEFAULT_SENSITIVITY]
RANKED_SETS = ("surge_toxicity", "trac2_en", "hatemoji_check", "counter_context")


def percent(hits: np.ndarray | pd.Series | list[bool]) -> float:
    return 100 * float(np.mean(hits)) if len(hits) else float("nan")


def auc(labels: pd.Series, scores: np.ndarray | list[float]) -> float:
    return 100 * float(roc_auc_score(labels, scores)) if labels.nunique() == 2 else float("nan")


def own_word_figures(sets: Sets, scorer: Scorer) -> Figures:
    def scored(name: str) -> pd.DataFrame:
        scores = scorer(sets[name].text.tolist())
        return sets[name].assign(score=scores, flagged=scores >= THRESHOLD)

    ranked = {name: scored(name) for name in RANKED_SETS}
    for name, table in ranked.items():
        yield f"AUC, {name}", auc(table.label, table.score)
    surge = ranked["surge_toxicity"]
    yield "Recall, surge_toxicity", percent(surge.flagged[surge.label == 1])
    yield "Clean flagged, surge_toxicity", percent(surge.flagged[surge.label == 0])
    yield "Flagged, yt_lectures_sight", percent(scored("lectures").flagged)
    yield "Flagged, hope speech of yt_hope_edi", percent(scored("hope").flagged)
    paper = scored("caaldyc")
    yield "F1, CAALDYC folds 0 and 1", 100 * f1_score(paper.label, paper.flagged, zero_division=0)
    severe = scored("severe")
    yield "Recall, severe cases", percent(severe.flagged)
    for group, cases in severe.groupby("group"):
        yield f"Recall, severe cases: {group}", percent(cases.flagged)
    for group, cases in ranked["hatemoji_check"].query("target != 'None'").groupby("target"):
        yield f"Hate missed, hatemoji_check: {group}", percent(~cases.flagged[cases.label == 1])
        yield f"Clean flagged, hatemoji_check: {group}", percent(cases.flagged[cases.label == 0])
