"""Slowly reads every video again, to find edits and other changes that leave its count the same."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import pace
from replyguard_server.scanning.handlers.counting import young_videos
from replyguard_server.scanning.state import TaskState, VideoState
from replyguard_server.scanning.tasks import YOUNG, queue, reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube.client import PAGE_SIZE

PAGE_INTERVAL = timedelta(minutes=15)
SHORTEST_INTERVAL = timedelta(hours=1)
# Ends before the refresh by id would begin, since reading by the page costs half as much.
LONGEST_ROUND = timedelta(days=21)


def sweep(turn: Turn, task: SyncTask) -> None:
    with turn.writing():
        reschedule(task, TaskState(), _queue_stalest_video(turn, young=task.subject == YOUNG))


def _queue_stalest_video(turn: Turn, young: bool) -> datetime:
    """Queue the video that was read longest ago, if it is due. Return when to look again."""
    videos = [Video.channel_id == turn.channel.id, *([young_videos()] if young else [])]
    busy = (
        select(SyncTask.id).where(SyncTask.video_id == Video.id, SyncTask.purpose == Purpose.VIDEO).exists()
    )
    stale = select(Video).where(*videos, Video.read_at < now() - pace.scaled(SHORTEST_INTERVAL), ~busy)
    video = db.session.scalar(
        stale.order_by(Video.read_at).limit(1).execution_options(populate_existing=True)
    )
    if video is None or video.read_at is None:
        return pace.after(PAGE_INTERVAL)
    pages = select(func.sum(func.coalesce(Video.comment_count, 0) // PAGE_SIZE + 1)).where(*videos)
    per_page = min(PAGE_INTERVAL, LONGEST_ROUND / int(db.session.scalars(pages).one() or 1))
    interval = per_page * pace.pages(video.comment_count)
    # It was read to its end recently for another reason, such as a search for new replies.
    if video.read_at + interval > now():
        return video.read_at + interval
    queue(
        turn.channel.id,
        Purpose.VIDEO,
        video.youtube_id,
        urgency=Urgency.BACKGROUND,
        video_id=video.id,
        state=VideoState(whole=True),
    )
    return now() + interval
