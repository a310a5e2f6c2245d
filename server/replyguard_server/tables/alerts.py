from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.clock import now
from replyguard_server.tables.base import Base


class AlertKind(StrEnum):
    THREAT = "threat"
    PILE_ON = "pile_on"
    # Scanning or acting has stopped.
    STOPPED = "stopped"
    EXPIRY = "expiry"
    DIGEST = "digest"


class AlertSettings(Base):
    __tablename__ = "alert_settings"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    # On each line an Apprise address and, after a tab, any name. Encrypted, since addresses hold passwords.
    ciphertext: Mapped[str | None]
    kinds: Mapped[list[str]] = mapped_column(JSON)
    quote_text: Mapped[bool]
    last_tried_at: Mapped[datetime | None]
    # The names of the addresses that refused the last message.
    failed_services: Mapped[str | None]
    digested_at: Mapped[datetime]
    # Where the owner last reached the dashboard. Links start with it, unless there is a public address.
    dashboard_url: Mapped[str | None]


class Alert(Base):
    __tablename__ = "alerts"
    __table_args__ = (UniqueConstraint("channel_id", "key"), Index(None, "waiting", "channel_id"))

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    kind: Mapped[AlertKind]
    # Names the event, so that it is raised once.
    key: Mapped[str]
    message: Mapped[str]
    # The page to link to, relative to the channel's address.
    page: Mapped[str | None]
    comment_id: Mapped[int | None] = mapped_column(ForeignKey("comments.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    waiting: Mapped[bool] = mapped_column(default=True)


class ChannelCheck(Base):
    """What the last periodic check of a channel found, kept so that pages need not count."""

    __tablename__ = "channel_checks"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    checked_at: Mapped[datetime]
    expiring_evidence: Mapped[int]
    expiring_holds: Mapped[int]
    expiry_hidden_until: Mapped[datetime | None]
    # The first of the checks in a row that found new comments going unchecked.
    silent_since: Mapped[datetime | None]

    @property
    def stopped(self) -> bool:
        """It takes two checks, so that a laptop that has just woken has time to catch up."""
        return self.silent_since is not None and self.silent_since < self.checked_at
