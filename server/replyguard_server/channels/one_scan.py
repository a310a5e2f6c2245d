"""Scans a channel or video here and now, with the tasks and the scoring that the worker uses."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import timedelta
from threading import Event

from flask import current_app
from sqlalchemy import ColumnElement, func, select

from replyguard_server.channels.removal import remove_due
from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.retention.expiry import expire_due
from replyguard_server.retention.purging import purge_due
from replyguard_server.scanning.handlers.videos import describe
from replyguard_server.scanning.runner import take_turn
from replyguard_server.scanning.state import VideoState
from replyguard_server.scanning.status import name_of
from replyguard_server.scanning.tasks import make_due, queue
from replyguard_server.scanning.watching import clear_failures, scan_now, store_channel
from replyguard_server.scoring.scorer import score_channel
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube import quota
from replyguard_server.youtube.errors import YouTubeError
from replyguard_server.youtube.targets import resolve

# A person is waiting, so this is both the lease timeout and the longest wait for a retry.
LONGEST_WAIT = timedelta(seconds=5)


@dataclass
class Scan:
    channel: Channel
    video: Video | None

    @property
    def tasks(self) -> ColumnElement[bool]:
        return SyncTask.video_id == self.video.id if self.video else SyncTask.channel_id == self.channel.id


def prepare(target: str, deep: bool = False) -> Scan:
    quota.resume()
    asked_at = now()
    remote_channel, remote_video = resolve(target)
    with transaction():
        channel = store_channel(remote_channel)
        if remote_video is None:
            scan_now(channel, deep)
            return Scan(channel, None)
        identity = {"channel_id": channel.id, "youtube_id": remote_video.id}
        db.session.execute(upsert(Video).values(identity).on_conflict_do_nothing())
        video = db.session.scalars(select(Video).filter_by(**identity)).one()
        describe(video, remote_video)
        video.comment_count, video.counted_at = remote_video.comment_count, asked_at
        clear_failures(channel)
        queue(channel.id, Purpose.VIDEO, video.youtube_id, video_id=video.id)
        make_due(
            channel.id, Purpose.VIDEO, video.youtube_id, VideoState(requested=True, more=True, deep=deep)
        )
    return Scan(channel, video)


def _read(channel_id: int, tasks: ColumnElement[bool], stop: Event) -> None:
    failing = SyncTask.failures + SyncTask.restarts > 0
    while not stop.is_set():
        due_at = db.session.scalar(
            select(func.min(SyncTask.due_at)).where(tasks, failing | (SyncTask.due_at <= now()))
        )
        backoff_until = db.session.scalar(select(Channel.backoff_until).filter_by(id=channel_id))
        if due_at is None or (pause := max(due_at, backoff_until or due_at) - now()) > LONGEST_WAIT:
            break
        if not stop.wait(pause.total_seconds()) and not take_turn(channel_id, tasks, LONGEST_WAIT):
            time.sleep(0.2)
    left = db.session.scalars(
        select(SyncTask).where(tasks, failing).order_by(SyncTask.problem.is_(None))
    ).all()
    if left and not stop.is_set():
        others = f" and {len(left) - 1} more parts" if len(left) > 1 else ""
        cause = left[0].problem or "YouTube failed to answer. Try again in a while."
        raise YouTubeError(f"Could not read {name_of(left[0].purpose, left[0].subject)}{others}: {cause}")


def run(scan: Scan, on_progress: Callable[[int], object]) -> None:
    """Read in one thread and score in this one. What was read is scored even if the reading fails."""
    channel_id, tasks, stop = scan.channel.id, scan.tasks, Event()
    context = current_app.app_context()

    def read() -> None:
        with context:
            _read(channel_id, tasks, stop)

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read)
        try:
            while not reading.done():
                score_channel(channel_id, on_progress)
                wait([reading], timeout=0.05)
            score_channel(channel_id, on_progress)
            while expire_due() or remove_due():
                pass
            # No worker may ever run in this home.
            purge_due(early=True)
        finally:
            stop.set()
    reading.result()
