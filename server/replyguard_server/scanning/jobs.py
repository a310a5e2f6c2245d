"""The worker's job for scanning."""

from contextlib import suppress

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning.runner import take_turn
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.sync_tasks import SyncTask
from replyguard_server.youtube import quota
from replyguard_server.youtube.errors import QuotaError, SetupError


def scan_due() -> bool:
    first = select(SyncTask.rank).where(SyncTask.channel_id == Channel.id, SyncTask.due_at <= now())
    first_rank = first.order_by(SyncTask.rank).limit(1).scalar_subquery()
    awake = Channel.backoff_until.is_(None) | (Channel.backoff_until <= now())
    # Among equally urgent channels, the one that has had the least quota goes first.
    due = select(Channel.id).where(awake, first_rank.is_not(None))
    channel_ids = db.session.scalars(
        due.order_by(first_rank, Channel.spent_on.nulls_first(), Channel.spent)
    ).all()
    if not channel_ids or not quota.usage().left_for_reading:
        return False
    # Both errors are recorded where they arise, and the channel's status shows them.
    with suppress(QuotaError, SetupError):
        return any(map(take_turn, channel_ids))
    return False
