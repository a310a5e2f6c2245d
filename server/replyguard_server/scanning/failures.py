"""What a failed request means for its task and its channel."""

from datetime import timedelta

import structlog
from sqlalchemy import select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import paging
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.errors import PassingError, SetupError, YouTubeError

log = structlog.get_logger()

LONGEST_CHANNEL_BACKOFF = timedelta(minutes=5)
LONGEST_TASK_BACKOFF = timedelta(hours=1)
FAILURES_BEFORE_REPORTING = 3
FAILURES_BEFORE_RESTARTING = 4
FAILURES_BEFORE_CHANNEL_BACKOFF = 4
# These come from one listing, and say nothing about the next.
LISTING_FAULTS = ("processingFailure", "invalidPageToken", paging.REPEATED)


def _backoff(failures: int, most: timedelta) -> timedelta:
    return min(timedelta(seconds=0.25) * 2 ** min(failures, 20), most)


def record_failure(turn: Turn, task: SyncTask, error: Exception) -> None:
    """Put the task off. When every request fails, put the whole channel off, so that no quota is wasted."""
    if isinstance(error, YouTubeError):
        reason, problem = error.reason, str(error)
    else:
        reason, problem = "", "Replyguard could not process YouTube's answer. Its log has the details."
        log.error("a task crashed", purpose=task.purpose.value, subject=task.subject, exc_info=error)
    general = isinstance(error, PassingError | SetupError) and reason not in LISTING_FAULTS
    lasting = isinstance(error, YouTubeError) and not isinstance(error, PassingError)

    failures, restarts = task.failures + 1, task.restarts
    longest = (
        LONGEST_CHANNEL_BACKOFF
        if task.purpose is Purpose.POLL or isinstance(error, SetupError)
        else LONGEST_TASK_BACKOFF
    )
    wait = longest if lasting else _backoff(failures, longest)
    reported = lasting or failures >= FAILURES_BEFORE_REPORTING or restarts > 0
    if reported:
        log.warning("reading failed", channel=turn.channel.id, purpose=task.purpose.value, cause=problem)
    broken_cursor = reason == "invalidPageToken" or (
        reason in LISTING_FAULTS and failures >= FAILURES_BEFORE_RESTARTING
    )
    with turn.writing():
        state = db.session.scalar(select(SyncTask.state).filter_by(id=task.id)) or {}
        if broken_cursor and state.pop("cursor", None):
            # A listing that always breaks at the same depth must not be read over and over.
            wait = min(timedelta(minutes=15) * (2 ** min(restarts, 10) - 1), timedelta(days=1))
            failures, restarts = 0, restarts + 1
        db.session.execute(
            update(SyncTask)
            .filter_by(id=task.id)
            .values(
                due_at=now() + wait,
                state=state,
                failures=failures,
                restarts=restarts,
                problem=problem if reported else None,
            )
        )
        if general:
            _back_off_channel(turn)
        if isinstance(error, SetupError):
            turn.update_channel(setup_problem=problem)


def _back_off_channel(turn: Turn) -> None:
    failures = turn.channel.failures + 1
    excess = failures - FAILURES_BEFORE_CHANNEL_BACKOFF
    until = now() + _backoff(excess, LONGEST_CHANNEL_BACKOFF) if excess > 0 else None
    turn.update_channel(failures=failures, backoff_until=until)
