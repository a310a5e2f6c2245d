"""One page of a selection. A cursor names the last item seen, so a deep page costs no more than the first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError
from sqlalchemy import SQLColumnExpression, func, select, tuple_
from sqlalchemy.orm import joinedload

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import Kind
from replyguard_server.database import db
from replyguard_server.review.campaigns import Campaign, campaigns_of
from replyguard_server.review.filters import LARGEST_ID, Moment, Sort, Tab, TextHash
from replyguard_server.review.selection import GROUPED_TABS, AnySelect, Selection
from replyguard_server.tables.comments import KIND_BITS, StoredComment

PAGE_SIZE = 25
CAMPAIGNS_ON_A_PAGE = 8

_Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]
TIME_CURSOR = TypeAdapter(tuple[Moment, _Number])
RANK_CURSOR = TypeAdapter(tuple[_Number, Moment, _Number])
PRIORITY_CURSOR = TypeAdapter(tuple[_Number, TextHash])
CAMPAIGN_CURSOR = TypeAdapter(tuple[Literal["campaign"], _Number])


@dataclass
class Page:
    comments: list[StoredComment]
    # For each comment that stands for copies of its text, how many they are in all.
    copies: dict[int, int]
    next_cursor: str | None
    # For each comment that stands for a campaign, that campaign and one comment for each of its texts.
    campaigns: dict[int, tuple[Campaign, list[StoredComment]]] = field(default_factory=dict)


def page_of(selection: Selection, cursor: str | None) -> Page:
    wanted = selection.wanted
    if wanted.order is Sort.LIKES:
        return _by_rank(selection, cursor, StoredComment.likes, selection.liked)
    if wanted.order is not Sort.WORST:
        return _by_time(selection, cursor)
    if wanted.tab is Tab.SPAM and (not cursor or cursor.startswith("campaign")):
        return _campaigns_first(selection, cursor)
    if wanted.tab in GROUPED_TABS:
        return _worst_first(selection, cursor)
    # A held threat is out of the queue, and must not sink among the other holds.
    is_threat = StoredComment.kind_bits.bitwise_and(KIND_BITS[Kind.THREAT])
    return _by_rank(
        selection, cursor, is_threat, lambda *order: selection.select(*order).where(is_threat != 0)
    )


def _by_time(selection: Selection, cursor: str | None) -> Page:
    query = selection.by_time(StoredComment.published_at, StoredComment.id, after=_parse(TIME_CURSOR, cursor))
    return _page(selection, db.session.execute(query.limit(PAGE_SIZE + 1)).all())


def _by_rank(
    selection: Selection, cursor: str | None, rank: SQLColumnExpression[int], ranked: Callable[..., AnySelect]
) -> Page:
    """Highest first, then newest. `ranked` selects those above 0, so that the others need no sorting."""
    order, after = (rank, StoredComment.published_at, StoredComment.id), _parse(RANK_CURSOR, cursor)
    is_past_ranked = after and not after[0]
    rows: list[Any] = []
    if not is_past_ranked:
        query = ranked(*order).order_by(*(part.desc() for part in order)).limit(PAGE_SIZE + 1)
        rows += db.session.execute(query.where(tuple_(*order) < after) if after else query)
    if len(rows) <= PAGE_SIZE:
        rest = selection.by_time(*order, after=after[1:] if is_past_ranked else None).where(rank == 0)
        rows += db.session.execute(rest.limit(PAGE_SIZE + 1 - len(rows)))
    return _page(selection, rows)


def _page(selection: Selection, rows: Sequence[Any]) -> Page:
    """Each row is a place in the order, and ends with a time and an id."""
    comments = load_comments(selection.channel_id, [row[-1] for row in rows[:PAGE_SIZE]])
    if len(rows) <= PAGE_SIZE:
        return Page(comments, {}, None)
    *rank, published_at, id = rows[PAGE_SIZE - 1]
    return Page(comments, {}, "_".join(map(str, [*rank, published_at.isoformat(), id])))


def _campaigns_first(selection: Selection, cursor: str | None) -> Page:
    _, before = _parse(CAMPAIGN_CURSOR, cursor) or (None, None)
    campaigns = campaigns_of(selection, before, CAMPAIGNS_ON_A_PAGE)
    is_full = len(campaigns) == CAMPAIGNS_ON_A_PAGE
    page = Page([], {}, f"campaign_{campaigns[-1].id}") if is_full else _worst_first(selection, None)
    for campaign in reversed(campaigns):
        shown = load_comments(selection.channel_id, list(campaign.copies))
        page.comments.insert(0, shown[0])
        if len(campaign.comment_ids) > 1:
            page.campaigns[shown[0].id] = (campaign, shown)
    return page


def _worst_first(selection: Selection, cursor: str | None) -> Page:
    group = (StoredComment.priority, StoredComment.text_hash)
    query = selection.by_priority(*group, func.max(StoredComment.id)).group_by(*group)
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


def newest_id() -> int:
    """Whatever is stored from now on has a higher one."""
    return db.session.scalar(select(func.max(StoredComment.id))) or 0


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
