"""The comments to learn from, and their features."""

from collections.abc import Collection, Sequence
from datetime import timedelta

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import aliased

from replyguard_detector.learning.features import Features, Traits
from replyguard_detector.learning.preferences import ORDINARY_COMMENTS, ORDINARY_SCORE, SHOWN_SCORE
from replyguard_detector.verdict import Kind
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.detection import current_detector
from replyguard_server.retention.expiry import RETENTION
from replyguard_server.rules.flagging import FlagReason, Rules
from replyguard_server.rules.scored import SCORED, Scored, read_scored
from replyguard_server.tables.comment_indexes import ALL_BY_TIME, DECIDED, DECIDED_BY_TEXT
from replyguard_server.tables.comments import Action, StoredComment
from replyguard_server.tables.decisions import Decision
from replyguard_server.tables.learning import Learning

MOST_EXAMPLES = 1000
# Nobody has read all the comments of a bulk decision, and it must not crowd out the others.
MOST_FROM_ONE_DECISION = 25
DECISIONS_SEARCHED = 100_000
RELEARN_AFTER = timedelta(days=1)
# So what was learnt from a text is gone before the text itself must be.
WORDING_LASTS = RETENTION - 2 * RELEARN_AFTER
# A decision on these is about the author or a listed word, and says nothing of what counts as abuse.
_BY_LIST = (FlagReason.BLOCKED_AUTHOR, FlagReason.BLOCKED_NAME, FlagReason.BLOCKED_WORD)


def decided_comments(learning: Learning) -> list[tuple[Scored, str | None]]:
    """The latest that people have decided on, one for each text, each with its text if that may be used."""
    place = func.row_number().over(partition_by="batch_id", order_by="id")
    recent = (
        select(Decision.id, Decision.comment_id, Decision.batch_id, Decision.created_at)
        .filter_by(channel_id=learning.channel_id, automatic=False, outdated=False)
        .where(Decision.id > learning.reset_at_decision, Decision.action.is_not(None))
        .order_by(Decision.id.desc())
        .limit(DECISIONS_SEARCHED)
        .subquery()
    )
    steps, later = select(recent, place.label("place")).subquery(), aliased(Decision)
    # A rejected text expires and a kept one does not, so the age of the decision counts too.
    cutoff = now() - WORDING_LASTS
    standing = (
        select(steps.c.comment_id, (steps.c.created_at > cutoff) & (StoredComment.refreshed_at > cutoff))
        .join(StoredComment, StoredComment.id == steps.c.comment_id)
        .where(steps.c.place <= MOST_FROM_ONE_DECISION)
        .where(
            ~select(later.id).where(later.comment_id == steps.c.comment_id, later.id > steps.c.id).exists()
        )
        .where(StoredComment.score.is_not(None), StoredComment.spam_reason.is_(None))
        .where(func.coalesce(StoredComment.flag_reason, "").not_in(_BY_LIST))
        # A ban of someone's harmless comments is about the author too.
        .where((StoredComment.action != Action.BAN) | (StoredComment.score >= SHOWN_SCORE))
    )
    is_fresh = dict(db.session.execute(standing.order_by(steps.c.id.desc()).limit(MOST_EXAMPLES)).all())
    comments = {comment.id: comment for comment in read_scored(SCORED.where(StoredComment.id.in_(is_fresh)))}
    by_text = {comments[id].text_hash or id: comments[id] for id in reversed(is_fresh) if id in comments}
    return [(comment, comment.text if is_fresh[comment.id] else None) for comment in by_text.values()]


def ordinary_comments(channel_id: int) -> list[Scored]:
    query = using(ALL_BY_TIME, SCORED).where(
        StoredComment.channel_id == channel_id,
        StoredComment.refreshed_at > now() - WORDING_LASTS,
        StoredComment.score < ORDINARY_SCORE,
        StoredComment.action.is_(None),
        StoredComment.text.is_not(None),
    )
    return read_scored(query.order_by(StoredComment.published_at.desc()).limit(ORDINARY_COMMENTS))


def kept_texts(learning: Learning, text_hashes: Collection[int | None]) -> set[int | None]:
    """Those on which a person's latest decision is a Keep."""
    if not learning.enabled or not text_hashes:
        return set()
    decision = select(func.max(Decision.id)).where(
        Decision.comment_id == StoredComment.id,
        Decision.action == StoredComment.action,
        ~Decision.automatic,
        ~Decision.outdated,
    )
    copies = select(StoredComment.text_hash, StoredComment.action, func.max(decision.scalar_subquery()))
    query = using(DECIDED_BY_TEXT, copies).where(
        StoredComment.channel_id == learning.channel_id, DECIDED, StoredComment.text_hash.in_(text_hashes)
    )
    rows = db.session.execute(query.group_by(StoredComment.text_hash, StoredComment.action))
    steps = sorted((id, text, action) for text, action, id in rows if (id or 0) > learning.reset_at_decision)
    latest = {text: action for _, text, action in steps}
    return {text for text, action in latest.items() if action is Action.KEEP}


class Wording:
    """Reads texts with the model, which must happen outside any transaction."""

    def __init__(self, texts: Collection[str | None]) -> None:
        self._places = {text: place for place, text in enumerate(filter(None, set(texts)))}
        rows = current_detector().wording(list(self._places))
        self._rows = np.vstack([rows, np.full((1, rows.shape[1]), np.nan, rows.dtype)])

    def of(self, texts: Sequence[str | None]) -> np.ndarray:
        """NaN for a text that was not read."""
        return self._rows[[self._places.get(text or "", -1) for text in texts]]


def features_of(comments: Sequence[Scored], wording: np.ndarray, rules: Rules) -> Features:
    traits = []
    for comment in comments:
        verdict = comment.verdict()
        score = max(verdict.score or 0, verdict.own_score or 0)
        target = verdict.target and rules.target_of(verdict, comment.text)
        traits.append(Traits(score, verdict.scores, target, verdict.topic, Kind.THREAT in verdict.kinds))
    return Features.of(traits, wording)
