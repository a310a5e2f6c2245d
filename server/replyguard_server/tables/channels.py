from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.clock import now
from replyguard_server.database import Base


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
