from datetime import datetime

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from replyguard_server.clock import now
from replyguard_server.tables.base import Base, only_where
from replyguard_server.tables.channels import Channel


class Account(Base):
    """The installation's one owner, or a moderator."""

    __tablename__ = "accounts"
    __table_args__ = (Index(None, "is_owner", unique=True, **only_where(text("is_owner"))),)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    # The name without regard to case, which phones change unasked.
    name_key: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    is_owner: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)


class SignIn(Base):
    """One browser's session. Deleting the row ends it, even if the cookie was copied."""

    __tablename__ = "sign_ins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id", ondelete="CASCADE"))
    expires_at: Mapped[datetime]


class Membership(Base):
    """A moderator's place on a channel."""

    __tablename__ = "memberships"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True)
    can_reject: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)

    account: Mapped[Account] = relationship(lazy="joined")


class Invitation(Base):
    __tablename__ = "invitations"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    can_reject: Mapped[bool]
    expires_at: Mapped[datetime]

    channel: Mapped[Channel] = relationship()
