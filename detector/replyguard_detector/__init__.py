"""Comments in, verdicts out. Importing this loads no model and no numerical library."""

from replyguard_detector.detector import Detector
from replyguard_detector.verdict import (
    DEFAULT_SENSITIVITY,
    THRESHOLDS,
    Comment,
    Kind,
    Sensitivity,
    Target,
    Topic,
    Verdict,
    judge,
)

__all__ = [
    "DEFAULT_SENSITIVITY",
    "THRESHOLDS",
    "Comment",
    "Detector",
    "Kind",
    "Sensitivity",
    "Target",
    "Topic",
    "Verdict",
    "judge",
]
