from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from replyguard_server.tables.base import Base
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import StoredComment


class PileOn(Base):
    """Many authors attacking in one thread or under one video within a short time."""

    __tablename__ = "pile_ons"
    __table_args__ = (Index(None, "channel_id", "last_at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    video_id: Mapped[int] = mapped_column(ForeignKey("videos.id", ondelete="CASCADE"), index=True)
    # None when it spans the video.
    thread_id: Mapped[str | None]
    # The thread's top comment, unless that is abusive itself.
    target_comment_id: Mapped[int | None] = mapped_column(
        ForeignKey("comments.id", ondelete="SET NULL"), index=True
    )
    started_at: Mapped[datetime]
    last_at: Mapped[datetime]
    authors: Mapped[int]
    comments: Mapped[int]

    video: Mapped[Video] = relationship(lazy="joined")
    target: Mapped[StoredComment | None] = relationship(lazy="joined")

    @property
    def target_id(self) -> str | None:
        return self.target.author_id if self.target else None

    @property
    def target_name(self) -> str | None:
        return self.target.author_name if self.target else None


class PileOnSearch(Base):
    """A video whose abusive comments have changed since it was last searched for pile-ons."""

    __tablename__ = "pile_on_searches"

    video_id: Mapped[int] = mapped_column(ForeignKey("videos.id", ondelete="CASCADE"), primary_key=True)
    # Only comments that have just arrived may raise an alert.
    live: Mapped[bool] = mapped_column(primary_key=True)
    due_at: Mapped[datetime]
