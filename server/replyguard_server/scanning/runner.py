"""Runs a channel's errands for about a second, the most urgent first."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from time import monotonic
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, delete, select, true, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.leases import lease
from replyguard_server.moderation.connection import mark_dead
from replyguard_server.scanning import paging
from replyguard_server.scanning.budget import budget_of
from replyguard_server.scanning.checking import check
from replyguard_server.scanning.counting import read_counts
from replyguard_server.scanning.failures import record_failure
from replyguard_server.scanning.held import read_held
from replyguard_server.scanning.polling import catch_up, poll
from replyguard_server.scanning.refreshing import refresh
from replyguard_server.scanning.step import Step, TurnOverError
from replyguard_server.scanning.sweeping import sweep
from replyguard_server.scanning.threads import read_replies
from replyguard_server.scanning.video_reading import read_video
from replyguard_server.scanning.videos import read_uploads
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.errands import Errand, Purpose
from replyguard_server.youtube.errors import AuthError, QuotaError, SetupError

Copied = TypeVar("Copied", Channel, Errand)

TURN_SECONDS = 1
# Longer than a request can take.
PATIENCE = timedelta(seconds=30)
WAIT_FOR_BUDGET = timedelta(minutes=2)
# These lie dormant after one run unless the channel is watched.
ROUTINES = (Purpose.POLL, Purpose.UPLOADS, Purpose.COUNTS, Purpose.HELD, Purpose.SWEEP)

HANDLERS: dict[Purpose, Callable[[Step, Errand], datetime | None]] = {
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


def _next_errand(channel_id: int, which: ColumnElement[bool]) -> Errand | None:
    due = select(Errand).filter_by(channel_id=channel_id).where(Errand.due_at <= now(), which)
    return _copy_of(Errand, due.order_by(Errand.rank, Errand.due_at, Errand.id).limit(1))


def _settle(step: Step, errand: Errand, due_at: datetime | None) -> None:
    this = Errand.id == errand.id
    if due_at is None:
        db.session.connection().execute(delete(Errand).where(this))
        return
    if due_at <= now():
        due_at = errand.due_at  # It keeps its place in the queue.
    elif not step.stored.watched and errand.purpose in ROUTINES:
        due_at = None
    restarts = errand.restarts if paging.is_under_way(errand) else 0
    problem = errand.problem if restarts > 1 else None
    db.session.connection().execute(
        update(Errand)
        .where(this)
        .values(due_at=due_at, state=errand.state, failures=0, restarts=restarts, problem=problem)
    )


def _run(step: Step, errand: Errand) -> None:
    step.urgency = errand.urgency
    try:
        _settle(step, errand, HANDLERS[errand.purpose](step, errand))
        db.session.commit()
    except (TurnOverError, QuotaError):
        raise
    except Exception as error:
        db.session.rollback()
        if isinstance(error, AuthError) and step.credentials:
            mark_dead(step.channel_id)
            raise TurnOverError from None
        record_failure(step, errand, error)
        db.session.commit()
        if isinstance(error, SetupError):
            raise


def _affordable(step: Step, errand: Errand) -> bool:
    if budget_of(step.channel_id).allowance(errand.urgency) >= 1:
        return True
    step.lock()
    waiting = update(Errand).filter_by(channel_id=step.channel_id)
    waiting = waiting.where(Errand.rank >= errand.urgency.value, Errand.due_at <= now())
    db.session.connection().execute(waiting.values(due_at=now() + WAIT_FOR_BUDGET))
    db.session.commit()
    return False


def take_turn(
    channel_id: int, which: ColumnElement[bool] | None = None, patience: timedelta = PATIENCE
) -> bool:
    """Return False if another worker is reading the channel. Raises QuotaError and SetupError.

    `which` names errands that a person is waiting for: only they run, and outside the channel's share.
    """
    deadline = monotonic() + TURN_SECONDS
    with suppress(TurnOverError), lease(f"read:{channel_id}", patience) as held:
        channel = held and _copy_of(Channel, select(Channel).filter_by(id=channel_id))
        if not (held and channel):
            return False
        step = Step(channel, held)
        while monotonic() < deadline and (channel.resting_until or now()) <= now():
            errand = _next_errand(channel_id, true() if which is None else which)
            if errand is None or (which is None and not _affordable(step, errand)):
                break
            _run(step, errand)
    return True
