"""Reads the comments that are held for review, which only the owner's credentials can see."""

from datetime import datetime, timedelta

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import expiry, pace, paging
from replyguard_server.scanning.checking import queue_checks
from replyguard_server.scanning.step import Step
from replyguard_server.scanning.threads import store_threads
from replyguard_server.scanning.videos import learn_videos
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.errands import Errand, Urgency

INTERVAL = timedelta(minutes=15)
UNCONNECTED_INTERVAL = timedelta(minutes=1)
# A listing of many pages is read to its end less often.
WHOLE_INTERVAL_PER_PAGE = timedelta(hours=1)
EMBEDDED_REPLIES = 5


def read_held(step: Step, errand: Errand) -> datetime | None:
    state = errand.state
    held = (StoredComment.channel_id == step.channel_id) & (StoredComment.visibility == Visibility.HELD)
    held &= StoredComment.text.is_not(None)
    if step.credentials is None or errand.failures >= expiry.FAILURES_BEFORE_GIVING_UP:
        step.lock()
        expiry.remove_overdue(held)
    if step.credentials is None:
        return pace.after(UNCONNECTED_INTERVAL)

    if "whole_at" not in state:
        step.urgency = Urgency.BACKGROUND
    if not paging.is_under_way(errand):
        state |= {"pages": 0, "crowded": []}
    expected = db.session.scalar(select(select(StoredComment.id).where(held).exists()))
    leaf = paging.turn(errand, lambda token: step.held_threads(step.youtube_id, token), bool(expected))
    known = store_threads(step, leaf.items, learn_videos(step, [thread.video_id for thread in leaf.items]))
    state["pages"] += 1
    # A thread shows five replies at most, so a held reply of these may be there unseen.
    state["crowded"] += [thread.id for thread in leaf.items if len(thread.replies) >= EMBEDDED_REPLIES]
    if not leaf.last:
        whole = "whole_at" not in state or datetime.fromisoformat(state["whole_at"]) <= now()
        if whole or (leaf.items and leaf.items[-1].id not in known):
            return now()
        paging.start_over(errand)
    elif not leaf.doubtful:
        unseen = select(StoredComment.id).where(
            held,
            StoredComment.refreshed_at < leaf.started_at,
            StoredComment.thread_id.not_in(state["crowded"]),
        )
        # A hold takes a moment to show, so only what two listings in a row lack counts as missing.
        before, state["missing"] = set(state.get("missing", ())), list(db.session.scalars(unseen))
        queue_checks(step, sorted(before.intersection(state["missing"])), held=True)
        expiry.remove_overdue(held & StoredComment.thread_id.in_(state["crowded"]))
        rest = min(WHOLE_INTERVAL_PER_PAGE * state["pages"], timedelta(days=1))
        state["whole_at"] = pace.after(rest).isoformat()
    return pace.after(INTERVAL)
