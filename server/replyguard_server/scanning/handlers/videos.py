"""Finds a channel's videos."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.handlers.threads import VideoIds
from replyguard_server.scanning.tasks import queue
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
    urgency = Urgency.CHANGES if live and turn.stored.polled_at else Urgency.BACKGROUND
    queue(turn.channel_id, Purpose.VIDEO, video.youtube_id, urgency=urgency, video_id=video.id, whole=True)


def _known(turn: Turn, youtube_ids: Sequence[str]) -> dict[str | None, int]:
    known = select(Video.youtube_id, Video.id).filter_by(channel_id=turn.channel_id)
    return dict(db.session.execute(known.where(Video.youtube_id.in_(youtube_ids))).all())


def _add(turn: Turn, youtube_ids: list[str]) -> None:
    asked_at = now()
    remotes = {remote.id: remote for remote in turn.videos(youtube_ids)}
    # `replyguard scan` may have added one while YouTube answered.
    known = _known(turn, youtube_ids)
    videos = [Video(channel_id=turn.channel_id, youtube_id=id) for id in youtube_ids if id not in known]
    for video in videos:
        if remote := remotes.get(video.youtube_id):
            describe(video, remote)
            video.comment_count, video.counted_at = remote.comment_count, asked_at
            until = min(remote.published_at, now()) + pace.HURRY_AFTER_UPLOAD
            if until > (turn.stored.hurried_until or now()):
                turn.change(hurried_until=until)
    db.session.add_all(videos)
    db.session.flush()
    for video in videos:
        queue_first_read(turn, video)


def learn_videos(turn: Turn, youtube_ids: Iterable[str | None]) -> VideoIds:
    """Give our id for each video, first adding those that are new."""
    wanted = list(dict.fromkeys(filter(None, youtube_ids)))
    known = _known(turn, wanted)
    new = [id for id in wanted if id not in known]
    for start in range(0, len(new), MAX_IDS):
        _add(turn, new[start : start + MAX_IDS])
    return _known(turn, wanted) if new else known


def read_uploads(turn: Turn, task: SyncTask) -> datetime | None:
    listed_at = task.state.get("listed_at")
    whole = listed_at is None or now() - datetime.fromisoformat(listed_at) > WHOLE_LISTING_INTERVAL
    page = paging.next_page(task, lambda token: turn.uploads(turn.youtube_id, token))
    all_known = len(_known(turn, page.items)) == len(set(page.items))
    hurried = pace.is_hurried(turn.stored)
    learn_videos(turn, page.items)
    if pace.is_hurried(turn.stored) and not hurried and turn.stored.watched:
        queue(turn.channel_id, Purpose.POLL, urgency=Urgency.NEWEST)
    if not page.last and (whole or not all_known):
        return now()
    paging.start_over(task)
    if listed_at is None and not page.items and turn.stored.newest_at:
        # There are comments and the playlist shows no video: only the channel's own listing leads to them.
        queue(turn.channel_id, Purpose.CATCH_UP, urgency=Urgency.BACKGROUND, until=None)
    if whole:
        task.state["listed_at"] = now().isoformat()
    return pace.after(UPLOADS_INTERVAL)
