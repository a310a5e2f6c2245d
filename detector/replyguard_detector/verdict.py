"""What goes into the detector and what comes out."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Topic(StrEnum):
    POLITICS = "politics"
    RELIGION = "religion"
    OTHER = "other"


class Kind(StrEnum):
    INSULT = "insult"
    IDENTITY_ATTACK = "identity_attack"
    SEXUAL = "sexual"
    THREAT = "threat"


class Target(StrEnum):
    PARTICIPANT = "participant"  # The one spoken to, or an unnamed "he" or "she", who may be the creator.
    OUTSIDER = "outsider"  # A named person or body that is talked about.
    GROUP = "group"


SCORE_NAMES = ("insult", "identity_attack", "sexual", "threat", "profanity", "spam")
SPAM_THRESHOLD = 0.5


class Sensitivity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


DEFAULT_SENSITIVITY = Sensitivity.MEDIUM

# Every model is calibrated to these, so a stored score can be judged again without the model.
THRESHOLDS = {Sensitivity.LOW: 0.7, Sensitivity.MEDIUM: 0.5, Sensitivity.HIGH: 0.35}


@dataclass(slots=True)
class Comment:
    text: str
    id: str | None = None
    parent_id: str | None = None
    author: str | None = None
    video_title: str | None = None


@dataclass(slots=True)
class Verdict:
    id: str | None
    score: float | None
    own_score: float | None
    abusive: bool | None
    review: bool
    topic: Topic
    kinds: list[Kind]
    spans: list[tuple[int, int]]
    unchecked: str | None
    language: str | None = None
    spam: bool | None = None
    target: Target | None = None
    scores: dict[str, float] | None = None

    def as_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.__slots__}


def judge(own_score: float, score: float, sensitivity: Sensitivity) -> tuple[bool, bool]:
    """Return (abusive, review). A thread or a high sensitivity can ask for a review, but never condemns."""
    threshold = THRESHOLDS[sensitivity]
    abusive = own_score >= max(threshold, THRESHOLDS[DEFAULT_SENSITIVITY])
    return abusive, max(own_score, score) >= threshold
