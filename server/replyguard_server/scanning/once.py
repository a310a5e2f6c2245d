"""Scans a channel or video here and now, with the errands and the scoring that the worker uses."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import timedelta
from threading import Event

from flask import current_app
from sqlalchemy import ColumnElement, func, select

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.scanning.channels import scan_now, store_channel, wake
from replyguard_server.scanning.errands import insist, queue
from replyguard_server.scanning.expiry import expire_due
from replyguard_server.scanning.runner import take_turn
from replyguard_server.scanning.scoring import score_channel, score_step
from replyguard_server.scanning.status import name_of
from replyguard_server.scanning.targets import resolve
from replyguard_server.scanning.videos import describe
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.errands import Errand, Purpose
from replyguard_server.youtube import quota
from replyguard_server.youtube.errors import YouTubeError

# A person is waiting: take over from a reader that has died, and retry only what is soon due.
PATIENCE = timedelta(seconds=5)


@dataclass
class Scan:
    channel: Channel
    video: Video | None

    @property
    def errands(self) -> ColumnElement[bool]:
        return Errand.video_id == self.video.id if self.video else Errand.channel_id == self.channel.id


def prepare(target: str, deep: bool = False) -> Scan:
    quota.resume()
    asked_at = now()
    remote_channel, remote_video = resolve(target)
    channel = store_channel(remote_channel)
    if remote_video is None:
        scan_now(channel, deep)
        return Scan(channel, None)
    identity = {"channel_id": channel.id, "youtube_id": remote_video.id}
    db.session.execute(upsert(Video).values(identity).on_conflict_do_nothing())
    video = db.session.scalars(select(Video).filter_by(**identity)).one()
    describe(video, remote_video)
    video.comment_count, video.counted_at = remote_video.comment_count, asked_at
    wake(channel)
    queue(channel.id, Purpose.VIDEO, video.youtube_id, video_id=video.id)
    insist(channel.id, Purpose.VIDEO, video.youtube_id, requested=True, more=True, deep=deep)
    db.session.commit()
    return Scan(channel, video)


def _read(channel_id: int, errands: ColumnElement[bool], stop: Event) -> None:
    failing = Errand.failures + Errand.restarts > 0
    while not stop.is_set():
        due_at = db.session.scalar(
            select(func.min(Errand.due_at)).where(errands, failing | (Errand.due_at <= now()))
        )
        resting_until = db.session.scalar(select(Channel.resting_until).filter_by(id=channel_id))
        if due_at is None or (pause := max(due_at, resting_until or due_at) - now()) > PATIENCE:
            break
        if not stop.wait(pause.total_seconds()) and not take_turn(channel_id, errands, PATIENCE):
            time.sleep(0.2)
    left = db.session.scalars(select(Errand).where(errands, failing).order_by(Errand.problem.is_(None))).all()
    if left and not stop.is_set():
        others = f" and {len(left) - 1} more parts" if len(left) > 1 else ""
        cause = left[0].problem or "YouTube failed to answer. Try again in a while."
        raise YouTubeError(f"Could not read {name_of(left[0].purpose, left[0].subject)}{others}: {cause}")


def run(scan: Scan, on_progress: Callable[[int], object]) -> None:
    """Read in one thread and score in this one. What was read is scored even if the reading fails."""
    channel_id, errands, stop = scan.channel.id, scan.errands, Event()
    context = current_app.app_context()

    def read() -> None:
        with context:
            _read(channel_id, errands, stop)

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read)
        try:
            while not reading.done():
                if (scored := score_step(channel_id)) is None:
                    wait([reading], timeout=0.05)
                else:
                    on_progress(scored)
            score_channel(channel_id, on_progress)
            while expire_due():
                pass
        finally:
            stop.set()
            db.session.rollback()
    reading.result()
