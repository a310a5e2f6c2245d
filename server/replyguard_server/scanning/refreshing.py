"""Fetches stored text again before YouTube's 30 days for it are over."""

from datetime import datetime, timedelta

from sqlalchemy import select, tuple_

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning.checking import queue_checks
from replyguard_server.scanning.errands import queue
from replyguard_server.scanning.expiry import refreshed_before
from replyguard_server.scanning.step import Step
from replyguard_server.scanning.videos import describe
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.errands import Errand, Purpose
from replyguard_server.youtube.client import MAX_IDS

REFRESH_AGE = timedelta(days=25)
INTERVAL = timedelta(hours=6)
BATCH = 10 * MAX_IDS


def _refresh_titles(step: Step) -> bool:
    stale = (
        select(Video).filter_by(channel_id=step.channel_id).where(Video.described_at < now() - REFRESH_AGE)
    )
    videos = db.session.scalars(stale.limit(MAX_IDS)).all()
    if not videos:
        return False
    if channel := step.channel(id=step.youtube_id):
        step.change(title=channel.title, handle=channel.handle)
    remotes = {remote.id: remote for remote in step.videos([video.youtube_id for video in videos])}
    for video in videos:
        video.title, video.described_at = None, now()
        if remote := remotes.get(video.youtube_id):
            describe(video, remote)
    return True


def refresh(step: Step, errand: Errand) -> datetime | None:
    """Queue checks for the oldest text. They run before this errand's next turn."""
    step.lock()
    stale = select(StoredComment.refreshed_at, StoredComment.id).filter_by(channel_id=step.channel_id)
    stale = stale.where(refreshed_before(now() - REFRESH_AGE))
    published = stale.filter_by(visibility=Visibility.PUBLISHED)
    # Going on from the last batch leaves behind any comment whose check keeps failing.
    if after := errand.state.pop("after", None):
        place = tuple_(StoredComment.refreshed_at, StoredComment.id)
        published = published.where(place > (datetime.fromisoformat(after[0]), after[1]))
    rows = db.session.execute(
        published.order_by(StoredComment.refreshed_at, StoredComment.id).limit(BATCH)
    ).all()
    if rows:
        queue_checks(step, [row.id for row in rows])
        errand.state["after"] = [rows[-1].refreshed_at.isoformat(), rows[-1].id]
        return now()
    if db.session.scalar(select(stale.filter_by(visibility=Visibility.HELD).exists())):
        queue(step.channel_id, Purpose.HELD)
    return now() if _refresh_titles(step) else now() + INTERVAL
