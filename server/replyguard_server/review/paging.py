"""One page of a selection. A cursor names the last item seen, so a deep page costs no more than the first."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from sqlalchemy import func, select, tuple_
from sqlalchemy.orm import joinedload

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import Kind
from replyguard_server.database import db
from replyguard_server.review.filters import LARGEST_ID, Moment, Tab, TextHash
from replyguard_server.review.selection import GROUPED_TABS, Selection
from replyguard_server.tables.comments import KIND_BITS, StoredComment

PAGE_SIZE = 25

_Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]
TIME_CURSOR = TypeAdapter(tuple[Moment, _Number])
THREAT_CURSOR = TypeAdapter(tuple[_Number, Moment, _Number])
PRIORITY_CURSOR = TypeAdapter(tuple[_Number, TextHash])


@dataclass
class Page:
    comments: list[StoredComment]
    # For each comment that stands for copies of its text, how many they are in all.
    copies: dict[int, int]
    next_cursor: str | None


def is_grouped(selection: Selection) -> bool:
    """The queue and the spam come worst first, with copies as one. Searches come newest first."""
    wanted = selection.wanted
    return wanted.tab in GROUPED_TABS and not wanted.q and wanted.copies is None


def has_threats_first(selection: Selection) -> bool:
    """A held threat is out of the queue, and must not sink among the other holds."""
    return selection.wanted.tab is Tab.HELD and not selection.wanted.q


def page_of(selection: Selection, cursor: str | None) -> Page:
    if has_threats_first(selection):
        return _threats_first(selection, cursor)
    return _worst_first(selection, cursor) if is_grouped(selection) else newest_page(selection, cursor)


def newest_page(selection: Selection, cursor: str | None, size: int = PAGE_SIZE) -> Page:
    after: tuple[datetime, int] | None = _parse(TIME_CURSOR, cursor)
    ids = db.session.scalars(selection.newest_first(StoredComment.id, after=after).limit(size + 1)).all()
    comments = load_comments(selection.channel_id, list(ids[:size]))
    if len(ids) <= size or not comments:
        return Page(comments, {}, None)
    return Page(comments, {}, f"{comments[-1].published_at.isoformat()}_{comments[-1].id}")


def _threats_first(selection: Selection, cursor: str | None) -> Page:
    is_threat = StoredComment.kind_bits.bitwise_and(KIND_BITS[Kind.THREAT])
    order = (is_threat, StoredComment.published_at, StoredComment.id)
    query = selection.select(*order).order_by(*(part.desc() for part in order))
    if after := _parse(THREAT_CURSOR, cursor):
        query = query.where(tuple_(*order) < after)
    rows = db.session.execute(query.limit(PAGE_SIZE + 1)).all()
    comments = load_comments(selection.channel_id, [id for _, _, id in rows[:PAGE_SIZE]])
    if len(rows) <= PAGE_SIZE:
        return Page(comments, {}, None)
    threat, published_at, id = rows[PAGE_SIZE - 1]
    return Page(comments, {}, f"{threat}_{published_at.isoformat()}_{id}")


def _worst_first(selection: Selection, cursor: str | None) -> Page:
    group = (StoredComment.priority, StoredComment.text_hash)
    query = selection.select(*group, func.max(StoredComment.id)).group_by(*group)
    if after := _parse(PRIORITY_CURSOR, cursor):
        query = query.where(tuple_(*group) < after)
    rows = db.session.execute(query.order_by(*(part.desc() for part in group)).limit(PAGE_SIZE + 1)).all()
    groups = rows[:PAGE_SIZE]

    # Copies can differ in priority, through their threads. They all belong where the worst of them stands.
    hashes = [text_hash for _, text_hash, _ in groups]
    totals = selection.copies_of(
        hashes, StoredComment.text_hash, func.max(StoredComment.priority), func.count()
    )
    counts = {
        (worst, text_hash): count
        for text_hash, worst, count in db.session.execute(totals.group_by(StoredComment.text_hash))
    }
    leaders = {
        id: counts[priority, text_hash]
        for priority, text_hash, id in groups
        if (priority, text_hash) in counts
    }
    return Page(
        load_comments(selection.channel_id, list(leaders)),
        {id: count for id, count in leaders.items() if count > 1},
        "{}_{}".format(*groups[-1]) if len(rows) > PAGE_SIZE else None,
    )


def load_comments(channel_id: int, ids: list[int]) -> list[StoredComment]:
    """In the order given, without any that belong to another channel."""
    query = select(StoredComment).where(StoredComment.id.in_(ids)).options(joinedload(StoredComment.video))
    found = {comment.id: comment for comment in db.session.scalars(query) if comment.channel_id == channel_id}
    return [found[id] for id in ids if id in found]


def _parse(shape: TypeAdapter[Any], cursor: str | None) -> Any:
    try:
        return shape.validate_python(cursor.split("_")) if cursor else None
    except ValidationError:
        raise ReplyguardError(
            "This link to a later page is broken. Start again from the first page."
        ) from None
