"""How the scanning of a channel stands. The counts are taken only when asked for."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy import func, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning.storing import UNSCORED
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comments import CommentTotal
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube import quota
from replyguard_server.youtube.errors import QuotaError


@dataclass
class ScanStatus:
    channel_id: int
    last_scan_at: datetime | None
    next_scan_at: datetime | None
    # Why no new comments are being read, with the remedy.
    problem: str | None
    rescoring: bool
    first_poll_awaited: bool

    @cached_property
    def backfilling(self) -> bool:
        unread = (
            select(SyncTask.id)
            .join(Video)
            .where(Video.channel_id == self.channel_id, Video.read_at.is_(None))
        )
        return self.first_poll_awaited or bool(
            db.session.scalar(unread.where(SyncTask.problem.is_(None)).limit(1))
        )

    @property
    def due_since(self) -> datetime | None:
        return self.next_scan_at if self.next_scan_at and self.next_scan_at <= now() else None

    @cached_property
    def catching_up(self) -> bool:
        """Whether new comments may be waiting on YouTube, as after a pause or in a flood."""
        pages = select(SyncTask.id).filter_by(channel_id=self.channel_id, purpose=Purpose.CATCH_UP)
        return bool(self.due_since or db.session.scalar(pages.limit(1)))

    @cached_property
    def stored(self) -> int:
        total = select(func.sum(CommentTotal.comments)).filter_by(channel_id=self.channel_id)
        return db.session.scalar(total) or 0

    @cached_property
    def unscored(self) -> int:
        waiting = UNSCORED.filter_by(channel_id=self.channel_id).with_only_columns(func.count())
        return db.session.scalars(waiting).one()

    @cached_property
    def expected(self) -> int:
        """How many comments YouTube counts on the videos found so far."""
        return (
            db.session.scalar(select(func.sum(Video.comment_count)).filter_by(channel_id=self.channel_id))
            or 0
        )

    @property
    def progress(self) -> float:
        return min(0.99, self.stored / max(1, self.expected)) if self.backfilling else 1.0

    @cached_property
    def failing_parts(self) -> list[str]:
        """The parts that cannot be read for now, each with its cause, while the rest goes on."""
        failing = select(SyncTask.purpose, SyncTask.subject, SyncTask.problem).filter_by(
            channel_id=self.channel_id
        )
        rows = db.session.execute(
            failing.where(SyncTask.problem.is_not(None), SyncTask.purpose != Purpose.POLL).limit(20)
        )
        return [
            f"Could not read {name_of(purpose, subject)}: {problem}" for purpose, subject, problem in rows
        ]


def name_of(purpose: Purpose, subject: str) -> str:
    return {
        Purpose.VIDEO: f"all of video {subject}",
        Purpose.REPLIES: f"all replies to comment {subject}",
        Purpose.UPLOADS: "the list of videos",
        Purpose.COUNTS: "the videos' comment counts",
        Purpose.HELD: "the held comments",
    }.get(purpose, "some of the comments")


def status_of(channel: Channel) -> ScanStatus:
    channel = db.session.get_one(Channel, channel.id, populate_existing=True)
    poll = select(SyncTask.due_at, SyncTask.problem).filter_by(channel_id=channel.id, purpose=Purpose.POLL)
    next_scan_at, problem = db.session.execute(poll).first() or (None, None)
    if next_scan_at:
        next_scan_at = max(next_scan_at, channel.backoff_until or next_scan_at)
        if not (usage := quota.usage()).left_for_reading:
            next_scan_at, problem = usage.resumes_at, str(QuotaError(usage.resumes_at, usage.left))
    return ScanStatus(
        channel.id,
        channel.polled_at,
        next_scan_at,
        channel.setup_problem or problem,
        rescoring=channel.rescored_to is not None,
        first_poll_awaited=channel.watched and not channel.polled_at,
    )
