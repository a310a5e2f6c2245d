"""Turns a filter into SQL."""

import operator
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Index, Select, asc, desc, func, select, true, tuple_

from replyguard_server.database import db, is_sqlite
from replyguard_server.database.planning import using
from replyguard_server.review import search
from replyguard_server.review.authors import author_ids_for
from replyguard_server.review.filters import CommentFilter, Sort, Tab
from replyguard_server.tables import comment_indexes as indexes
from replyguard_server.tables.comments import KIND_BITS, StoredComment

AnySelect = Select[*tuple[Any, ...]]

# Counting further would cost time and tell a person nothing more.
COUNT_LIMIT = 500
SEARCH_COUNT_LIMIT = 100

TABS: dict[Tab, tuple[ColumnElement[bool], Index]] = {
    Tab.REVIEW: (indexes.WAITING, indexes.WAITING_BY_TIME),
    Tab.SPAM: (indexes.SPAM, indexes.SPAM_BY_TIME),
    Tab.HELD: (indexes.HELD, indexes.HELD_BY_TIME),
    Tab.SET_ASIDE: (indexes.SET_ASIDE, indexes.SET_ASIDE_BY_TIME),
    Tab.DECIDED: (indexes.DECIDED, indexes.DECIDED_BY_TIME),
    Tab.UNCHECKED: (indexes.UNCHECKED, indexes.UNCHECKED_BY_TIME),
    Tab.ABUSIVE: (indexes.ABUSE, indexes.ABUSE_BY_TIME),
    Tab.ALL: (true(), indexes.ALL_BY_TIME),
}
# The tabs that come by priority, with copies as one. Each has an index by priority and one by text.
GROUPED_TABS = {
    Tab.REVIEW: (indexes.WAITING_BY_PRIORITY, indexes.WAITING_BY_TEXT),
    Tab.SPAM: (indexes.SPAM_BY_PRIORITY, indexes.SPAM_BY_TEXT),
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

    def select(self, *columns: Any, index: Index | None = None) -> AnySelect:
        """`index` serves in place of the tab's own, unless the filter has a narrower one."""
        query = select(*columns).select_from(StoredComment).where(*self._conditions())
        if self._led_by_words:
            match = search.sqlite_match(self._terms, self.channel_id, self.wanted, self._author_ids)
            query = query.join(search.comment_words, search.KEY_IS_THE_COMMENT).where(match)
            return query.with_hint(StoredComment, "NOT INDEXED", "sqlite")
        return using(self._best_index(index), query)

    def by_time(self, *columns: Any, after: tuple[datetime, int] | None = None) -> AnySelect:
        """Newest first, unless the filter says oldest. `after` is the time and id of the last one seen."""
        direction, follows = (asc, operator.gt) if self.wanted.order is Sort.OLDEST else (desc, operator.lt)
        query = self.select(*columns)
        if self._led_by_words:
            query = query.order_by(direction(search.KEY))
            return query.where(follows(search.KEY, search.key_of(*after))) if after else query
        place = (StoredComment.published_at, StoredComment.id)
        query = query.order_by(*map(direction, place))
        return query.where(follows(tuple_(*place), after)) if after else query

    def by_priority(self, *columns: Any) -> AnySelect:
        return self.select(*columns, index=GROUPED_TABS[self.wanted.tab][0]).where(self._on_its_own)

    def liked(self, *columns: Any) -> AnySelect:
        if self.wanted.tab is Tab.ALL:
            return self.select(*columns, index=indexes.ALL_BY_LIKES).where(indexes.LIKED)
        # Worded so that PostgreSQL cannot take that index, and look up every comment's tab in the table.
        return self.select(*columns).where(StoredComment.likes != 0)

    def copies_of(self, text_hashes: Collection[int], *columns: Any) -> AnySelect:
        query = self.select(*columns, index=self._text_index)
        return query.where(StoredComment.text_hash.in_(text_hashes), self._on_its_own)

    def count(self, *conditions: ColumnElement[bool]) -> Count:
        limit = SEARCH_COUNT_LIMIT if self.wanted.q else COUNT_LIMIT
        matches = self.select(StoredComment.id).where(*conditions).limit(limit + 1).subquery()
        found = db.session.scalars(select(func.count()).select_from(matches)).one()
        return Count(min(found, limit), found > limit)

    def total(self) -> int:
        """Unlike count, this takes longer the more comments match."""
        total: int = db.session.scalars(self.select(func.count())).one()
        return total

    def _best_index(self, preferred: Index | None) -> Index:
        wanted = self.wanted
        if wanted.thread:
            return indexes.ALL_BY_THREAD
        if wanted.author:
            return indexes.ABUSE_BY_AUTHOR if wanted.tab is Tab.ABUSIVE else indexes.ALL_BY_AUTHOR
        if self._is_notable:
            return indexes.NOTABLE_BY_TIME
        if preferred is not None:
            return preferred
        if wanted.tab is Tab.SPAM and wanted.campaign:
            return indexes.SPAM_BY_CAMPAIGN
        if wanted.copies is not None and self._text_index is not None:
            return self._text_index
        if wanted.tab is Tab.ABUSIVE and (wanted.video or wanted.topic):
            return indexes.ABUSE_BY_VIDEO if wanted.video else indexes.ABUSE_BY_TOPIC
        if wanted.tab is Tab.ALL and (wanted.video or wanted.language):
            return indexes.ALL_BY_VIDEO if wanted.video else indexes.ALL_BY_LANGUAGE
        return TABS[wanted.tab][1]

    @property
    def _on_its_own(self) -> ColumnElement[bool]:
        """A campaign's comments are on its card, and so on no other."""
        return StoredComment.campaign_id.is_(None) if self.wanted.tab is Tab.SPAM else true()

    @property
    def _text_index(self) -> Index | None:
        return GROUPED_TABS[self.wanted.tab][1] if self.wanted.tab in GROUPED_TABS else None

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
            (StoredComment.language, wanted.language),
            (StoredComment.video_id, wanted.video),
            (StoredComment.thread_id, wanted.thread),
            (StoredComment.text_hash, wanted.copies),
            (StoredComment.campaign_id, wanted.campaign),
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
        low, high = wanted.score_range
        if wanted.min_score is not None:
            yield StoredComment.score >= low
        if wanted.max_score is not None:
            yield StoredComment.score < high
        if self._terms and not self._led_by_words:
            yield search.postgresql_match(self._terms)
        for fragment in self._fragments:
            yield StoredComment.text.icontains(fragment, autoescape=True)


def select_comments(channel_id: int, wanted: CommentFilter) -> Select[StoredComment]:
    """Every match, in no particular order."""
    return Selection(channel_id, wanted).select(StoredComment)
