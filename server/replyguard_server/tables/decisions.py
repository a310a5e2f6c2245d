from datetime import datetime
from enum import IntEnum, StrEnum

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.clock import now
from replyguard_server.tables.base import Base
from replyguard_server.tables.comments import Action, Visibility

FINAL_ACTIONS = (Action.REJECT, Action.BAN)


class AuditEntry(Base):
    """Who did what. It holds no comment text or author name, since it outlives both."""

    __tablename__ = "audit_entries"
    __table_args__ = (Index(None, "channel_id", "id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    actor_name: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    summary: Mapped[str]
    # The YouTube author that the entry is about.
    author_id: Mapped[str | None]


class Delivery(StrEnum):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"
    # Undone, or overtaken by a later decision, before it was known to have taken effect.
    REPLACED = "replaced"
    # A rejection from a restored backup. It may have been undone since, so it waits for a person.
    UNCONFIRMED = "unconfirmed"


SETTLED = (Delivery.DONE, Delivery.REPLACED)


class SendPriority(IntEnum):
    """These numbers are stored."""

    ROUTINE = 0
    # Someone asked for it to go without waiting for more decisions to share its call.
    HURRIED = 1
    # Beyond the threats of one decision that fill a call. Like any backlog, it leaves the reserve alone.
    BULK_THREAT = 2
    THREAT = 3


class Decision(Base):
    """One step in a comment's history. Only a comment's latest can be pending, failed or unconfirmed."""

    __tablename__ = "decisions"
    __table_args__ = (
        Index(None, "comment_id", "id"),
        Index(None, "batch_id", "state"),
        Index(None, "state", "channel_id", "id"),
        Index(None, "channel_id", "id"),
        Index(None, "check_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    comment_id: Mapped[int] = mapped_column(ForeignKey("comments.id", ondelete="CASCADE"))
    batch_id: Mapped[int] = mapped_column(ForeignKey("audit_entries.id", ondelete="CASCADE"))
    actor_name: Mapped[str]
    automatic: Mapped[bool]
    created_at: Mapped[datetime]

    # None when an undo leaves the comment undecided.
    action: Mapped[Action | None]
    # What an undo goes back to: the earlier action or, without one, the undecided comment's visibility.
    earlier_action: Mapped[Action | None]
    undecided_visibility: Mapped[Visibility]
    # For an undo that brings an earlier decision back, the batch in which that one was made.
    restored_batch_id: Mapped[int | None]
    # The author has edited the comment since, so this must not be what publishes it.
    outdated: Mapped[bool] = mapped_column(server_default=false())

    # What YouTube is asked for.
    wanted: Mapped[Visibility]
    priority: Mapped[int] = mapped_column(server_default="0")
    not_before: Mapped[datetime]
    state: Mapped[Delivery]
    note: Mapped[str | None]
    # True from just before a call until YouTube is known to have refused it.
    may_have_arrived: Mapped[bool] = mapped_column(default=False)
    # An earlier decision may have arrived unconfirmed, so the stored visibility cannot be relied on.
    in_doubt: Mapped[bool]
    attempts: Mapped[int] = mapped_column(default=0)
    # Decisions share a call only if they share this. It sets apart those suspected of failing a batch.
    lot: Mapped[int] = mapped_column(default=0)
    sent_at: Mapped[datetime | None]
    # When to look whether YouTube really hid the comment.
    check_at: Mapped[datetime | None]
    # A failure that someone has seen and will not retry.
    dismissed: Mapped[bool] = mapped_column(default=False)
    # A failure that an alert has been raised for.
    alerted: Mapped[bool] = mapped_column(default=False)

    @property
    def final(self) -> bool:
        """A rejection that has gone to YouTube, or is on its way there."""
        stopped = self.state in (Delivery.FAILED, Delivery.UNCONFIRMED)
        return self.action in FINAL_ACTIONS and self.may_have_arrived and not stopped

    @property
    def origin_batch_id(self) -> int:
        """The batch whose undo takes this action back."""
        return self.restored_batch_id or self.batch_id

    @property
    def undoable(self) -> bool:
        return self.action is not None and not self.final
