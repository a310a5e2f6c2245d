"""Stores pages of threads, and reads the replies that do not come with their thread."""

from collections.abc import Collection, Mapping
from datetime import datetime
from functools import partial

from sqlalchemy import ColumnElement, func, select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.scanning import paging
from replyguard_server.scanning.handlers.checking import check_unlisted
from replyguard_server.scanning.state import (
    RepliesState,
)
from replyguard_server.scanning.storing import Known, store
from replyguard_server.scanning.tasks import finish, queue, reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import BY_YOUTUBE_ID, StoredComment, Visibility
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.errors import NotFoundError, RefusedError
from replyguard_server.youtube.resources import RemoteThread

VideoIds = Mapping[str | None, int]


def store_threads(turn: Turn, threads: list[RemoteThread], videos: VideoIds) -> Known:
    return store(
        turn,
        [
            (comment, videos.get(thread.video_id))
            for thread in threads
            for comment in (thread.top, *thread.replies)
        ],
    )


def _replies_of(turn: Turn, thread_ids: Collection[str]) -> ColumnElement[bool]:
    return (
        (StoredComment.channel_id == turn.channel.id)
        & StoredComment.thread_id.in_(thread_ids)
        & (StoredComment.youtube_id != StoredComment.thread_id)
    )


def _tally(which: ColumnElement[bool]) -> dict[str, tuple[int, datetime]]:
    """For each thread, how many published replies are stored, and when the last was written."""
    tally = using(
        ALL_BY_THREAD, select(StoredComment.thread_id, func.count(), func.max(StoredComment.published_at))
    )
    rows = db.session.execute(
        tally.filter_by(visibility=Visibility.PUBLISHED).where(which).group_by(StoredComment.thread_id)
    )
    return {thread_id: (count, latest) for thread_id, count, latest in rows}


def sync_threads(
    turn: Turn, threads: list[RemoteThread], videos: VideoIds, active_since: datetime | None = None
) -> int:
    """Store published threads, and queue those whose replies differ from ours. Returns how many were new.

    Threads with a reply later than `active_since` are read again whatever their count says, since an
    edit changes no count, and a deletion can cancel out a new reply.
    """
    known = store_threads(turn, threads, videos)
    tally = _tally(_replies_of(turn, known.keys() & {thread.id for thread in threads})) if known else {}
    for thread in threads:
        top = known.get(thread.id)
        stored, latest = tally.get(thread.id, (len(thread.replies), None))
        whole = bool(active_since and latest and latest >= active_since and stored > len(thread.replies))
        if whole or stored + ((top and top.reply_surplus) or 0) != thread.reply_count:
            queue(
                turn.channel.id,
                Purpose.REPLIES,
                thread.id,
                urgency=turn.urgency,
                video_id=videos.get(thread.video_id),
                state=RepliesState(total=thread.reply_count, whole=whole or top is None),
            )
    return sum(thread.id not in known for thread in threads)


def read_replies(turn: Turn, task: SyncTask) -> None:
    thread_id, state = task.subject, RepliesState.model_validate(task.state)
    replies = _replies_of(turn, [thread_id])
    top = (StoredComment.channel_id == turn.channel.id) & (StoredComment.youtube_id == thread_id)
    try:
        page = paging.next_page(state, partial(turn.youtube.replies, thread_id), expected=state.total > 0)
    except (NotFoundError, RefusedError):
        with turn.writing():
            check_unlisted(turn, task.video_id, BY_YOUTUBE_ID, top)
            finish(task)
        return
    with turn.writing():
        known = store(turn, [(reply, task.video_id) for reply in page.items])
        stored, _ = _tally(replies).get(thread_id, (0, None))
        if not page.last and (state.whole or stored != state.total or not known):
            reschedule(task, state, now())
            return
        if page.last and stored > len(page.items):
            unseen = replies & (StoredComment.refreshed_at < page.started_at)
            check_unlisted(turn, task.video_id, ALL_BY_THREAD, unseen)
            stored -= _tally(unseen).get(thread_id, (0, None))[0]
        if not page.doubtful:
            surplus = update(StoredComment).where(top).values(reply_surplus=state.total - stored)
            db.session.connection().execute(surplus)
        finish(task)
