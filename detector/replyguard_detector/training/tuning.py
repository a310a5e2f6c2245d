"""Sets the calibration, the gates and the hold threshold on validation data."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from replyguard_detector.cascade.tuning import Tuning, graveness
from replyguard_detector.outputs import ABUSE

# The share of caught abuse that each gate may cost: together, under half a point.
GATE_LOSS = 0.002
# How many other mistakes a missed threat or sexual remark is worth.
GRAVE_WEIGHT = 5
# Most labelled comments are hard cases. The few clean ones drawn at random stand for the bulk of traffic.
BULK_WEIGHT = 8
# On labelled comments from traffic that is about 6% abusive. Where only 2% is, 98% becomes 94%.
HOLD_PRECISION = 0.98


def tune(
    validation: pd.DataFrame, screened: np.ndarray, early: np.ndarray, encoded: np.ndarray
) -> dict[str, Any]:
    """The model's manifest, from each stage's answers for the validation rows."""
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
    )
    return {
        "format": "cascade",
        "hold_threshold": _hold(scores[real], abusive[real]),
        "tuning": {name: round(value, 3) for name, value in asdict(tuning).items()},
    }


def _calibrate(validation: pd.DataFrame, screened: np.ndarray, encoded: np.ndarray) -> Tuning:
    signs = np.c_[list(map(Tuning().full_blend, screened, encoded)), list(map(graveness, encoded))]
    is_grave = (validation.threat == 1) | (validation.sexual == 1)
    is_bulk = (validation.picked == "random") & (validation.abusive == 0)
    weights = np.select([is_grave, is_bulk], [GRAVE_WEIGHT, BULK_WEIGHT], 1)
    own = (validation.source != "public").to_numpy()
    line = LogisticRegression().fit(signs[own], validation.abusive[own] >= 0.5, weights[own])
    scale, bonus = line.coef_[0].tolist()
    return Tuning(scale=scale, shift=line.intercept_.item(), grave_bonus=bonus / scale)


def _gate(blends_of_caught: np.ndarray) -> float:
    # Never above -1.5, or a comment settled by a gate could still be one to review.
    return min(float(np.quantile([*blends_of_caught, 0], GATE_LOSS)), -1.5)


def _hold(scores: np.ndarray, abusive: np.ndarray) -> float:
    for threshold in np.arange(900, 999) / 1000:
        held = abusive[scores >= threshold]
        if held.sum() >= HOLD_PRECISION * (len(held) + 1):
            return float(threshold)
    return 0.999
