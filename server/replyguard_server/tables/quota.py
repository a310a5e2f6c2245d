from datetime import date, datetime

from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.database import Base


class QuotaDay(Base):
    """The units of YouTube's quota that were spent on one day, Pacific time."""

    __tablename__ = "quota_days"

    day: Mapped[date] = mapped_column(primary_key=True)
    reading: Mapped[int]
    moderating: Mapped[int]
    # Set when YouTube itself says that the quota is gone, whatever the ledger shows.
    paused_until: Mapped[datetime | None]
