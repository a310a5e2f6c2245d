from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.tables.base import Base


class Purpose(StrEnum):
    """What a sync task reads."""

    POLL = "poll"
    REPLIES = "replies"
    CHECK = "check"
    CATCH_UP = "catch_up"
    UPLOADS = "uploads"
    COUNTS = "counts"
    HELD = "held"
    REFRESH = "refresh"
    SWEEP = "sweep"
    VIDEO = "video"


class Urgency(IntEnum):
    NEWEST = 0
    CHANGES = 100
    BACKGROUND = 200


# Among equally urgent tasks the lowest runs first. These are stored, as part of `rank`: keep them below 100.
PURPOSE_RANKS = {
    Purpose.POLL: 0,
    Purpose.REPLIES: 1,
    Purpose.CHECK: 2,
    Purpose.CATCH_UP: 3,
    Purpose.UPLOADS: 4,
    Purpose.COUNTS: 5,
    Purpose.HELD: 6,
    Purpose.REFRESH: 7,
    Purpose.SWEEP: 8,
    Purpose.VIDEO: 9,
}


class SyncTask(Base):
    """Something to read from YouTube, and how far the reading has come."""

    __tablename__ = "sync_tasks"
    __table_args__ = (
        UniqueConstraint("channel_id", "purpose", "subject"),
        Index(None, "channel_id", "rank", "due_at"),
        Index(None, "due_at"),
        Index(None, "video_id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    video_id: Mapped[int | None] = mapped_column(ForeignKey("videos.id", ondelete="CASCADE"))
    purpose: Mapped[Purpose]
    # Tells tasks of one purpose apart, such as by the id of a video or thread.
    subject: Mapped[str]
    # The urgency plus the purpose's rank. The lowest runs first.
    rank: Mapped[int]
    # None for a recurring task of a channel that is not watched.
    due_at: Mapped[datetime | None]
    # One of the models in scanning/state.py.
    state: Mapped[dict[str, Any]] = mapped_column(JSON)
    # Failed requests in a row, the cause of the last, and how often the listing was restarted.
    failures: Mapped[int] = mapped_column(default=0)
    problem: Mapped[str | None]
    restarts: Mapped[int] = mapped_column(default=0)

    @property
    def urgency(self) -> Urgency:
        return Urgency(self.rank // 100 * 100)
