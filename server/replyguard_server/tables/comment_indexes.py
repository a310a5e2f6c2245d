"""The sets of comments that the dashboard lists, and the indexes that serve them.

Most indexes are partial, so a clean comment costs the scanner nothing in them, and hold every column
that a filter tests, so even a filter that matches nothing never reads the table.
"""

from typing import Any

from sqlalchemy import ColumnElement, Index, and_, literal_column, or_

from replyguard_server.tables.base import Base, only_where
from replyguard_server.tables.comments import Action, Flag, StoredComment, Visibility


def _is(column: Any, *values: str) -> ColumnElement[bool]:
    """Databases use a partial index only if they can see its values in the query, not as parameters."""
    return or_(*(column == literal_column(f"'{value}'") for value in values))


_undecided = StoredComment.action.is_(None)
_open = (
    _undecided,
    _is(StoredComment.visibility, Visibility.PUBLISHED),
    # Not text_hash: SQLite would take that for a range, and read a whole index to find one text's copies.
    StoredComment.text.is_not(None),
)

WAITING = and_(_is(StoredComment.flag, Flag.ABUSIVE, Flag.REVIEW), *_open)
SPAM = and_(_is(StoredComment.flag, Flag.SPAM), *_open)
IN_CAMPAIGN = SPAM & StoredComment.campaign_id.is_not(None)
FOUND_SPAM = _is(StoredComment.flag, Flag.SPAM) & (_undecided | ~_is(StoredComment.action, Action.KEEP))
SET_ASIDE = and_(_is(StoredComment.flag_reason, "set_aside", "kept_text"), *_open)
HELD = or_(
    _is(StoredComment.action, Action.HOLD)
    & _is(StoredComment.visibility, Visibility.PUBLISHED, Visibility.HELD),
    _undecided & _is(StoredComment.visibility, Visibility.HELD),
)
DECIDED = StoredComment.action.is_not(None)
UNCHECKED = StoredComment.unchecked.is_not(None) & _undecided
# What a person rejected, other than mere spam.
REJECTED_ABUSE = _is(StoredComment.action, Action.REJECT, Action.BAN) & (
    StoredComment.spam_reason.is_(None) | _is(StoredComment.flag, Flag.ABUSIVE)
)
# What counts against an author: their own words unless a person kept them, or a person's rejection.
ABUSE = or_(
    _is(StoredComment.flag, Flag.ABUSIVE) & (_undecided | _is(StoredComment.action, Action.HOLD)),
    REJECTED_ABUSE,
)
# The few comments that a filter by kind or by a high score can match.
HIGH_PERCENT = 50
NOTABLE = (StoredComment.kind_bits != literal_column("0")) | (StoredComment.score >= literal_column("0.49"))
LIKED = StoredComment.likes > literal_column("0")


def _index(name: str, columns: str, where: ColumnElement[bool] | None = None) -> Index:
    keys = [getattr(StoredComment, column) for column in columns.split()]
    return Index(f"ix_comments_{name}", *keys, **only_where(where))


_FILTERED = "published_at id topic kind_bits score video_id language likes"
_NEWEST = f"channel_id {_FILTERED}"

ALL_BY_TIME = _index("by_time", "channel_id published_at id topic kind_bits score")
ALL_BY_AUTHOR = _index("by_author", "channel_id author_id published_at")
ALL_BY_VIDEO = _index("by_video", "video_id published_at visibility language")
ALL_BY_LANGUAGE = _index(
    "by_language",
    "channel_id language published_at id topic kind_bits score",
    StoredComment.language.is_not(None),
)
ALL_BY_LIKES = _index(
    "liked", "channel_id likes published_at id topic kind_bits score video_id language", LIKED
)
ALL_BY_THREAD = next(
    index for index in Base.metadata.tables["comments"].indexes if "thread_id" in index.columns
)
WAITING_BY_PRIORITY = _index("waiting", f"channel_id priority text_hash {_FILTERED}", WAITING)
WAITING_BY_TIME = _index("waiting_by_time", _NEWEST, WAITING)
WAITING_BY_TEXT = _index("waiting_copies", f"channel_id text_hash priority {_FILTERED}", WAITING)
SPAM_BY_PRIORITY = _index("spam", f"channel_id priority text_hash {_FILTERED} campaign_id", SPAM)
SPAM_BY_TIME = _index("spam_by_time", _NEWEST, SPAM)
SPAM_BY_TEXT = _index("spam_copies", f"channel_id text_hash priority {_FILTERED} campaign_id", SPAM)
SPAM_BY_CAMPAIGN = _index("campaigns", f"channel_id campaign_id {_FILTERED}", IN_CAMPAIGN)
FOUND_SPAM_BY_TIME = _index("spam_found", "channel_id published_at video_id", FOUND_SPAM)
NOTABLE_BY_TIME = _index("notable", _NEWEST, NOTABLE)
HELD_BY_TIME = _index("held", _NEWEST, HELD)
DECIDED_BY_TIME = _index("decided", _NEWEST, DECIDED)
DECIDED_BY_TEXT = _index("decided_copies", "channel_id text_hash", DECIDED)
SET_ASIDE_BY_TIME = _index("set_aside", _NEWEST, SET_ASIDE)
UNCHECKED_BY_TIME = _index("unchecked", _NEWEST, UNCHECKED)
ABUSE_BY_TIME = _index("abuse", _NEWEST, ABUSE)
ABUSE_BY_TOPIC = _index(
    "abuse_by_topic", "channel_id topic published_at id kind_bits score language likes", ABUSE
)
ABUSE_BY_VIDEO = _index(
    "abuse_by_video", "channel_id video_id published_at id topic kind_bits score language likes", ABUSE
)
ABUSE_BY_AUTHOR = _index("abuse_by_author", "channel_id author_id published_at", ABUSE)
