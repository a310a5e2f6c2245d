"""Runs a channel's tasks for about a second, the most urgent first."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from time import monotonic
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, select, true, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.leases import lease
from replyguard_server.scanning.budget import budget_of
from replyguard_server.scanning.failures import record_failure
from replyguard_server.scanning.handlers.checking import check
from replyguard_server.scanning.handlers.counting import read_counts
from replyguard_server.scanning.handlers.held import read_held
from replyguard_server.scanning.handlers.polling import catch_up, poll
from replyguard_server.scanning.handlers.refreshing import refresh
from replyguard_server.scanning.handlers.sweeping import sweep
from replyguard_server.scanning.handlers.threads import read_replies
from replyguard_server.scanning.handlers.video_reading import read_video
from replyguard_server.scanning.handlers.videos import read_uploads
from replyguard_server.scanning.turn import Turn, TurnOverError
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube.client import YouTube
from replyguard_server.youtube.connection import RECONNECT, connection_of, credentials_for, mark_dead
from replyguard_server.youtube.errors import AuthError, NoKeyError, QuotaError, SetupError

Copied = TypeVar("Copied", Channel, SyncTask)

TURN_SECONDS = 1
# Longer than a request can take.
LEASE_TIMEOUT = timedelta(seconds=30)
WAIT_FOR_BUDGET = timedelta(minutes=2)

HANDLERS: dict[Purpose, Callable[[Turn, SyncTask], None]] = {
    Purpose.POLL: poll,
    Purpose.REPLIES: read_replies,
    Purpose.CHECK: check,
    Purpose.CATCH_UP: catch_up,
    Purpose.UPLOADS: read_uploads,
    Purpose.COUNTS: read_counts,
    Purpose.HELD: read_held,
    Purpose.REFRESH: refresh,
    Purpose.SWEEP: sweep,
    Purpose.VIDEO: read_video,
}


def _copy_of(table: type[Copied], query: Select[*tuple[Any, ...]]) -> Copied | None:
    """The row as an object outside the session, which a commit never saves and a rollback never expires."""
    row = db.session.connection().execute(query).first()
    return table(**row._mapping) if row else None


def _next_task(channel_id: int, which: ColumnElement[bool]) -> SyncTask | None:
    due = select(SyncTask).filter_by(channel_id=channel_id).where(SyncTask.due_at <= now(), which)
    return _copy_of(SyncTask, due.order_by(SyncTask.rank, SyncTask.due_at, SyncTask.id).limit(1))


def _run(turn: Turn, task: SyncTask) -> None:
    turn.urgency = task.urgency
    try:
        HANDLERS[task.purpose](turn, task)
    except (TurnOverError, QuotaError):
        raise
    except Exception as error:
        db.session.rollback()  # After a failed query PostgreSQL accepts nothing else.
        if isinstance(error, AuthError) and turn.youtube.credentials:
            mark_dead(turn.channel.id)
            raise TurnOverError from None
        if isinstance(error, NoKeyError) and connection_of(turn.channel.id):
            # The owner never needed a key: it is the connection that must be mended.
            error = SetupError(RECONNECT)
        record_failure(turn, task, error)
        if isinstance(error, SetupError):
            raise error from None


def _postpone_from(turn: Turn, urgency: Urgency) -> None:
    """Put off the due tasks of this urgency, and all less urgent ones."""
    waiting = update(SyncTask).filter_by(channel_id=turn.channel.id)
    waiting = waiting.where(SyncTask.rank >= urgency.value, SyncTask.due_at <= now())
    with turn.writing():
        db.session.connection().execute(waiting.values(due_at=now() + WAIT_FOR_BUDGET))


def take_turn(
    channel_id: int, which: ColumnElement[bool] | None = None, lease_timeout: timedelta = LEASE_TIMEOUT
) -> bool:
    """Return False if another worker is reading the channel. Raises QuotaError and SetupError.

    `which` selects tasks that a person is waiting for. Only those run, even past the channel's quota share.
    """
    deadline = monotonic() + TURN_SECONDS
    with suppress(TurnOverError), lease(f"read:{channel_id}", lease_timeout) as held:
        channel = held and _copy_of(Channel, select(Channel).filter_by(id=channel_id))
        if not (held and channel):
            return False
        turn = Turn(channel, YouTube(credentials_for(channel_id)), held)
        while monotonic() < deadline and (channel.backoff_until or now()) <= now():
            task = _next_task(channel_id, true() if which is None else which)
            if task is None:
                break
            if which is None and budget_of(channel_id).allowance(task.urgency) < 1:
                _postpone_from(turn, task.urgency)
                break
            _run(turn, task)
    return True
