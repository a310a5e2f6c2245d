from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.database import Base


class LeaseRow(Base):
    __tablename__ = "leases"

    name: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    renewed_at: Mapped[datetime]
