"""Turns a filter into SQL."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Index, Select, func, select, true, tuple_

from replyguard_server.database import db, is_sqlite
from replyguard_server.database.planning import using
from replyguard_server.review import search
from replyguard_server.review.authors import author_ids_for
from replyguard_server.review.filters import CommentFilter, Tab
from replyguard_server.tables import comment_indexes as indexes
from replyguard_server.tables.comments import KIND_BITS, StoredComment

AnySelect = Select[*tuple[Any, ...]]

# Counting further would cost time and tell a person nothing more.
COUNT_LIMIT = 500
SEARCH_COUNT_LIMIT = 100

TABS: dict[Tab, tuple[ColumnElement[bool], Index]] = {
    Tab.REVIEW: (indexes.WAITING, indexes.WAITING_BY_PRIORITY),
    Tab.SPAM: (indexes.SPAM, indexes.SPAM_BY_PRIORITY),
    Tab.HELD: (indexes.HELD, indexes.HELD_BY_TIME),
    Tab.DECIDED: (indexes.DECIDED, indexes.DECIDED_BY_TIME),
    Tab.UNCHECKED: (indexes.UNCHECKED, indexes.UNCHECKED_BY_TIME),
    Tab.ABUSIVE: (indexes.ABUSE, indexes.ABUSE_BY_TIME),
    Tab.ALL: (true(), indexes.ALL_BY_TIME),
}
# The tabs that come by priority, with copies as one. Each has an index by text and one by time.
GROUPED_TABS = {
    Tab.REVIEW: (indexes.WAITING_BY_TEXT, indexes.WAITING_BY_TIME),
    Tab.SPAM: (indexes.SPAM_BY_TEXT, indexes.SPAM_BY_TIME),
}


@dataclass(frozen=True)
class Count:
    number: int = 0
    has_more: bool = False

    def __bool__(self) -> bool:
        return self.number > 0

    def __str__(self) -> str:
        return f"{self.number:,}{'+' * self.has_more}"


class Selection:
    """One channel's comments that match a filter."""

    def __init__(self, channel_id: int, wanted: CommentFilter) -> None:
        self.channel_id = channel_id
        self.wanted = wanted
        self._author_ids = author_ids_for(channel_id, wanted.author) if wanted.author else []
        self._terms, self._fragments = search.split_terms(wanted.q)
        self._led_by_words = bool(self._terms) and is_sqlite()

    def changed(self, **changes: Any) -> "Selection":
        return Selection(self.channel_id, self.wanted.changed(**changes))

    def select(self, *columns: Any, by_text: bool = False) -> AnySelect:
        query = select(*columns).select_from(StoredComment).where(*self._conditions())
        if self._led_by_words:
            match = search.sqlite_match(self._terms, self.channel_id, self.wanted, self._author_ids)
            query = query.join(search.comment_words, search.KEY_IS_THE_COMMENT).where(match)
            return query.with_hint(StoredComment, "NOT INDEXED", "sqlite")
        return using(self._best_index(by_text or self.wanted.copies is not None), query)

    def newest_first(self, *columns: Any, after: tuple[datetime, int] | None = None) -> AnySelect:
        """`after` is the time and id of the last comment already seen."""
        query = self.select(*columns)
        if self._led_by_words:
            query = query.order_by(search.KEY.desc())
            return query.where(search.key_of(*after) > search.KEY) if after else query
        query = query.order_by(StoredComment.published_at.desc(), StoredComment.id.desc())
        return query.where(tuple_(StoredComment.published_at, StoredComment.id) < after) if after else query

    def copies_of(self, text_hashes: Collection[int], *columns: Any) -> AnySelect:
        return self.select(*columns, by_text=True).where(StoredComment.text_hash.in_(text_hashes))

    def count(self, *conditions: ColumnElement[bool]) -> Count:
        limit = SEARCH_COUNT_LIMIT if self.wanted.q else COUNT_LIMIT
        matches = self.select(StoredComment.id).where(*conditions).limit(limit + 1).subquery()
        found = db.session.scalars(select(func.count()).select_from(matches)).one()
        return Count(min(found, limit), found > limit)

    def total(self) -> int:
        """Unlike count, this takes longer the more comments match."""
        total: int = db.session.scalars(self.select(func.count())).one()
        return total

    def _best_index(self, by_text: bool) -> Index:
        wanted = self.wanted
        if wanted.thread:
            return indexes.ALL_BY_THREAD
        if wanted.author:
            return indexes.ABUSE_BY_AUTHOR if wanted.tab is Tab.ABUSIVE else indexes.ALL_BY_AUTHOR
        if wanted.tab in GROUPED_TABS and (by_text or wanted.q):
            text_index, time_index = GROUPED_TABS[wanted.tab]
            return text_index if by_text else time_index
        if wanted.tab is Tab.ABUSIVE and (wanted.video or wanted.topic):
            return indexes.ABUSE_BY_VIDEO if wanted.video else indexes.ABUSE_BY_TOPIC
        if self._is_notable:
            return indexes.NOTABLE_BY_TIME
        if wanted.tab is Tab.ALL and wanted.video:
            return indexes.ALL_BY_VIDEO
        return TABS[wanted.tab][1]

    @property
    def _is_notable(self) -> bool:
        wanted = self.wanted
        return wanted.tab is Tab.ALL and bool(wanted.kind or (wanted.min_score or 0) >= indexes.HIGH_PERCENT)

    def _conditions(self) -> Iterator[ColumnElement[bool]]:
        wanted = self.wanted
        yield StoredComment.channel_id == self.channel_id
        yield indexes.NOTABLE if self._is_notable else TABS[wanted.tab][0]
        for column, value in [
            (StoredComment.topic, wanted.topic),
            (StoredComment.video_id, wanted.video),
            (StoredComment.thread_id, wanted.thread),
            (StoredComment.text_hash, wanted.copies),
        ]:
            if value is not None:
                yield column == value
        if wanted.kind:
            yield StoredComment.kind_bits.bitwise_and(KIND_BITS[wanted.kind]) != 0
            # Implied by the line above, but PostgreSQL can test only this form within an index.
            yield StoredComment.kind_bits >= KIND_BITS[wanted.kind]
        if wanted.author:
            yield StoredComment.author_id.in_(self._author_ids)
        if wanted.start:
            yield StoredComment.published_at >= wanted.start
        if wanted.end:
            yield StoredComment.published_at < wanted.end
        # Scores are shown rounded, and a filter must agree with what is shown.
        if wanted.min_score is not None:
            yield StoredComment.score >= (wanted.min_score - 0.5) / 100
        if wanted.max_score is not None:
            yield StoredComment.score < (wanted.max_score + 0.5) / 100
        if self._terms and not self._led_by_words:
            yield search.postgresql_match(self._terms)
        for fragment in self._fragments:
            yield StoredComment.text.icontains(fragment, autoescape=True)


def select_comments(channel_id: int, wanted: CommentFilter) -> Select[StoredComment]:
    """Every match, in no particular order."""
    return Selection(channel_id, wanted).select(StoredComment)
