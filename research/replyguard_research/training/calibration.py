"""Fits the blends, gates, thresholds and the thread's shift on validation data."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from replyguard_detector.model import CONTEXT_BOUND, LOWEST_REVIEWABLE
from replyguard_detector.verdict import THRESHOLDS
from replyguard_research.datasets.columns import COLUMNS, KINDS, SCORES, places
from replyguard_research.training.networks.export import Stage

# Most labelled comments were picked for being hard. Those drawn at random stand for the bulk of traffic.
RANDOM_WEIGHT, WRITTEN_WEIGHT = 6, 0.15
# English has enough labelled YouTube comments, so its rows from other sites count for less.
OTHER_SITE_WEIGHT = 0.5
# How many needless looks at a clean comment one missed abusive one is worth. The other languages' rows
# hold far more abuse than real traffic does, which has the same effect.
ENGLISH_MISS_COST = 1.7
# For each output: the share of its right flags, at high sensitivity, that one gate may cost.
GATE_LOSS = {"abusive": 0.006, "threat": 0.01, "sexual": 0.02, "spam": 0.02}
SCREENER_SHARE = 0.3  # In the topic and the target.
# Politics and religion are rare, so the networks lean to neither. This lean back costs no F1 on traffic.
OTHER_TOPIC_SHIFT = -1.0
HOLD_PRECISION = 0.95


def fit_stage(
    validation: pd.DataFrame, screened: np.ndarray, encoded: np.ndarray, *, is_last: bool = False
) -> Stage:
    """Only an encoder's last layer knows the topic and the target better than the screener."""
    share, size = SCREENER_SHARE if is_last else 1.0, len(COLUMNS)
    stage = Stage(share * np.eye(size), (1 - share) * np.eye(size))
    stage.shift[COLUMNS.index("other")] = OTHER_TOPIC_SHIFT
    # Each score is read from all of them: abuse that is of no kind is often no abuse.
    scores = places(SCORES)
    signs = np.c_[screened[:, scores], encoded[:, scores]]
    for place, name in enumerate(SCORES):
        known = validation[name].notna().to_numpy()
        truth = validation[name][known] >= 0.5
        # A quick trial has too few rows to go by.
        if min(truth.sum(), (~truth).sum()) >= 20:
            line = LogisticRegression(max_iter=500)
            line.fit(signs[known], truth, _weights(validation, name)[known])
            stage.of_screener[scores, place], stage.of_encoder[scores, place] = line.coef_.reshape(2, -1)
            stage.shift[place] = line.intercept_.item()
    return stage


def _weights(validation: pd.DataFrame, name: str) -> np.ndarray:
    sorts = [
        validation.picked == "random",
        validation.source == "written",
        validation.source.str.startswith("train/"),
    ]
    weights = np.select(sorts, [RANDOM_WEIGHT, WRITTEN_WEIGHT, OTHER_SITE_WEIGHT], 1)
    is_costly = (name == "abusive") & (validation.language == "en") & (validation.abusive >= 0.5)
    return np.asarray(weights * np.where(is_costly, ENGLISH_MISS_COST, 1))


def log_odds(stage: Stage, screened: np.ndarray, encoded: np.ndarray) -> np.ndarray:
    return np.asarray(screened @ stage.of_screener + encoded @ stage.of_encoder + stage.shift)


def with_gates(stage: Stage, validation: pd.DataFrame, here: np.ndarray, last: np.ndarray) -> Stage:
    """`here` and `last` are the log-odds after this stage and after the whole encoder."""
    gates = np.full(len(COLUMNS), np.inf)
    # What a gate settles must be past reviewing, since it gets no spans.
    gates[[COLUMNS.index(name) for name in ("abusive", *KINDS, "spam")]] = logit(LOWEST_REVIEWABLE)
    for name, loss in GATE_LOSS.items():
        place = COLUMNS.index(name)
        caught = here[
            (validation[name] >= 0.5).to_numpy() & (last[:, place] > logit(min(THRESHOLDS.values())))
        ]
        at_risk = np.sort(caught[~(caught > gates).any(1), place])[int(loss * len(caught)) :]
        gates[place] = at_risk.min(initial=gates[place])
    return replace(stage, gates=gates)


def hold_threshold(validation: pd.DataFrame, last: np.ndarray) -> float:
    """The lowest score above which real comments are surely abusive, and never less than 0.9."""
    real = validation.assign(score=expit(last[:, : places(KINDS).stop].max(1))).dropna(subset="abusive")
    real = real[real.source != "written"].sort_values("score", ascending=False)
    weights = np.where(real.picked == "random", RANDOM_WEIGHT, 1)
    is_precise = ((real.abusive >= 0.5) * weights).cumsum() / weights.cumsum() >= HOLD_PRECISION
    return round(max(float(real.score[is_precise].to_numpy().min(initial=0.999)), 0.9), 3)


def fit_context(own: np.ndarray, parent: np.ndarray, abusive: np.ndarray) -> dict[str, float]:
    """The line from a parent's score to its reply's shift, with the least log loss inside the bound."""
    odds, steps = logit(own.clip(1e-4, 1 - 1e-4)), np.linspace(0, 1, 13)

    def loss(line: tuple[float, float]) -> float:
        shifted = expit(odds + np.clip(line[0] * parent + line[1], -CONTEXT_BOUND, CONTEXT_BOUND))
        return -float(np.log(np.where(abusive, shifted, 1 - shifted)).sum())

    # A calm parent never raises a score, and a hostile one never lowers it.
    lines = [
        (slope, intercept)
        for slope in 3 * steps
        for intercept in -CONTEXT_BOUND * steps
        if slope + intercept >= 0
    ]
    slope, intercept = min(lines, key=loss)
    return {"slope": round(float(slope), 3), "intercept": round(float(intercept), 3)}
