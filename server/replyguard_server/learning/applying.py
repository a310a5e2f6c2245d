"""Applies what was learnt to comments: to new ones as they are scored, and to stored ones in steps."""

from collections.abc import Collection, Sequence
from datetime import datetime

import numpy as np
from sqlalchemy import ColumnElement, desc, select, true, tuple_, update

from replyguard_detector.verdict import THRESHOLDS
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.planning import using
from replyguard_server.database.transactions import transaction
from replyguard_server.learning.examples import Wording, features_of, kept_texts
from replyguard_server.learning.state import learning_of, preferences_of, save_learning
from replyguard_server.review.selection import AnySelect
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.reapplying import reapply
from replyguard_server.rules.scored import SCORED, Scored, read_scored
from replyguard_server.tables.comment_indexes import ALL_BY_TIME
from replyguard_server.tables.comments import FLAGGED, StoredComment

BATCH = 500
# Of stored comments that are not flagged, only so many of the latest can be brought in.
RECENT_COMMENTS = 5000
# With the id, since all the comments of a file may have one time.
_PLACE = (StoredComment.published_at, StoredComment.id)
_FLAGGED_OR_CHANGED = (
    (StoredComment.flag.in_(FLAGGED) & StoredComment.action.is_(None))
    | StoredComment.learnt_score.is_not(None)
    | StoredComment.text_kept
)


def read_wording(channel_id: int, texts: Collection[str | None]) -> Wording | None:
    """What `apply_learning` needs of the model. A channel that has learnt nothing needs nothing."""
    return Wording(texts) if preferences_of(channel_id) else None


@transaction()
def apply_learning(channel_id: int, comment_ids: Collection[int], wording: Wording | None) -> None:
    """Store what learning makes of each comment, and flag it anew. The caller holds the channel's lock."""
    preferences = preferences_of(channel_id)
    which = StoredComment.id.in_(comment_ids) & (true() if preferences else _FLAGGED_OR_CHANGED)
    comments = read_scored(SCORED.where(which))
    undecided = [comment for comment in comments if comment.action is None]
    scores: dict[int, float | None] = {}
    if preferences:
        # A decided comment keeps its score, which tells whether the queue showed it.
        scores = {comment.id: comment.learnt_score for comment in comments if comment.action}
        checked = [comment for comment in undecided if comment.score is not None]
        texts = [comment.text for comment in checked]
        features = features_of(checked, (wording or Wording([])).of(texts), rules_for(channel_id))
        scores |= _worth_storing(checked, features.scores, preferences.scores(features))
    kept = kept_texts(learning_of(channel_id), {comment.text_hash for comment in undecided})
    changes, affected = [], []
    for comment in comments:
        before = comment.learnt_score, comment.text_kept
        after = scores.get(comment.id), comment.action is None and comment.text_hash in kept
        if after != before:
            changes.append({"id": comment.id, "learnt_score": after[0], "text_kept": after[1]})
        if any([*before, *after]):
            affected.append(comment.id)
    if changes:
        db.session.execute(update(StoredComment), changes)
    if affected:
        reapply(channel_id, StoredComment.id.in_(affected))


def _worth_storing(comments: Sequence[Scored], before: np.ndarray, after: np.ndarray) -> dict[int, float]:
    """Most comments are far from being flagged either way, and need no write."""
    matters = (after != before) & (np.maximum(before, after) >= min(THRESHOLDS.values()))
    return {
        comments[at].id: max(round(float(after[at]), 3), 0.001) for at in np.flatnonzero(matters).tolist()
    }


def apply_step(channel_id: int) -> None:
    """Judge the next batch of stored comments anew, from the newest down."""
    place = _progress(channel_id)
    query = _newest_first(channel_id, select(*_PLACE, StoredComment.text))
    wanted = (tuple_(*_PLACE) < place) & (_FLAGGED_OR_CHANGED | _recent(channel_id))
    rows = db.session.execute(query.where(wanted).limit(BATCH)).all()
    wording = read_wording(channel_id, [row.text for row in rows])
    with transaction():
        lock_channel(channel_id)
        apply_learning(channel_id, [row.id for row in rows], wording)
        # Otherwise a reset has started the work over meanwhile.
        if _progress(channel_id) == place:
            time, id = rows[-1][:2] if len(rows) == BATCH else (None, 0)
            save_learning(channel_id, applied_to_time=time, applied_to_id=id)


def _progress(channel_id: int) -> tuple[datetime | None, int]:
    learning = learning_of(channel_id)
    return learning.applied_to_time, learning.applied_to_id


def _recent(channel_id: int) -> ColumnElement[bool]:
    places = _newest_first(channel_id, select(*_PLACE))
    start = db.session.execute(places.offset(RECENT_COMMENTS).limit(1)).first()
    return tuple_(*_PLACE) > tuple(start) if start else true()


def _newest_first(channel_id: int, query: AnySelect) -> AnySelect:
    return using(ALL_BY_TIME, query).filter_by(channel_id=channel_id).order_by(*map(desc, _PLACE))
