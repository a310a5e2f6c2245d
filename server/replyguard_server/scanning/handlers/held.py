"""Reads the comments that are held for review, which only the owner's credentials can see."""

from datetime import datetime, timedelta

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.retention import expiry
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.handlers.checking import queue_checks
from replyguard_server.scanning.handlers.threads import store_threads
from replyguard_server.scanning.handlers.videos import learn_videos
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.sync_tasks import SyncTask, Urgency

INTERVAL = timedelta(minutes=15)
UNCONNECTED_INTERVAL = timedelta(minutes=1)
# A listing of many pages is read to its end less often.
WHOLE_INTERVAL_PER_PAGE = timedelta(hours=1)
EMBEDDED_REPLIES = 5


def read_held(turn: Turn, task: SyncTask) -> datetime | None:
    state = task.state
    held = (StoredComment.channel_id == turn.channel_id) & (StoredComment.visibility == Visibility.HELD)
    held &= StoredComment.text.is_not(None)
    if turn.credentials is None or task.failures >= expiry.FAILURES_BEFORE_GIVING_UP:
        turn.lock()
        expiry.remove_overdue(held)
    if turn.credentials is None:
        return pace.after(UNCONNECTED_INTERVAL)

    if "whole_at" not in state:
        turn.urgency = Urgency.BACKGROUND
    if not paging.is_under_way(task):
        state |= {"pages": 0, "crowded": []}
    expected = db.session.scalar(select(select(StoredComment.id).where(held).exists()))
    page = paging.next_page(task, lambda token: turn.held_threads(turn.youtube_id, token), bool(expected))
    known = store_threads(turn, page.items, learn_videos(turn, [thread.video_id for thread in page.items]))
    state["pages"] += 1
    # A thread shows five replies at most, so a held reply of these may be there unseen.
    state["crowded"] += [thread.id for thread in page.items if len(thread.replies) >= EMBEDDED_REPLIES]
    if not page.last:
        whole = "whole_at" not in state or datetime.fromisoformat(state["whole_at"]) <= now()
        if whole or (page.items and page.items[-1].id not in known):
            return now()
        paging.start_over(task)
    elif not page.doubtful:
        unseen = select(StoredComment.id).where(
            held,
            StoredComment.refreshed_at < page.started_at,
            StoredComment.thread_id.not_in(state["crowded"]),
        )
        # A hold takes a moment to show, so only what two listings in a row lack counts as missing.
        before, state["missing"] = set(state.get("missing", ())), list(db.session.scalars(unseen))
        queue_checks(turn, sorted(before.intersection(state["missing"])), held=True)
        expiry.remove_overdue(held & StoredComment.thread_id.in_(state["crowded"]))
        rest = min(WHOLE_INTERVAL_PER_PAGE * state["pages"], timedelta(days=1))
        state["whole_at"] = pace.after(rest).isoformat()
    return pace.after(INTERVAL)
