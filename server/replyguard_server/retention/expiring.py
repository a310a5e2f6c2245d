"""What will be lost within a week unless someone acts."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Select, select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.retention.expiry import expiring_soon
from replyguard_server.tables.alerts import ChannelCheck
from replyguard_server.tables.comment_indexes import HELD
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.decisions import Decision

WARNING = timedelta(days=7)
# Shorter than the warning, so that nothing expires unannounced.
REMINDER = timedelta(days=6)
# As reported: YouTube does not document it.
HOLD_LASTS = timedelta(days=60)


def expiring_evidence(channel_id: int) -> Select[StoredComment]:
    return expiring_soon(channel_id, days=WARNING.days)


def expiring_holds(channel_id: int) -> Select[StoredComment]:
    """A comment that YouTube held by itself counts from when it was written."""
    since = now() - HOLD_LASTS + WARNING
    held_since = select(Decision.id).where(Decision.comment_id == StoredComment.id, Decision.sent_at > since)
    return select(StoredComment).where(
        StoredComment.channel_id == channel_id,
        HELD,
        StoredComment.visibility != Visibility.PUBLISHED,
        StoredComment.published_at <= since,
        ~held_since.exists(),
    )


def first_few(comments: Select[StoredComment]) -> Sequence[StoredComment]:
    return db.session.scalars(comments.limit(20)).all()


def expiring_evidence_ids(channel_id: int) -> Sequence[int]:
    return db.session.scalars(
        expiring_evidence(channel_id).with_only_columns(StoredComment.id).limit(5000)
    ).all()


@transaction()
def hide_warnings(channel_id: int) -> None:
    db.session.execute(
        update(ChannelCheck).filter_by(channel_id=channel_id).values(expiry_hidden_until=now() + REMINDER)
    )
