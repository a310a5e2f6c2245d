"""Removes text that YouTube has not given for 30 days and that cannot be fetched again."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Delete, Select, Update, delete, select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.retention.purging import request_purge
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comment_indexes import REJECTED_ABUSE
from replyguard_server.tables.comments import GONE, EarlierText, Flag, StoredComment, Visibility

RETENTION = timedelta(days=30)
# Each is about a day of failures. Failures are counted rather than time, so that downtime erases nothing.
FAILURES_BEFORE_GIVING_UP = 30
CHANNEL_FAILURES_BEFORE_GIVING_UP = 300
BATCH = 2000


def refreshed_before(moment: datetime) -> ColumnElement[bool]:
    return StoredComment.text.is_not(None) & (StoredComment.refreshed_at < moment)


@transaction()
def remove_overdue(which: ColumnElement[bool], limit: int | None = None) -> int:
    """Remove text, author's name and likes. The row stays, with its scores and decisions."""
    overdue = select(StoredComment.id).where(which, refreshed_before(now() - RETENTION)).limit(limit)
    removal = update(StoredComment).where(StoredComment.id.in_(overdue))
    return _erase(
        removal.values(text=None, text_hash=None, author_name=None, spans=None, likes=0, campaign_id=None)
    )


@transaction()
def _erase(statement: Update | Delete) -> int:
    if count := db.session.connection().execute(statement).rowcount:
        request_purge()
    return count


def expire_due() -> bool:
    """Erase a batch of overdue text that cannot be refreshed. Return whether there may be more."""
    more = False
    channels = select(Channel.id, Channel.failures).where(Channel.youtube_id.is_not(None))
    for channel_id, failures in db.session.execute(channels).all():
        unrefreshable = tuple(Visibility) if failures >= CHANNEL_FAILURES_BEFORE_GIVING_UP else GONE
        with transaction():
            lock_channel(channel_id)
            which = (StoredComment.channel_id == channel_id) & StoredComment.visibility.in_(unrefreshable)
            more |= remove_overdue(which, BATCH) == BATCH
    _erase(delete(EarlierText).where(EarlierText.refreshed_at < now() - RETENTION))
    return more


def expiring_soon(channel_id: int, days: int = 7) -> Select[StoredComment]:
    """Abuse that was rejected, deleted or edited away, and whose text will be removed within the days."""
    limit = now() - RETENTION + timedelta(days=days)
    abuse = (StoredComment.flag == Flag.ABUSIVE) | REJECTED_ABUSE
    gone = select(StoredComment.id).filter_by(channel_id=channel_id)
    gone = gone.where(StoredComment.visibility.in_(GONE), refreshed_before(limit), abuse)
    edited = select(EarlierText.comment_id).where(
        EarlierText.refreshed_at < limit, EarlierText.flag == Flag.ABUSIVE
    )
    # Adding 0 keeps SQLite from reading the whole channel.
    in_channel = StoredComment.channel_id + 0 == channel_id
    return select(StoredComment).where(StoredComment.id.in_(gone.union(edited)), in_channel)
