from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.clock import now
from replyguard_server.tables.base import Base


class ConnectLink(Base):
    """A token that lets viewers use the API. Deleting the row revokes it."""

    __tablename__ = "connect_links"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    token_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
