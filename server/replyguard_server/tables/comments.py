from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from replyguard_detector.verdict import Topic
from replyguard_server.clock import now
from replyguard_server.database import Base
from replyguard_server.tables.channels import Video


class Visibility(StrEnum):
    """Where the comment stands on YouTube."""

    PUBLISHED = "published"
    HELD = "held"
    REJECTED = "rejected"
    DELETED = "deleted"


class Flag(StrEnum):
    """What the verdict and the channel's rules make of the comment."""

    CLEAN = "clean"
    UNCHECKED = "unchecked"
    # Worth a look, though not for its own words: it never counts against the author.
    REVIEW = "review"
    ABUSIVE = "abusive"


class Action(StrEnum):
    KEEP = "keep"
    HOLD = "hold"
    REJECT = "reject"
    BAN = "ban"


class StoredComment(Base):
    __tablename__ = "comments"
    __table_args__ = (
        UniqueConstraint("channel_id", "youtube_id"),
        Index(None, "channel_id", "thread_id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    video_id: Mapped[int | None] = mapped_column(ForeignKey("videos.id", ondelete="CASCADE"))
    youtube_id: Mapped[str]
    # The youtube_id of the top comment: the comment's own, unless it is a reply.
    thread_id: Mapped[str]
    author_id: Mapped[str | None]
    author_name: Mapped[str | None]
    # None once the text has expired under YouTube's data rules.
    text: Mapped[str | None]
    # Equal for copies of one text.
    text_hash: Mapped[int | None] = mapped_column(BigInteger)
    published_at: Mapped[datetime]
    refreshed_at: Mapped[datetime] = mapped_column(default=now)
    visibility: Mapped[Visibility] = mapped_column(default=Visibility.PUBLISHED)

    # None until the comment is scored.
    model_version: Mapped[str | None]
    score: Mapped[float | None]
    own_score: Mapped[float | None]
    topic: Mapped[Topic | None]
    # One bit for each Kind, so that an index can hold it.
    kind_bits: Mapped[int] = mapped_column(default=0)
    spans: Mapped[list[list[int]] | None] = mapped_column(JSON(none_as_null=True))
    unchecked: Mapped[str | None]

    # Written by the channel's rules.
    flag: Mapped[Flag] = mapped_column(default=Flag.UNCHECKED)
    # The rule that set the flag, where the scores alone did not.
    flag_reason: Mapped[str | None]
    # Queue order: threats first, then by score.
    priority: Mapped[int] = mapped_column(default=0)
    # The standing decision on this text; None while undecided.
    action: Mapped[Action | None]

    video: Mapped[Video | None] = relationship()

    @property
    def parent_id(self) -> str | None:
        return None if self.thread_id == self.youtube_id else self.thread_id
