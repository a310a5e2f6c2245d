"""Runs a channel's tasks for about a second, the most urgent first."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from time import monotonic
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, delete, select, true, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.leases import lease
from replyguard_server.scanning import paging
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
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.connection import mark_dead
from replyguard_server.youtube.errors import AuthError, QuotaError, SetupError

Copied = TypeVar("Copied", Channel, SyncTask)

TURN_SECONDS = 1
# Longer than a request can take.
LEASE_TIMEOUT = timedelta(seconds=30)
WAIT_FOR_BUDGET = timedelta(minutes=2)
# These lie dormant after one run unless the channel is watched.
ROUTINES = (Purpose.POLL, Purpose.UPLOADS, Purpose.COUNTS, Purpose.HELD, Purpose.SWEEP)

HANDLERS: dict[Purpose, Callable[[Turn, SyncTask], datetime | None]] = {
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
    """An object outside the session, so that no change to it is committed before the page it describes."""
    row = db.session.connection().execute(query).first()
    return table(**row._mapping) if row else None


def _next_task(channel_id: int, which: ColumnElement[bool]) -> SyncTask | None:
    due = select(SyncTask).filter_by(channel_id=channel_id).where(SyncTask.due_at <= now(), which)
    return _copy_of(SyncTask, due.order_by(SyncTask.rank, SyncTask.due_at, SyncTask.id).limit(1))


def _settle(turn: Turn, task: SyncTask, due_at: datetime | None) -> None:
    this = SyncTask.id == task.id
    if due_at is None:
        db.session.connection().execute(delete(SyncTask).where(this))
        return
    if due_at <= now():
        due_at = task.due_at  # It keeps its place in the queue.
    elif not turn.stored.watched and task.purpose in ROUTINES:
        due_at = None
    restarts = task.restarts if paging.is_under_way(task) else 0
    problem = task.problem if restarts > 1 else None
    db.session.connection().execute(
        update(SyncTask)
        .where(this)
        .values(due_at=due_at, state=task.state, failures=0, restarts=restarts, problem=problem)
    )


def _run(turn: Turn, task: SyncTask) -> None:
    turn.urgency = task.urgency
    try:
        _settle(turn, task, HANDLERS[task.purpose](turn, task))
        db.session.commit()
    except (TurnOverError, QuotaError):
        raise
    except Exception as error:
        db.session.rollback()
        if isinstance(error, AuthError) and turn.credentials:
            mark_dead(turn.channel_id)
            raise TurnOverError from None
        record_failure(turn, task, error)
        db.session.commit()
        if isinstance(error, SetupError):
            raise


def _affordable(turn: Turn, task: SyncTask) -> bool:
    if budget_of(turn.channel_id).allowance(task.urgency) >= 1:
        return True
    turn.lock()
    waiting = update(SyncTask).filter_by(channel_id=turn.channel_id)
    waiting = waiting.where(SyncTask.rank >= task.urgency.value, SyncTask.due_at <= now())
    db.session.connection().execute(waiting.values(due_at=now() + WAIT_FOR_BUDGET))
    db.session.commit()
    return False


def take_turn(
    channel_id: int, which: ColumnElement[bool] | None = None, lease_timeout: timedelta = LEASE_TIMEOUT
) -> bool:
    """Return False if another worker is reading the channel. Raises QuotaError and SetupError.

    `which` names tasks that a person is waiting for: only they run, and outside the channel's share.
    """
    deadline = monotonic() + TURN_SECONDS
    with suppress(TurnOverError), lease(f"read:{channel_id}", lease_timeout) as held:
        channel = held and _copy_of(Channel, select(Channel).filter_by(id=channel_id))
        if not (held and channel):
            return False
        turn = Turn(channel, held)
        while monotonic() < deadline and (channel.backoff_until or now()) <= now():
            task = _next_task(channel_id, true() if which is None else which)
            if task is None or (which is None and not _affordable(turn, task)):
                break
            _run(turn, task)
    return True
