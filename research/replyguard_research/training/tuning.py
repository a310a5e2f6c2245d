"""Sets the calibration, the gates and the hold threshold on validation data."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from replyguard_detector.cascade.tuning import Tuning, severity
from replyguard_detector.outputs import ABUSE

# The share of caught abuse that each gate may cost: together, under half a point.
GATE_LOSS = 0.002
# How many other mistakes a missed threat or sexual remark is worth.
SEVERE_WEIGHT = 5
# Most labelled comments are hard cases. The few clean ones drawn at random stand for the bulk of traffic.
BULK_WEIGHT = 8
# The share of clean comments, those that look most like a severe kind, that the whole encoder reads anyway.
SEVERE_SHARE = 0.1


def tune(
    validation: pd.DataFrame, screened: np.ndarray, early: np.ndarray, encoded: np.ndarray
) -> dict[str, Any]:
    """The model's manifest, from each stage's outputs for the validation rows."""
    abusive = (validation.abusive >= 0.5).to_numpy()
    tuning = _calibrate(validation, screened, encoded)
    scores = expit(tuning.scale * np.array(list(map(tuning.full_blend, screened, encoded))) + tuning.shift)

    real = validation.source.str.startswith("yt_")
    caught = abusive & (scores >= 0.5)
    bonuses = np.array(list(map(tuning.bonus, screened)))
    tuning = replace(
        tuning,
        screener_gate=_gate((bonuses + screened[:, ABUSE])[caught]),
        early_gate=_gate((bonuses + list(map(tuning.early_blend, screened, early)))[caught]),
        grave_gate=float(np.quantile([*map(severity, screened[_is_bulk(validation)]), 0], 1 - SEVERE_SHARE)),
    )
    return {
        "format": "cascade",
        "hold_threshold": _hold(scores[real & ~abusive]),
        "tuning": {name: round(value, 3) for name, value in asdict(tuning).items()},
    }


def _calibrate(validation: pd.DataFrame, screened: np.ndarray, encoded: np.ndarray) -> Tuning:
    signs = np.c_[list(map(Tuning().full_blend, screened, encoded)), list(map(severity, encoded))]
    is_severe = (validation.threat == 1) | (validation.sexual == 1)
    weights = np.select([is_severe, _is_bulk(validation)], [SEVERE_WEIGHT, BULK_WEIGHT], 1)
    own = (validation.source != "public").to_numpy()
    line = LogisticRegression().fit(signs[own], validation.abusive[own] >= 0.5, weights[own])
    # A quick trial has few rows to go by, and chance must not turn its scores upside down.
    scale, bonus = np.maximum(line.coef_[0], [0.1, 0]).tolist()
    return Tuning(scale=scale, shift=line.intercept_.item(), grave_bonus=bonus / scale)


def _is_bulk(validation: pd.DataFrame) -> pd.Series:
    return (validation.picked == "random") & (validation.abusive == 0)


def _gate(blends_of_caught: np.ndarray) -> float:
    # Never above -1.5, or a comment settled by a gate could still be one to review.
    return min(float(np.quantile([*blends_of_caught, 0], GATE_LOSS)), -1.5)


def _hold(clean_scores: np.ndarray) -> float:
    """Above every clean comment: where 2% is abusive, one false hold in 5,000 already costs ten points."""
    return round(min(float(clean_scores.max(initial=0.9)) + 0.001, 0.999), 3)
