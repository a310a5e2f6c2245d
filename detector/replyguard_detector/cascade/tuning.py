"""The few numbers in a cascade's manifest that join its networks."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Logits = TypeVar("Logits", float, np.ndarray)  # One float when scoring, an array when tuning.


@dataclass(frozen=True)
class Tuning:
    """The log-odds of abuse are `scale * blend + shift`, for the last blend that was reached."""

    scale: float = 1.0
    shift: float = 0.0
    screener_share: float = 0.25
    screener_gate: float = -1000.0  # A window whose screener logit is lower is settled as clean.
    early_gate: float = -1000.0  # The same for the early blend.

    def early_blend(self, screened: Logits, early: Logits) -> Logits:
        blend: Logits = (screened + early) / 2
        return blend

    def full_blend(self, screened: Logits, encoded: Logits) -> Logits:
        blend: Logits = self.screener_share * screened + (1 - self.screener_share) * encoded
        return blend
