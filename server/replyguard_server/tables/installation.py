from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.database import Base


class VaultEntry(Base):
    """A secret that the owner typed into the dashboard, encrypted."""

    __tablename__ = "vault_entries"

    name: Mapped[str] = mapped_column(primary_key=True)
    ciphertext: Mapped[str]


class Pulse(Base):
    """When a worker last finished a job, even with nothing to do."""

    __tablename__ = "pulses"

    job: Mapped[str] = mapped_column(primary_key=True)
    finished_at: Mapped[datetime]
