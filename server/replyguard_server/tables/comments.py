from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from hashlib import blake2b
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, false, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from replyguard_detector.verdict import DEFAULT_SENSITIVITY, Kind, Target, Topic, Verdict, judge
from replyguard_server.clock import now
from replyguard_server.tables.base import Base, only_where
from replyguard_server.tables.channels import Video

# These numbers are stored. A new kind takes an unused bit, and no bit ever changes its meaning.
KIND_BITS = {Kind.INSULT: 1, Kind.IDENTITY_ATTACK: 2, Kind.SEXUAL: 4, Kind.THREAT: 8}
# Added to a threat's priority, which puts it above every score.
THREAT_PRIORITY = 2000
# Added for abuse of the creator or a commenter, which puts it above the rest and still below every threat.
PARTICIPANT_PRIORITY = 999


def bits_of(kinds: Iterable[Kind]) -> int:
    return sum({KIND_BITS[kind] for kind in kinds})


def kinds_of(bits: int) -> list[Kind]:
    return [kind for kind, bit in KIND_BITS.items() if bits & bit]


def hash_text(text: str) -> int:
    """A number that copies of a text share, whatever their case and spacing."""
    plain = " ".join(text.casefold().split())
    return int.from_bytes(blake2b(plain.encode(), digest_size=8).digest(), signed=True)


class Visibility(StrEnum):
    """Where the comment stands on YouTube."""

    PUBLISHED = "published"
    HELD = "held"
    REJECTED = "rejected"
    DELETED = "deleted"


GONE = (Visibility.REJECTED, Visibility.DELETED)


class Flag(StrEnum):
    """What the verdict and the channel's rules make of the comment."""

    CLEAN = "clean"
    UNCHECKED = "unchecked"
    # Worth a look, though not for its own words: it never counts against the author.
    REVIEW = "review"
    ABUSIVE = "abusive"
    # Has a list of its own, and never counts as abuse.
    SPAM = "spam"


FLAGGED = (Flag.REVIEW, Flag.ABUSIVE, Flag.SPAM)


class SpamReason(StrEnum):
    WORDS = "words"
    IMPERSONATOR = "impersonator"
    CAMPAIGN = "campaign"
    LINK = "link"


class Action(StrEnum):
    KEEP = "keep"
    HOLD = "hold"
    REJECT = "reject"
    BAN = "ban"


BY_YOUTUBE_ID = Index("comments_by_youtube_id", "channel_id", "youtube_id", unique=True)
UNSCORED_BY_ARRIVAL = Index(
    "ix_comments_unscored", "channel_id", "live", "id", **only_where(text("model_version IS NULL"))
)


class StoredComment(Base):
    __tablename__ = "comments"
    __table_args__ = (
        BY_YOUTUBE_ID,
        Index(None, "channel_id", "thread_id"),
        UNSCORED_BY_ARRIVAL,
        Index(
            "ix_comments_ageing",
            "channel_id",
            "visibility",
            "refreshed_at",
            **only_where(text("text IS NOT NULL")),
        ),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"))
    video_id: Mapped[int | None] = mapped_column(ForeignKey("videos.id", ondelete="CASCADE"))
    youtube_id: Mapped[str]
    # The youtube_id of the top comment: the comment's own, unless it is a reply.
    thread_id: Mapped[str]
    author_id: Mapped[str | None]
    author_name: Mapped[str | None]
    # None once the text has expired under YouTube's data rules.
    text: Mapped[str | None]
    # Equal for copies of one text.
    text_hash: Mapped[int | None] = mapped_column(BigInteger)
    published_at: Mapped[datetime]
    # What an imported file said where it gave no full date: "2 years ago", or "". published_at is a guess.
    time_as_written: Mapped[str | None]
    refreshed_at: Mapped[datetime] = mapped_column(default=now)
    visibility: Mapped[Visibility] = mapped_column(default=Visibility.PUBLISHED)
    # As of refreshed_at.
    likes: Mapped[int] = mapped_column(server_default="0")
    # By how much YouTube's count of replies exceeded those that it listed.
    reply_surplus: Mapped[int | None]
    # Newly written or edited and not yet scored. Only a live comment can set off a hold or an alert.
    live: Mapped[bool] = mapped_column(default=False)

    # None until the comment is scored.
    model_version: Mapped[str | None]
    score: Mapped[float | None]
    own_score: Mapped[float | None]
    topic: Mapped[Topic | None]
    # One bit for each Kind, so that an index can hold it.
    kind_bits: Mapped[int] = mapped_column(default=0)
    spans: Mapped[list[list[int]] | None] = mapped_column(JSON(none_as_null=True))
    unchecked: Mapped[str | None]
    # Each is None where the model lacks that output.
    language: Mapped[str | None]
    spam: Mapped[bool | None]
    target: Mapped[Target | None]
    scores: Mapped[dict[str, float] | None] = mapped_column(JSON(none_as_null=True))
    # Shared by the comments of one spam campaign. It is the id of one of the first.
    campaign_id: Mapped[int | None]

    # Written by learning: how likely the channel's people are to remove it, where that differs from its
    # score, and whether they have kept another comment with this text.
    learnt_score: Mapped[float | None]
    text_kept: Mapped[bool] = mapped_column(server_default=false())

    # Written by the channel's rules.
    flag: Mapped[Flag] = mapped_column(default=Flag.UNCHECKED)
    # The rule that set the flag, where the scores alone did not.
    flag_reason: Mapped[str | None]
    # Set for all spam, whatever its flag, so that rejecting it never makes it count as abuse.
    spam_reason: Mapped[SpamReason | None]
    # Queue order: threats, then abuse of the creator or a commenter, then the rest, each by score.
    priority: Mapped[int] = mapped_column(default=0)
    # The standing decision on this text; None while undecided.
    action: Mapped[Action | None]

    video: Mapped[Video | None] = relationship()

    @property
    def parent_id(self) -> str | None:
        return None if self.thread_id == self.youtube_id else self.thread_id

    @property
    def kinds(self) -> list[Kind]:
        return kinds_of(self.kind_bits)

    def verdict(self) -> Verdict:
        return stored_verdict(self)


def stored_verdict(row: Any) -> Verdict:
    """The verdict at the default sensitivity, from a StoredComment or a row with its columns."""
    topic = row.topic or Topic.OTHER
    if row.own_score is None:
        reason = row.unchecked or "pending"
        return Verdict(row.youtube_id, None, None, None, False, topic, [], [], reason, row.language)
    abusive, review = judge(row.own_score, row.score, DEFAULT_SENSITIVITY)
    return Verdict(
        id=row.youtube_id,
        score=row.score,
        own_score=row.own_score,
        abusive=abusive,
        review=review,
        topic=topic,
        kinds=kinds_of(row.kind_bits) if review else [],
        spans=[(start, end) for start, end in row.spans or ()] if review else [],
        unchecked=None,
        language=row.language,
        spam=row.spam,
        target=row.target if review else None,
        scores=row.scores,
    )


def verdict_columns(verdict: Verdict) -> dict[str, Any]:
    return {
        "score": verdict.score,
        "own_score": verdict.own_score,
        "topic": verdict.topic,
        "kind_bits": bits_of(verdict.kinds),
        "spans": verdict.spans or None,
        "unchecked": verdict.unchecked,
        "language": verdict.language,
        "spam": verdict.spam,
        "target": verdict.target,
        "scores": verdict.scores,
    }


class CommentTotal(Base):
    """How many comments are stored for a quarter of an hour, so that no page has to count a whole channel.

    Every time zone's day begins on one. A trigger adds each new comment, and none goes but with its channel.
    """

    __tablename__ = "comment_totals"
    __table_args__ = ({"sqlite_with_rowid": False},)

    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True)
    opens_at: Mapped[datetime] = mapped_column(primary_key=True)
    comments: Mapped[int]


class EarlierText(Base):
    """What a comment said before its author edited it."""

    __tablename__ = "earlier_texts"

    id: Mapped[int] = mapped_column(primary_key=True)
    comment_id: Mapped[int] = mapped_column(ForeignKey("comments.id", ondelete="CASCADE"), index=True)
    text: Mapped[str]
    own_score: Mapped[float | None]
    flag: Mapped[Flag]
    replaced_at: Mapped[datetime]
    # When YouTube last gave this text.
    refreshed_at: Mapped[datetime] = mapped_column(index=True)
