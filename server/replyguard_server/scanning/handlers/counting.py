"""Notices late replies and deletions: a video's count on YouTube no longer matches what is stored."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import aliased

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import pace
from replyguard_server.scanning.handlers.videos import queue_first_read
from replyguard_server.scanning.state import CountsState, ScanRequest, VideoState
from replyguard_server.scanning.tasks import YOUNG, make_due, queue, reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.client import MAX_IDS
from replyguard_server.youtube.errors import NotFoundError, PassingError, RefusedError

# Each call of a round adds this to the wait. videos.batchGetStats is free, and its fallback costs a unit.
FREE_INTERVAL = timedelta(minutes=1)
PAID_INTERVAL = timedelta(minutes=10)
OLD_VIDEOS_INTERVAL = timedelta(minutes=5)

Counts = dict[str, int | None]

_HIDDEN = [visibility for visibility in Visibility if visibility is not Visibility.PUBLISHED]


def young_videos() -> ColumnElement[bool]:
    return ~Video.closed & ((Video.published_at > now() - pace.YOUNG_AGE) | (Video.hurried_until > now()))


def visible_count(video_ids: Sequence[int], written_by: datetime) -> dict[int, int]:
    """How many of the stored comments YouTube counted at that time, for each video."""
    counted = (StoredComment.visibility == Visibility.PUBLISHED) & (StoredComment.published_at <= written_by)
    published = select(StoredComment.video_id, func.count()).where(
        StoredComment.video_id.in_(video_ids), counted
    )
    top = aliased(StoredComment)
    in_thread = (StoredComment.channel_id == top.channel_id) & (StoredComment.thread_id == top.youtube_id)
    replies = select(func.count().filter(counted)).where(in_thread).scalar_subquery()
    under_hidden = select(top.video_id, replies).where(
        top.video_id.in_(video_ids), top.visibility.in_(_HIDDEN)
    )
    counts = dict.fromkeys(video_ids, 0)
    for video_id, count in db.session.execute(published.group_by(StoredComment.video_id)):
        counts[video_id or 0] += count
    for video_id, count in db.session.execute(under_hidden):
        counts[video_id or 0] -= count
    return counts


def _fetch_counts(turn: Turn, youtube_ids: list[str]) -> tuple[Counts, bool]:
    """The counts, and whether they were free."""
    with suppress(NotFoundError, PassingError, RefusedError):
        counts = turn.youtube.comment_counts(youtube_ids)
        if any(count is not None for count in counts.values()):
            return counts, True
    return {video.id: video.comment_count for video in turn.youtube.videos(youtube_ids)}, False


def _queue_changed(
    turn: Turn, videos: Sequence[Video], counts: Counts, asked_at: datetime, request: ScanRequest | None
) -> None:
    """Save the counts, and queue a reading of each video whose count differs from what is stored."""
    stored = visible_count([video.id for video in videos], asked_at)
    for video in videos:
        count, matched_at = counts.get(video.youtube_id), video.counted_at or asked_at
        if video.closed:
            changed = count is not None and (request is not None or count != video.comment_count)
        elif count is None:
            changed = request is not None or pace.is_young(video)
        else:
            changed = count != stored[video.id] + video.count_surplus
        video.comment_count, video.counted_at = count, asked_at
        if video.read_at is None:
            queue_first_read(turn, video)
        elif changed or (request and request.deep):
            due_at = matched_at + pace.search_delay(video, stored[video.id])
            queue(turn.channel.id, Purpose.VIDEO, video.youtube_id, video_id=video.id, due_at=due_at)
        else:
            continue
        if request:
            changes = VideoState(requested=True, deep=request.deep)
            make_due(turn.channel.id, Purpose.VIDEO, video.youtube_id, changes)


def read_counts(turn: Turn, task: SyncTask) -> None:
    """Count the comments of the next fifty videos."""
    state, young = CountsState.model_validate(task.state), task.subject == YOUNG
    query = select(Video).filter_by(channel_id=turn.channel.id).where(Video.id > state.after)
    query = (query.where(young_videos()) if young else query).order_by(Video.id).limit(MAX_IDS)
    videos = db.session.scalars(query.execution_options(populate_existing=True)).all()
    counts: Counts = {}
    asked_at = now()
    if videos:
        counts, free = _fetch_counts(turn, [video.youtube_id for video in videos])
        state.seconds += (FREE_INTERVAL if free else PAID_INTERVAL).total_seconds()
    with turn.writing():
        _queue_changed(turn, videos, counts, asked_at, state.request)
        if len(videos) == MAX_IDS:
            state.after = videos[-1].id
            reschedule(task, state, now())
        else:
            reschedule(task, CountsState(), _next_round(turn, young, timedelta(seconds=state.seconds)))


def _next_round(turn: Turn, young: bool, interval: timedelta) -> datetime:
    if not young:
        return pace.after(OLD_VIDEOS_INTERVAL + 2 * interval)
    # Straight after a poll the new threads are stored, so a difference means a change that polls cannot see.
    next_poll = db.session.scalar(
        select(SyncTask.due_at).filter_by(channel_id=turn.channel.id, purpose=Purpose.POLL)
    )
    if next_poll and next_poll > now() and interval <= FREE_INTERVAL:
        return next_poll
    return pace.after(max(interval, FREE_INTERVAL))
