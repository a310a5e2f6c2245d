"""Fetches stored text again before YouTube's 30 days for it are over."""

from datetime import datetime, timedelta

from sqlalchemy import select, tuple_

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.retention.expiry import refreshed_before
from replyguard_server.scanning.handlers.checking import queue_checks
from replyguard_server.scanning.handlers.videos import describe
from replyguard_server.scanning.tasks import queue
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.client import MAX_IDS

REFRESH_AGE = timedelta(days=25)
INTERVAL = timedelta(hours=6)
BATCH = 10 * MAX_IDS


def _refresh_titles(turn: Turn) -> bool:
    stale = (
        select(Video).filter_by(channel_id=turn.channel_id).where(Video.described_at < now() - REFRESH_AGE)
    )
    videos = db.session.scalars(stale.limit(MAX_IDS)).all()
    if not videos:
        return False
    if channel := turn.channel(id=turn.youtube_id):
        turn.change(title=channel.title, handle=channel.handle)
    remotes = {remote.id: remote for remote in turn.videos([video.youtube_id for video in videos])}
    for video in videos:
        video.title, video.described_at = None, now()
        if remote := remotes.get(video.youtube_id):
            describe(video, remote)
    return True


def refresh(turn: Turn, task: SyncTask) -> datetime | None:
    """Queue checks for the oldest text. They run before this task's next turn."""
    turn.lock()
    stale = select(StoredComment.refreshed_at, StoredComment.id).filter_by(channel_id=turn.channel_id)
    stale = stale.where(refreshed_before(now() - REFRESH_AGE))
    published = stale.filter_by(visibility=Visibility.PUBLISHED)
    # Going on from the last batch leaves behind any comment whose check keeps failing.
    if after := task.state.pop("after", None):
        place = tuple_(StoredComment.refreshed_at, StoredComment.id)
        published = published.where(place > (datetime.fromisoformat(after[0]), after[1]))
    rows = db.session.execute(
        published.order_by(StoredComment.refreshed_at, StoredComment.id).limit(BATCH)
    ).all()
    if rows:
        queue_checks(turn, [row.id for row in rows])
        task.state["after"] = [rows[-1].refreshed_at.isoformat(), rows[-1].id]
        return now()
    if db.session.scalar(select(stale.filter_by(visibility=Visibility.HELD).exists())):
        queue(turn.channel_id, Purpose.HELD)
    return now() if _refresh_titles(turn) else now() + INTERVAL
