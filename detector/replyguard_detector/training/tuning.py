"""Sets the calibration, the gates and the hold threshold on validation data."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from replyguard_detector.cascade.tuning import Tuning

# The share of caught abuse that each gate may cost: together, under half a point.
SCREENER_LOSS, EARLY_LOSS = 0.002, 0.002
# On the labelled traffic, about 6% abusive. Where only 2% is, 97% becomes 91%.
HOLD_PRECISION = 0.97


def tune(
    validation: pd.DataFrame, screened: np.ndarray, early: np.ndarray, encoded: np.ndarray
) -> dict[str, Any]:
    """The model's manifest, from each stage's logit of abuse for the validation rows."""
    abusive = (validation.abusive >= 0.5).to_numpy()
    in_domain = (validation.source != "public").to_numpy()
    blend = Tuning().full_blend(screened, encoded)
    line = LogisticRegression().fit(blend[in_domain, None], abusive[in_domain])
    scale, shift = line.coef_.item(), line.intercept_.item()
    scores = expit(scale * blend + shift)

    caught = abusive & (scores >= 0.5)
    tuning = Tuning(
        scale=round(scale, 3),
        shift=round(shift, 3),
        screener_gate=_gate(screened[caught], SCREENER_LOSS),
        early_gate=_gate(Tuning().early_blend(screened, early)[caught], EARLY_LOSS),
    )
    real = validation.source.str.startswith("yt_").to_numpy()
    return {
        "format": "cascade",
        "hold_threshold": _hold(scores[real], abusive[real]),
        "tuning": asdict(tuning),
    }


def _gate(logits_of_caught: np.ndarray, loss: float) -> float:
    # Never above -1.5, or a comment settled by a gate could still be one to review.
    return round(min(float(np.quantile(np.append(logits_of_caught, 0), loss)), -1.5), 3)


def _hold(scores: np.ndarray, abusive: np.ndarray) -> float:
    for threshold in np.arange(900, 999) / 1000:
        held = abusive[scores >= threshold]
        if held.sum() >= HOLD_PRECISION * (len(held) + 1):
            return float(threshold)
    return 0.999
