"""State that belongs to the whole installation, not to a channel."""

from datetime import date, datetime

from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.tables.base import Base


class StoredSecret(Base):
    """A secret that the owner typed into the dashboard, encrypted."""

    __tablename__ = "stored_secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    ciphertext: Mapped[str]


class Heartbeat(Base):
    """When a worker last finished a job, even with nothing to do."""

    __tablename__ = "heartbeats"

    job: Mapped[str] = mapped_column(primary_key=True)
    finished_at: Mapped[datetime]
    # Steps that have crashed since then.
    failures: Mapped[int] = mapped_column(default=0)


class LeaseRow(Base):
    __tablename__ = "leases"

    name: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    renewed_at: Mapped[datetime]


class PurgeRequest(Base):
    """Text was deleted, and may still be read from the database's files."""

    __tablename__ = "purge_requests"

    id: Mapped[int] = mapped_column(primary_key=True)
    due_at: Mapped[datetime]


class QuotaDay(Base):
    """The units of YouTube's quota that were spent on one day, Pacific time."""

    __tablename__ = "quota_days"

    day: Mapped[date] = mapped_column(primary_key=True)
    reading: Mapped[int]
    moderating: Mapped[int]
    # Set when YouTube itself says that the quota is gone, whatever the ledger shows.
    paused_until: Mapped[datetime | None]
