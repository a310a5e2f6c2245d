"""Slowly reads every video again, to find edits and other changes that leave its count the same."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import pace
from replyguard_server.scanning.handlers.counting import young_videos
from replyguard_server.scanning.tasks import YOUNG, queue
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube.client import PAGE_SIZE

PAGE_INTERVAL = timedelta(minutes=15)
SHORTEST_REST = timedelta(hours=1)
# Reading by the page refreshes text at half the cost of reading by id, which starts a few days later.
LONGEST_ROUND = timedelta(days=21)


def sweep(turn: Turn, task: SyncTask) -> datetime | None:
    turn.lock()
    videos = [Video.channel_id == turn.channel_id, *([young_videos()] if task.subject == YOUNG else [])]
    busy = (
        select(SyncTask.id).where(SyncTask.video_id == Video.id, SyncTask.purpose == Purpose.VIDEO).exists()
    )
    rested = select(Video).where(*videos, Video.read_at < now() - pace.scaled(SHORTEST_REST), ~busy)
    video = db.session.scalar(
        rested.order_by(Video.read_at).limit(1).execution_options(populate_existing=True)
    )
    if video is None or video.read_at is None:
        return pace.after(PAGE_INTERVAL)
    pages = select(func.sum(func.coalesce(Video.comment_count, 0) // PAGE_SIZE + 1)).where(*videos)
    per_page = min(PAGE_INTERVAL, LONGEST_ROUND / int(db.session.scalars(pages).one() or 1))
    interval = per_page * pace.pages(video.comment_count)
    # A video that searches for replies keep reading to its end needs no sweep.
    if video.read_at + interval > now():
        return video.read_at + interval
    queue(
        turn.channel_id,
        Purpose.VIDEO,
        video.youtube_id,
        urgency=Urgency.BACKGROUND,
        video_id=video.id,
        whole=True,
    )
    return now() + interval
