"""Sends one batch of decisions to YouTube, and looks later whether holds took effect."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import structlog
from sqlalchemy import select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.delivery import SETTLING_TIME
from replyguard_server.decisions.edits import EDITED_FIRST
from replyguard_server.outbox import splitting
from replyguard_server.outbox.batches import (
    Batch,
    Item,
    amend,
    backoff,
    claim,
    mark_done,
    mark_refused,
)
from replyguard_server.outbox.held_listing import read_held
from replyguard_server.tables.comments import StoredComment, Visibility, hash_text
from replyguard_server.tables.decisions import Decision, Delivery
from replyguard_server.youtube.client import MAX_IDS, YouTube
from replyguard_server.youtube.connection import credentials_for, mark_dead
from replyguard_server.youtube.errors import (
    AuthError,
    NotFoundError,
    PassingError,
    QuotaError,
    RefusedError,
    YouTubeError,
)

STATUSES = {
    Visibility.PUBLISHED: "published",
    Visibility.HELD: "heldForReview",
    Visibility.REJECTED: "rejected",
}
# With the backoff, about four hours of trying.
MOST_ATTEMPTS = 10
FRESH_ENOUGH = timedelta(days=1)
HOLD_IGNORED = "YouTube accepted the hold but still shows the comment, as it may for one approved before."

log = structlog.get_logger()


def send(batch: Batch) -> None:
    credentials = credentials_for(batch.channel_id)
    if credentials is None or not (items := claim(batch)):
        return
    try:
        _call(YouTube(credentials, moderating=True), batch, items)
    except QuotaError:
        mark_refused(items, attempts=Decision.attempts - 1)
    except AuthError:
        with transaction():
            mark_refused(items, attempts=Decision.attempts - 1)
            mark_dead(batch.channel_id)
    except PassingError as error:
        _postpone(items, error)
    except YouTubeError as error:
        mark_refused(items, state=Delivery.FAILED, note=str(error))
    except Exception:
        # A batch that breaks the sender must not stay first in line.
        db.session.rollback()  # After a failed query PostgreSQL accepts nothing else.
        _postpone(items, PassingError("Replyguard failed to send this. Its log has the details."))
        raise


def _call(youtube: YouTube, batch: Batch, items: Sequence[Item]) -> None:
    if batch.wanted is Visibility.REJECTED:
        _refresh_evidence(youtube, batch, items)
    if batch.wanted is Visibility.PUBLISHED and not (items := _drop_edited(youtube, batch, items)):
        return
    try:
        youtube.set_moderation_status([item.youtube_id for item in items], STATUSES[batch.wanted], batch.ban)
    except YouTubeError as error:
        if not isinstance(error, NotFoundError) and error.reason not in splitting.BAD_ID_REASONS:
            raise
        log.warning("decisions refused", channel=batch.channel_id, comments=len(items), reason=error.reason)
        splitting.find_bad_ids(youtube, batch, items, error)
    else:
        log.info("decisions sent", channel=batch.channel_id, comments=len(items), status=batch.wanted.value)
        mark_done(batch, items)


def _drop_edited(youtube: YouTube, batch: Batch, items: Sequence[Item]) -> list[Item]:
    """Read held comments once more before publishing them, as the scanner may have missed an edit."""
    texts = read_held(youtube, batch.channel_id, items).texts
    edited = [
        item
        for item in items
        if item.youtube_id in texts and item.text_hash not in (None, hash_text(texts[item.youtube_id]))
    ]
    mark_refused(edited, state=Delivery.FAILED, note=EDITED_FIRST, outdated=True)
    return [item for item in items if item not in edited]


def _refresh_evidence(youtube: YouTube, batch: Batch, items: Sequence[Item]) -> None:
    """Fetch the texts one last time, since each may be kept for 30 days from when YouTube gave it."""
    stale = {item.youtube_id: item.comment_id for item in items if now() - item.refreshed_at > FRESH_ENOUGH}
    with suppress(PassingError, NotFoundError, RefusedError):
        remotes = youtube.comments(stale) if stale else []
        with transaction():
            for remote in remotes:
                lock_channel(batch.channel_id)
                unchanged = update(StoredComment).filter_by(id=stale[remote.id], text=remote.text)
                db.session.execute(unchanged.values(refreshed_at=now()))


def _postpone(items: Sequence[Item], error: PassingError) -> None:
    attempts = 1 + min(item.attempts for item in items)
    if attempts >= MOST_ATTEMPTS:
        amend(items, state=Delivery.FAILED, note=str(error))
    else:
        amend(items, not_before=now() + backoff(attempts), note=str(error))


def channel_with_holds_to_check() -> int | None:
    due = select(Decision.channel_id).where(Decision.check_at <= now()).order_by(Decision.check_at)
    return db.session.scalar(due.limit(1))


def check_holds(channel_id: int) -> None:
    """YouTube can answer a hold with success and leave the comment up."""
    query = select(StoredComment.youtube_id, Decision.id, Decision.comment_id).join(StoredComment)
    query = query.where(Decision.check_at <= now(), Decision.channel_id + 0 == channel_id)
    holds = {hold.youtube_id: hold for hold in db.session.execute(query.limit(MAX_IDS))}
    unchecked = update(Decision).where(
        Decision.id.in_([hold.id for hold in holds.values()]), Decision.check_at.is_not(None)
    )
    credentials = credentials_for(channel_id)
    try:
        public = YouTube(credentials, moderating=True).comments(holds) if credentials and holds else []
    except YouTubeError as error:
        with transaction():
            db.session.execute(unchecked.values(check_at=now() + 6 * SETTLING_TIME))
            if isinstance(error, AuthError):
                mark_dead(channel_id)
    else:
        with transaction():
            lock_channel(channel_id)
            ignored = unchecked.where(Decision.id.in_([holds[comment.id].id for comment in public]))
            failure = ignored.values(state=Delivery.FAILED, note=HOLD_IGNORED).returning(Decision.comment_id)
            shown = update(StoredComment).where(StoredComment.id.in_(db.session.scalars(failure).all()))
            db.session.execute(shown.values(visibility=Visibility.PUBLISHED))
            db.session.execute(unchecked.values(check_at=None))
