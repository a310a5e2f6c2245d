"""Finds a channel's videos."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.handlers.threads import VideoIds
from replyguard_server.scanning.state import (
    UploadsState,
    VideoState,
)
from replyguard_server.scanning.tasks import queue, reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube.client import MAX_IDS
from replyguard_server.youtube.resources import RemoteVideo

# The first comment on a new video makes it known sooner.
UPLOADS_INTERVAL = timedelta(hours=1)
WHOLE_LISTING_INTERVAL = timedelta(days=7)


def describe(video: Video, remote: RemoteVideo) -> None:
    video.title, video.published_at, video.described_at = remote.title, remote.published_at, now()


def queue_first_read(turn: Turn, video: Video) -> None:
    live = video.published_at is not None and turn.is_live(video.published_at.replace(microsecond=0))
    urgency = Urgency.CHANGES if live and turn.channel.polled_at else Urgency.BACKGROUND
    queue(
        turn.channel.id,
        Purpose.VIDEO,
        video.youtube_id,
        urgency=urgency,
        video_id=video.id,
        state=VideoState(whole=True),
    )


def _known(turn: Turn, youtube_ids: Sequence[str]) -> dict[str | None, int]:
    known = select(Video.youtube_id, Video.id).filter_by(channel_id=turn.channel.id)
    return dict(db.session.execute(known.where(Video.youtube_id.in_(youtube_ids))).all())


class FoundVideos(NamedTuple):
    ids: list[str]
    # YouTube's details of those that were not stored yet.
    details: dict[str, RemoteVideo]
    asked_at: datetime


def look_up_videos(turn: Turn, youtube_ids: Iterable[str | None]) -> FoundVideos:
    """Ask YouTube about the videos that are new to us."""
    found = FoundVideos(list(dict.fromkeys(filter(None, youtube_ids))), {}, now())
    known = _known(turn, found.ids)
    new = [id for id in found.ids if id not in known]
    for start in range(0, len(new), MAX_IDS):
        found.details.update({video.id: video for video in turn.youtube.videos(new[start : start + MAX_IDS])})
    return found


def store_videos(turn: Turn, found: FoundVideos) -> VideoIds:
    """Add the new videos and queue their first reading. Return our id for every video, new or not."""
    # Looked up again, since `replyguard scan` may have added one while YouTube answered.
    known = _known(turn, found.ids)
    videos = [Video(channel_id=turn.channel.id, youtube_id=id) for id in found.ids if id not in known]
    for video in videos:
        if remote := found.details.get(video.youtube_id):
            describe(video, remote)
            video.comment_count, video.counted_at = remote.comment_count, found.asked_at
            until = min(remote.published_at, now()) + pace.HURRY_AFTER_UPLOAD
            if until > (turn.channel.hurried_until or now()):
                turn.update_channel(hurried_until=until)
    db.session.add_all(videos)
    db.session.flush()
    for video in videos:
        known[video.youtube_id] = video.id
        queue_first_read(turn, video)
    return known


def read_uploads(turn: Turn, task: SyncTask) -> None:
    state, channel = UploadsState.model_validate(task.state), turn.channel
    whole = state.listed_at is None or now() - state.listed_at > WHOLE_LISTING_INTERVAL
    page = paging.next_page(state, partial(turn.youtube.uploads, turn.youtube_id))
    all_known = len(_known(turn, page.items)) == len(set(page.items))
    found, was_hurried = look_up_videos(turn, page.items), pace.is_hurried(channel)
    with turn.writing():
        store_videos(turn, found)
        if pace.is_hurried(channel) and not was_hurried and channel.watched:
            queue(channel.id, Purpose.POLL, urgency=Urgency.NEWEST)
        if not page.last and (whole or not all_known):
            reschedule(task, state, now())
            return
        if state.listed_at is None and not page.items and channel.newest_at:
            # The channel has comments but lists no video, so they can be found only through its threads.
            queue(channel.id, Purpose.CATCH_UP, urgency=Urgency.BACKGROUND)
        listed_at = now() if whole else state.listed_at
        reschedule(task, UploadsState(listed_at=listed_at), pace.after(UPLOADS_INTERVAL))
