"""Fetches stored text again before YouTube's 30 days for it are over."""

from datetime import timedelta

from sqlalchemy import select, tuple_

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.retention.expiry import refreshed_before
from replyguard_server.scanning.handlers.checking import queue_checks
from replyguard_server.scanning.handlers.videos import describe
from replyguard_server.scanning.state import RefreshState
from replyguard_server.scanning.tasks import queue, reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.client import MAX_IDS

REFRESH_AGE = timedelta(days=25)
INTERVAL = timedelta(hours=6)
BATCH = 10 * MAX_IDS


def refresh(turn: Turn, task: SyncTask) -> None:
    """Queue checks for the oldest text, a batch at a time. When none is left, refresh the titles."""
    state = RefreshState.model_validate(task.state)
    stale = select(StoredComment.refreshed_at, StoredComment.id).filter_by(channel_id=turn.channel.id)
    stale = stale.where(refreshed_before(now() - REFRESH_AGE))
    published = stale.filter_by(visibility=Visibility.PUBLISHED)
    place = (StoredComment.refreshed_at, StoredComment.id)
    # Starting after the last batch skips any comment whose check keeps failing.
    if state.after:
        published = published.where(tuple_(*place) > state.after)
    with turn.writing():
        if rows := db.session.execute(published.order_by(*place).limit(BATCH)).all():
            # Checks outrank this task, so they run before it queues the next batch.
            queue_checks(turn, [row.id for row in rows])
            reschedule(task, RefreshState(after=(rows[-1].refreshed_at, rows[-1].id)), now())
            return
        if db.session.scalar(select(stale.filter_by(visibility=Visibility.HELD).exists())):
            queue(turn.channel.id, Purpose.HELD)
    _refresh_titles(turn, task)


def _refresh_titles(turn: Turn, task: SyncTask) -> None:
    stale = select(Video).filter_by(channel_id=turn.channel.id)
    videos = db.session.scalars(stale.where(Video.described_at < now() - REFRESH_AGE).limit(MAX_IDS)).all()
    channel, remotes = None, {}
    if videos:
        channel = turn.youtube.channel(id=turn.youtube_id)
        remotes = {remote.id: remote for remote in turn.youtube.videos([v.youtube_id for v in videos])}
    with turn.writing():
        if channel:
            turn.update_channel(title=channel.title, handle=channel.handle)
        for video in videos:
            video.title, video.described_at = None, now()
            if remote := remotes.get(video.youtube_id):
                describe(video, remote)
        reschedule(task, RefreshState(), now() if videos else now() + INTERVAL)
