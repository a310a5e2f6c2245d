from datetime import date, datetime

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.clock import now
from replyguard_server.tables.base import Base


class Channel(Base):
    """A YouTube channel, or a read-only collection of imported comments."""

    __tablename__ = "channels"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    # None marks an imported collection.
    youtube_id: Mapped[str | None] = mapped_column(unique=True)
    title: Mapped[str]
    handle: Mapped[str | None]
    watched: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    # Its comments are being deleted, and nobody sees it any more.
    removed: Mapped[bool] = mapped_column(default=False, server_default=false())

    # Comments written since then are live, also those of a pause. Older ones are backfill.
    watched_since: Mapped[datetime | None]
    polled_at: Mapped[datetime | None]
    # When the newest thread that a poll has seen was published.
    newest_at: Mapped[datetime | None]
    hurried_until: Mapped[datetime | None]
    # Failed requests in a row, and until when the channel is left alone because of them.
    failures: Mapped[int] = mapped_column(default=0)
    backoff_until: Mapped[datetime | None]
    # What is wrong with the API key or its project, until YouTube answers again.
    setup_problem: Mapped[str | None]
    # The quota that reading this channel took on one day.
    spent_on: Mapped[date | None]
    spent: Mapped[int] = mapped_column(default=0)
    # The model that scores its comments, and the last thread done while a new model scores them again.
    model_version: Mapped[str | None]
    rescored_to: Mapped[str | None]

    @property
    def imported(self) -> bool:
        return self.youtube_id is None


class Video(Base):
    __tablename__ = "videos"
    __table_args__ = (UniqueConstraint("channel_id", "youtube_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    youtube_id: Mapped[str]
    title: Mapped[str | None]
    published_at: Mapped[datetime | None]
    # When YouTube last gave the title.
    described_at: Mapped[datetime | None]

    # YouTube's count of comments and replies. None where it gives none.
    comment_count: Mapped[int | None]
    counted_at: Mapped[datetime | None]
    # By how much that count exceeded what could be found when the video was last read to its end.
    count_surplus: Mapped[int] = mapped_column(default=0)
    read_at: Mapped[datetime | None]
    # Comments are off, or the video is private or gone.
    closed: Mapped[bool] = mapped_column(default=False)
    hurried_until: Mapped[datetime | None]


class Connection(Base):
    """The owner's OAuth grant for a channel."""

    __tablename__ = "connections"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    # The refresh token and the client that it was issued to, encrypted.
    ciphertext: Mapped[str]
    connected_at: Mapped[datetime]
    died_at: Mapped[datetime | None]
