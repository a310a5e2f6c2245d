"""The few numbers in a cascade's manifest that join its networks."""

from dataclasses import dataclass

import numpy as np

from replyguard_detector.model import sigmoid
from replyguard_detector.outputs import ABUSE, SEVERE

# The bonus can get a comment flagged, but never makes the blend sure enough for a hold.
_HIGHEST_LIFT = 1.5


@dataclass(frozen=True)
class Tuning:
    """The log-odds of abuse are `scale * blend + shift`, for the last blend that was reached.

    `screened` and `encoded` are all the logits of each network, and `early` is one.
    The field names are the manifest's keys, so renaming one breaks saved model folders.
    """

    scale: float = 1.0
    shift: float = 0.0
    screener_share: float = 0.35
    grave_bonus: float = 0.0  # A possible threat or sexual remark gets less benefit of the doubt.
    # A window is settled as clean if the screener's logit and bonus are lower.
    screener_gate: float = -1000.0
    early_gate: float = -1000.0  # The same for the early blend.
    grave_gate: float = 0.0  # From this severity up, neither gate settles it: veiled threats look calm.

    def bonus(self, logits: np.ndarray) -> float:
        return self.grave_bonus * severity(logits)

    def settles(self, blend: float, screened: np.ndarray, gate: float) -> bool:
        """Whether a window is so plainly clean that no further network needs to read it."""
        severe = severity(screened)
        return severe < self.grave_gate and blend + self.grave_bonus * severe < gate

    def early_blend(self, screened: np.ndarray, early: float) -> float:
        return (float(screened[ABUSE]) + early) / 2

    def full_blend(self, screened: np.ndarray, encoded: np.ndarray) -> float:
        blend = float(self.screener_share * screened[ABUSE] + (1 - self.screener_share) * encoded[ABUSE])
        lifted = min(blend + self.bonus(encoded), _HIGHEST_LIFT)
        # Where it would still leave the comment clean, the bonus is only noise.
        return lifted if lifted > max(blend, 0) else blend


def severity(logits: np.ndarray) -> float:
    """Near 1 only if a network is sure that any abuse here would be of a severe kind."""
    return sigmoid(max(float(logits[kind]) for kind in SEVERE)) ** 2
