from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from replyguard_server.clock import now
from replyguard_server.tables.base import Base


class Standing(StrEnum):
    TRUSTED = "trusted"
    # Pages call this the watchlist, since it bans nobody.
    BLOCKED = "blocked"


class Category(StrEnum):
    """A sort of comment that a channel's rules ignore, review or hold."""

    # Named as their Kind.
    THREAT = "threat"
    IDENTITY_ATTACK = "identity_attack"
    SEXUAL = "sexual"
    # Insults, named as their Target.
    PARTICIPANT = "participant"
    OUTSIDER = "outsider"
    GROUP = "group"

    PROFANITY = "profanity"
    SPAM = "spam"
    LINK = "link"
    BLOCKED_WORD = "blocked_word"
    BLOCKED_AUTHOR = "blocked_author"


class ChannelRules(Base):
    __tablename__ = "channel_rules"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    # Topic to Sensitivity.
    sensitivities: Mapped[dict[str, str]] = mapped_column(JSON)
    blocked_words: Mapped[list[str]] = mapped_column(JSON)
    allowed_phrases: Mapped[list[str]] = mapped_column(JSON)
    blocked_names: Mapped[list[str]] = mapped_column(JSON)
    # Categories. The others come to review, or are held if they have a HoldConsent.
    ignored: Mapped[list[str]] = mapped_column(JSON)
    owner_names: Mapped[list[str]] = mapped_column(JSON)


class HoldConsent(Base):
    """The owner's consent to holding one category automatically. Without a row, it is not held."""

    __tablename__ = "hold_consents"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    rule: Mapped[Category] = mapped_column(primary_key=True)
    given_by: Mapped[str]
    given_at: Mapped[datetime] = mapped_column(default=now)


class AuthorStanding(Base):
    __tablename__ = "author_standings"

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    author_id: Mapped[str] = mapped_column(primary_key=True)
    standing: Mapped[Standing]


class Reapplication(Base):
    """Stored comments that changed rules have yet to be applied to."""

    __tablename__ = "reapplications"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    # Comments up to this id are still to do. The work goes from the newest down.
    highest_comment_id: Mapped[int]
