"""Finds a channel's videos."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.errands import queue
from replyguard_server.scanning.step import Step
from replyguard_server.scanning.threads import VideoIds
from replyguard_server.tables.channels import Video
from replyguard_server.tables.errands import Errand, Purpose, Urgency
from replyguard_server.youtube.client import MAX_IDS
from replyguard_server.youtube.resources import RemoteVideo

# The first comment on a new video makes it known sooner.
UPLOADS_INTERVAL = timedelta(hours=1)
WHOLE_LISTING_INTERVAL = timedelta(days=7)


def describe(video: Video, remote: RemoteVideo) -> None:
    video.title, video.published_at, video.described_at = remote.title, remote.published_at, now()


def queue_first_read(step: Step, video: Video) -> None:
    live = video.published_at is not None and step.is_news(video.published_at.replace(microsecond=0))
    urgency = Urgency.CHANGES if live and step.stored.polled_at else Urgency.BACKGROUND
    queue(step.channel_id, Purpose.VIDEO, video.youtube_id, urgency=urgency, video_id=video.id, whole=True)


def _known(step: Step, youtube_ids: Sequence[str]) -> dict[str | None, int]:
    known = select(Video.youtube_id, Video.id).filter_by(channel_id=step.channel_id)
    return dict(db.session.execute(known.where(Video.youtube_id.in_(youtube_ids))).all())


def _add(step: Step, youtube_ids: list[str]) -> None:
    asked_at = now()
    remotes = {remote.id: remote for remote in step.videos(youtube_ids)}
    # `replyguard scan` may have added one while YouTube answered.
    known = _known(step, youtube_ids)
    videos = [Video(channel_id=step.channel_id, youtube_id=id) for id in youtube_ids if id not in known]
    for video in videos:
        if remote := remotes.get(video.youtube_id):
            describe(video, remote)
            video.comment_count, video.counted_at = remote.comment_count, asked_at
            until = min(remote.published_at, now()) + pace.HURRY_AFTER_UPLOAD
            if until > (step.stored.hurried_until or now()):
                step.change(hurried_until=until)
    db.session.add_all(videos)
    db.session.flush()
    for video in videos:
        queue_first_read(step, video)


def learn_videos(step: Step, youtube_ids: Iterable[str | None]) -> VideoIds:
    """Give our id for each video, first adding those that are new."""
    wanted = list(dict.fromkeys(filter(None, youtube_ids)))
    known = _known(step, wanted)
    new = [id for id in wanted if id not in known]
    for start in range(0, len(new), MAX_IDS):
        _add(step, new[start : start + MAX_IDS])
    return _known(step, wanted) if new else known


def read_uploads(step: Step, errand: Errand) -> datetime | None:
    listed_at = errand.state.get("listed_at")
    whole = listed_at is None or now() - datetime.fromisoformat(listed_at) > WHOLE_LISTING_INTERVAL
    leaf = paging.turn(errand, lambda token: step.uploads(step.youtube_id, token))
    all_known = len(_known(step, leaf.items)) == len(set(leaf.items))
    hurried = pace.is_hurried(step.stored)
    learn_videos(step, leaf.items)
    if pace.is_hurried(step.stored) and not hurried and step.stored.watched:
        queue(step.channel_id, Purpose.POLL, urgency=Urgency.NEWEST)
    if not leaf.last and (whole or not all_known):
        return now()
    paging.start_over(errand)
    if listed_at is None and not leaf.items and step.stored.newest_at:
        # There are comments and the playlist shows no video: only the channel's own listing leads to them.
        queue(step.channel_id, Purpose.CATCH_UP, urgency=Urgency.BACKGROUND, until=None)
    if whole:
        errand.state["listed_at"] = now().isoformat()
    return pace.after(UPLOADS_INTERVAL)
