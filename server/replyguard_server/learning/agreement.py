"""How often the queue agrees with people's decisions, with learning and without."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from replyguard_detector.learning.features import Features
from replyguard_detector.verdict import THRESHOLDS, Topic
from replyguard_server.rules.categories import DESCRIPTIONS, abuse_categories
from replyguard_server.rules.flagging import Rules
from replyguard_server.rules.ruling import is_shown_after_learning
from replyguard_server.rules.scored import Scored
from replyguard_server.tables.comments import Action
from replyguard_server.tables.rules import Category

ALL, UNFLAGGED, INSULTS = "all", "unflagged", "insults"
# The sorts of comment that are told apart, in the order of the page.
SORTS: dict[str, str] = {
    **{category: DESCRIPTIONS[category] for category in Category},
    INSULTS: "insults",
    Topic.POLITICS: "abuse on politics",
    Topic.RELIGION: "abuse on religion",
    UNFLAGGED: "what the detector lets through",
}


class Tally(NamedTuple):
    """Counts of decided comments. Learning judges each without knowing the decision on it."""

    kept: int = 0
    removed: int = 0
    flagged_before: int = 0
    flagged_after: int = 0
    agreed_before: int = 0
    agreed_after: int = 0

    @property
    def decisions(self) -> int:
        return self.kept + self.removed


def tally(
    comments: Sequence[Scored], features: Features, learnt_scores: np.ndarray, rules: Rules
) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for comment, score, learnt in zip(comments, features.scores, learnt_scores, strict=True):
        verdict, is_removed = comment.verdict(), comment.action is not Action.KEEP
        threshold = THRESHOLDS[rules.sensitivity(verdict.topic)]
        before = score >= threshold
        after = is_shown_after_learning(learnt, before, threshold)
        categories = abuse_categories(verdict.kinds, rules.target_of(verdict, comment.text))
        kinds = [min(possible) if len(possible) == 1 else INSULTS for possible in categories]
        for sort in [ALL, *([*kinds, verdict.topic] if before else [UNFLAGGED])]:
            rows[sort].append(
                [not is_removed, is_removed, before, after, before == is_removed, after == is_removed]
            )
    return {sort: np.sum(counts, 0).tolist() for sort, counts in rows.items()}
