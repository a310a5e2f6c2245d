"""Reads one video's threads, newest first: to the end, or until the stored comments match its count."""

from datetime import datetime
from functools import partial

from sqlalchemy import func, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import paging
from replyguard_server.scanning.handlers.checking import check_unlisted
from replyguard_server.scanning.handlers.counting import visible_count
from replyguard_server.scanning.handlers.threads import sync_threads
from replyguard_server.scanning.state import (
    LONG_AGO,
    VideoState,
)
from replyguard_server.scanning.tasks import finish, reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comment_indexes import ALL_BY_VIDEO
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.sync_tasks import SyncTask
from replyguard_server.youtube.errors import NotFoundError, RefusedError


def read_video(turn: Turn, task: SyncTask) -> None:
    video = db.session.get_one(Video, task.video_id, populate_existing=True)
    state = VideoState.model_validate(task.state)
    if not (state.cursor or state.ended):
        state.count, state.counted_at = video.comment_count, video.counted_at or LONG_AGO
    no_usable_count = state.count is None or video.read_at is None or video.closed
    whole = state.whole or state.deep or no_usable_count
    if state.ended or not (whole or state.more):
        # The replies and checks that the last page queued outrank this task, so they have been tried.
        if retry_at := _retry_awaited(task):
            with turn.writing():
                reschedule(task, state, retry_at)
            return
        surplus = _surplus(video, state)
        if state.ended or surplus == video.count_surplus:
            _end_reading(turn, task, state, video, surplus)
            return
    _read_pages(turn, task, state, video, whole)


def _surplus(video: Video, state: VideoState) -> int:
    """By how much YouTube's count, as it was when this reading began, exceeds what is stored."""
    return 0 if state.count is None else state.count - visible_count([video.id], state.counted_at)[video.id]


def _retry_awaited(task: SyncTask) -> datetime | None:
    """When the next retry of this video's replies or checks is due. Until then its count cannot match."""
    retries = select(func.min(SyncTask.due_at)).filter_by(video_id=task.video_id, problem=None)
    return db.session.scalar(retries.where(SyncTask.id != task.id, SyncTask.due_at > now()))


def _read_pages(turn: Turn, task: SyncTask, state: VideoState, video: Video, whole: bool) -> None:
    read = paging.next_pages if whole else paging.next_page
    try:
        page = read(state, partial(turn.youtube.video_threads, video.youtube_id), state.count != 0)
    except (NotFoundError, RefusedError):
        with turn.writing():
            video.closed = state.ended = state.doubtful = True
            reschedule(task, state, now())
        return
    active_since = LONG_AGO if state.deep else video.read_at if state.whole else None
    with turn.writing():
        video.closed = False
        new = sync_threads(
            turn, page.items, {thread.video_id: video.id for thread in page.items}, active_since
        )
        # YouTube's count lags, so a page of mostly new threads calls for the next page whatever it says.
        state.more = new > len(page.items) / 2
        if page.last:
            is_top = StoredComment.youtube_id == StoredComment.thread_id
            unseen = StoredComment.refreshed_at < page.started_at
            check_unlisted(turn, video.id, ALL_BY_VIDEO, StoredComment.video_id == video.id, is_top, unseen)
            state.ended, state.doubtful = True, page.doubtful
        reschedule(task, state, now())


def _end_reading(turn: Turn, task: SyncTask, state: VideoState, video: Video, surplus: int) -> None:
    with turn.writing():
        if state.ended:
            video.read_at = now()
            # If the listing may have been cut short, the counts go on differing and the video is read again.
            if not state.doubtful:
                video.count_surplus = surplus
        # The requested scan took over an older reading, and must still look for what was written since.
        if state.requested and state.counted_at != (video.counted_at or LONG_AGO):
            reschedule(task, VideoState(), now())
        else:
            finish(task)
