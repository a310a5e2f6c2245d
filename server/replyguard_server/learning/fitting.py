"""Learns a channel's preferences afresh from its standing decisions."""

from datetime import timedelta
from typing import Any

import numpy as np
from sqlalchemy import select

from replyguard_detector.learning.preferences import SHOWN_SCORE, Preferences, held_out_scores, learn
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.detection import current_detector
from replyguard_server.learning.agreement import tally
from replyguard_server.learning.examples import (
    RELEARN_AFTER,
    Wording,
    decided_comments,
    features_of,
    ordinary_comments,
)
from replyguard_server.learning.state import (
    APPLY_ANEW,
    has_new_decisions,
    latest_decision,
    learning_of,
    save_learning,
)
from replyguard_server.rules.flagging import rules_for
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action
from replyguard_server.tables.learning import Learning

# Lets a person's next few decisions gather.
SHORTEST_PAUSE = timedelta(seconds=10)


def needs_fitting(learning: Learning) -> bool:
    if not learning.enabled:
        return False
    if learning.learnt_at is None:
        return has_new_decisions(learning)
    age = abs(now() - learning.learnt_at)
    return (
        age >= RELEARN_AFTER
        or learning.model_version != current_detector().version
        or (learning.interim and not _is_rescoring(learning.channel_id))
        or (age >= SHORTEST_PAUSE and has_new_decisions(learning))
    )


def _is_rescoring(channel_id: int) -> bool:
    state = select(Channel.model_version, Channel.rescored_to).filter_by(id=channel_id)
    version, place = db.session.execute(state).first() or (None, None)
    return place is not None or version not in (None, current_detector().version)


def fit(channel_id: int) -> None:
    learning = learning_of(channel_id)
    reset_at = learning.reset_at_decision
    basis = {
        "learnt_to_decision": latest_decision(channel_id),
        "learnt_at": now(),
        "model_version": current_detector().version,
        "interim": _is_rescoring(channel_id),
    }
    learnt = _learn(learning)
    with transaction():
        lock_channel(channel_id)
        # The owner may have turned it off or reset it meanwhile.
        learning = learning_of(channel_id)
        if learning.enabled and learning.reset_at_decision == reset_at:
            save_learning(channel_id, **basis, **learnt, **APPLY_ANEW)


def _learn(learning: Learning) -> dict[str, Any]:
    examples = decided_comments(learning)
    if not examples:
        return {"preferences": None, "tallies": {}}
    comments, texts = zip(*examples, strict=True)
    others, rules = ordinary_comments(learning.channel_id), rules_for(learning.channel_id)
    other_texts = [comment.text for comment in others]
    wording = Wording([*texts, *other_texts])
    decided = features_of(comments, wording.of(texts), rules)
    ordinary = features_of(others, wording.of(other_texts), rules)
    removed = np.array([comment.action is not Action.KEEP for comment in comments])
    shown = np.maximum(decided.scores, [comment.learnt_score or 0 for comment in comments]) >= SHOWN_SCORE

    def learn_from(rows: np.ndarray) -> Preferences:
        return learn(decided[rows], removed[rows], shown[rows], ordinary)

    return {
        "preferences": learn_from(np.arange(len(decided))).to_bytes(),
        "tallies": tally(comments, decided, held_out_scores(decided, learn_from), rules),
    }
