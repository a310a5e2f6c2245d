"""Reads the comments that are held for review, which only the owner's credentials can see."""

from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import ColumnElement, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.retention import expiry
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.handlers.checking import queue_checks
from replyguard_server.scanning.handlers.threads import store_threads
from replyguard_server.scanning.handlers.videos import look_up_videos, store_videos
from replyguard_server.scanning.state import (
    HeldState,
)
from replyguard_server.scanning.tasks import reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.sync_tasks import SyncTask, Urgency

INTERVAL = timedelta(minutes=15)
UNCONNECTED_INTERVAL = timedelta(minutes=1)
# A listing of many pages is read to its end less often.
WHOLE_INTERVAL_PER_PAGE = timedelta(hours=1)
# A listed thread comes with at most this many of its replies.
EMBEDDED_REPLIES = 5


def _held(turn: Turn) -> ColumnElement[bool]:
    return (
        (StoredComment.channel_id == turn.channel.id)
        & (StoredComment.visibility == Visibility.HELD)
        & StoredComment.text.is_not(None)
    )


def read_held(turn: Turn, task: SyncTask) -> None:
    state, connected = HeldState.model_validate(task.state), turn.youtube.credentials is not None
    if not connected or task.failures >= expiry.FAILURES_BEFORE_GIVING_UP:
        with turn.writing():
            expiry.remove_overdue(_held(turn))
            if not connected:
                reschedule(task, state, pace.after(UNCONNECTED_INTERVAL))
                return

    if state.whole_at is None:
        turn.urgency = Urgency.BACKGROUND
    if state.cursor is None:
        state.pages, state.crowded = 0, []
    expected = db.session.scalar(select(select(StoredComment.id).where(_held(turn)).exists()))
    page = paging.next_page(state, partial(turn.youtube.held_threads, turn.youtube_id), bool(expected))
    found = look_up_videos(turn, [thread.video_id for thread in page.items])
    state.pages += 1
    state.crowded += [thread.id for thread in page.items if len(thread.replies) >= EMBEDDED_REPLIES]
    with turn.writing():
        known = store_threads(turn, page.items, store_videos(turn, found))
        if not page.last:
            whole = state.whole_at is None or state.whole_at <= now()
            if whole or (page.items and page.items[-1].id not in known):
                reschedule(task, state, now())
                return
            state.cursor = None
        elif not page.doubtful:
            _check_missing(turn, state, page.started_at)
            state.whole_at = pace.after(min(WHOLE_INTERVAL_PER_PAGE * state.pages, timedelta(days=1)))
        reschedule(task, state, pace.after(INTERVAL))


def _check_missing(turn: Turn, state: HeldState, listed_at: datetime) -> None:
    """After a complete listing, deal with the held comments that it lacked."""
    crowded = StoredComment.thread_id.in_(state.crowded)
    unseen = select(StoredComment.id).where(_held(turn), StoredComment.refreshed_at < listed_at, ~crowded)
    # A hold takes a moment to show, so a comment must be missing from two listings in a row.
    before, state.missing = set(state.missing), list(db.session.scalars(unseen))
    queue_checks(turn, sorted(before.intersection(state.missing)), held=True)
    expiry.remove_overdue(_held(turn) & crowded)
