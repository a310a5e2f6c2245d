"""Pending decisions that can share one call, and the recording of how that call went."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.delivery import SETTLING_TIME, is_pending
from replyguard_server.decisions.history import ALREADY_GONE
from replyguard_server.tables.channels import Connection
from replyguard_server.tables.comments import Action, StoredComment, Visibility
from replyguard_server.tables.decisions import Decision, Delivery, SendPriority
from replyguard_server.youtube.client import MAX_IDS

_BANS = Decision.action.is_not_distinct_from(Action.BAN).label("bans")


class Batch(NamedTuple):
    channel_id: int
    wanted: Visibility
    ban: bool
    lot: int
    size: int
    priority: int
    waiting_since: datetime

    @property
    def key(self) -> tuple[int, Visibility, bool, int]:
        return self.channel_id, self.wanted, self.ban, self.lot

    @property
    def place_in_line(self) -> tuple[int, bool, datetime]:
        """Threats first, backlogs last, and otherwise the longest waiting."""
        threat = self.priority if self.priority >= SendPriority.BULK_THREAT else 0
        return -threat, self.size > MAX_IDS, self.waiting_since


class Item(NamedTuple):
    """A decision in a call, as it stood before the call."""

    id: int
    channel_id: int
    comment_id: int
    youtube_id: str
    thread_id: str
    text_hash: int | None
    refreshed_at: datetime
    attempts: int
    may_have_arrived: bool


def pending_batches(*conditions: ColumnElement[bool], by_priority: bool = False) -> list[Batch]:
    """Channels with a dead connection are left out."""
    key = (Decision.channel_id, Decision.wanted, _BANS, Decision.lot)
    query = (
        select(*key, func.count(), func.max(Decision.priority), func.min(Decision.not_before))
        .join(Connection, Connection.channel_id == Decision.channel_id)
        .where(Decision.state == Delivery.PENDING, Connection.died_at.is_(None), *conditions)
        .group_by(*key, *([Decision.priority] if by_priority else []))
    )
    return list(map(Batch._make, db.session.execute(query)))


def waiting_batches() -> list[Batch]:
    """Those that may be sent, in the order for sending."""
    return sorted(pending_batches(Decision.not_before <= now()), key=lambda batch: batch.place_in_line)


@transaction()
def claim(batch: Batch) -> list[Item]:
    """Mark decisions as possibly sent before the call, so that an undo is right even after a crash."""
    lock_channel(batch.channel_id)
    first = (
        select(Decision.id)
        .where(is_pending(batch.channel_id), Decision.not_before <= now(), _BANS.is_(batch.ban))
        .filter_by(wanted=batch.wanted, lot=batch.lot)
        .order_by(Decision.priority.desc(), Decision.id)
        .limit(MAX_IDS)
    )
    query = select(
        Decision.id,
        Decision.channel_id,
        Decision.comment_id,
        StoredComment.youtube_id,
        StoredComment.thread_id,
        StoredComment.text_hash,
        StoredComment.refreshed_at,
        Decision.attempts,
        Decision.may_have_arrived,
    )
    items = list(map(Item._make, db.session.execute(query.join(StoredComment).where(Decision.id.in_(first)))))
    amend(items, may_have_arrived=True, attempts=Decision.attempts + 1)
    return items


@transaction()
def amend(items: Sequence[Item], **values: Any) -> None:
    """Change the decisions that have not been replaced in the meantime."""
    if items:
        lock_channel(items[0].channel_id)
    # Not tested with =, which would let SQLite search all pending decisions by that index.
    pending = Decision.state.not_in([Delivery.DONE, Delivery.FAILED, Delivery.REPLACED])
    db.session.execute(
        update(Decision).where(Decision.id.in_([item.id for item in items]), pending).values(**values)
    )


@transaction()
def mark_refused(items: Sequence[Item], **values: Any) -> None:
    """YouTube is known not to have acted on this call."""
    amend([item for item in items if not item.may_have_arrived], may_have_arrived=False)
    amend(items, **values)


@transaction()
def mark_done(batch: Batch, items: Sequence[Item]) -> None:
    _set_visibility(batch, items, batch.wanted)
    if batch.wanted is Visibility.REJECTED:
        # Replies vanish with their top comment. Nobody rejected them, so they count as deleted.
        replies = update(StoredComment).where(
            StoredComment.channel_id == batch.channel_id,
            StoredComment.thread_id.in_([item.youtube_id for item in items]),
            StoredComment.visibility != Visibility.REJECTED,
        )
        db.session.execute(replies.values(visibility=Visibility.DELETED))
    check_at = now() + 2 * SETTLING_TIME if batch.wanted is Visibility.HELD else None
    amend(items, state=Delivery.DONE, note=None, sent_at=now(), check_at=check_at)


@transaction()
def mark_gone(batch: Batch, items: Sequence[Item]) -> None:
    """The comments no longer exist on YouTube."""
    if batch.wanted is Visibility.REJECTED:
        # An earlier call whose answer was lost is what removed these.
        mark_done(batch, [item for item in items if item.may_have_arrived])
        items = [item for item in items if not item.may_have_arrived]
    _set_visibility(batch, items, Visibility.DELETED)
    if batch.ban:
        mark_refused(items, state=Delivery.FAILED, note=f"{ALREADY_GONE} Its author may not be banned.")
    elif batch.wanted is Visibility.PUBLISHED:
        mark_refused(items, state=Delivery.FAILED, note=ALREADY_GONE)
    else:
        mark_refused(items, state=Delivery.DONE, note=ALREADY_GONE)


def backoff(attempts: int) -> timedelta:
    return timedelta(seconds=min(2 * 3**attempts, 3600))


def _set_visibility(batch: Batch, items: Sequence[Item], visibility: Visibility) -> None:
    lock_channel(batch.channel_id)
    ids = [item.comment_id for item in items]
    db.session.execute(update(StoredComment).where(StoredComment.id.in_(ids)).values(visibility=visibility))
