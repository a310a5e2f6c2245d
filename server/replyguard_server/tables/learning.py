from datetime import datetime

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.tables.base import Base


class Learning(Base):
    """What a channel has learnt from its decisions. Without a row, learning is on and has not begun."""

    __tablename__ = "learning"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    enabled: Mapped[bool] = mapped_column(default=True)
    # Decisions up to the first id were made before a reset. Those up to the second have been learnt from.
    reset_at_decision: Mapped[int] = mapped_column(default=0)
    learnt_to_decision: Mapped[int] = mapped_column(default=0)
    learnt_at: Mapped[datetime | None]
    # The preferences fit this model only. They are interim if it had not yet scored all comments again.
    model_version: Mapped[str | None]
    interim: Mapped[bool] = mapped_column(default=False)
    preferences: Mapped[bytes | None] = mapped_column(deferred=True)
    # A Tally for each sort of comment.
    tallies: Mapped[dict[str, list[int]]] = mapped_column(JSON, default=dict)
    # Comments before this time and id have yet to be judged anew. None when all have been.
    applied_to_time: Mapped[datetime | None]
    applied_to_id: Mapped[int] = mapped_column(default=0)
