"""Counts of abuse. They rest on a comment's own words or on a person's rejection, never on its thread."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from sqlalchemy import column, func, select, values

from replyguard_detector.verdict import Topic
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.review.authors import name_of
from replyguard_server.review.filters import CommentFilter, Tab
from replyguard_server.review.selection import Selection
from replyguard_server.tables.base import UtcDateTime
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comment_indexes import ABUSE_BY_AUTHOR, ABUSE_BY_VIDEO
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.pile_ons import PileOn

MOST_BARS = 60
BAR_DAYS = (1, 7, 28, 91, 364)
RANKED = 8


@dataclass
class Bar:
    first_day: date
    last_day: date
    counts: dict[Topic, int]


class RankedVideo(NamedTuple):
    video: Video
    abusive: int


class Offender(NamedTuple):
    author_id: str
    name: str | None
    abusive: int


class Target(NamedTuple):
    author_id: str
    name: str | None
    pile_ons: int
    attacks: int


def abuse_in(channel_id: int, days: int = 0, **narrowing: Any) -> Selection:
    """Whole days up to today, so that the bars of a chart add up to the total. 0 days is all time."""
    since = now().date() - timedelta(days=days - 1) if days else None
    return Selection(channel_id, CommentFilter(tab=Tab.ABUSIVE, since=since, **narrowing))


def timeline(abuse: Selection) -> list[Bar]:
    """Bars of equal length that cover the selection. Empty if it is."""
    times = abuse.select(StoredComment.published_at).limit(1)
    earliest = db.session.scalar(times.order_by(StoredComment.published_at))
    latest = db.session.scalar(times.order_by(StoredComment.published_at.desc()))
    if earliest is None or latest is None:
        return []
    first_day = abuse.wanted.since or earliest.date()
    last_day = max(latest.date(), now().date()) if abuse.wanted.since else latest.date()
    days = (last_day - first_day).days + 1
    length = next((length for length in BAR_DAYS if days <= length * MOST_BARS), days // MOST_BARS + 1)
    periods = [
        (first_day + timedelta(days=offset), first_day + timedelta(days=min(offset + length, days) - 1))
        for offset in range(0, days, length)
    ]
    counts = _count_by_topic(abuse.changed(since=None), periods)
    return [Bar(*period, by_topic) for period, by_topic in zip(periods, counts, strict=True)]


def _count_by_topic(abuse: Selection, periods: list[tuple[date, date]]) -> list[dict[Topic, int]]:
    """Counts ranges of the index, which is several times quicker than sorting the comments into days."""
    rows = [
        (datetime.combine(first, time.min, UTC), datetime.combine(last, time.max, UTC))
        for first, last in periods
    ]
    period = (
        values(column("opens", UtcDateTime), column("closes", UtcDateTime), name="period").data(rows).cte()
    )
    within = StoredComment.published_at.between(period.c.opens, period.c.closes)
    counts = [
        abuse.changed(topic=topic).select(func.count()).where(within).scalar_subquery() for topic in Topic
    ]
    query = select(*counts).select_from(period).order_by(period.c.opens)
    return [dict(zip(Topic, row, strict=True)) for row in db.session.execute(query)]


def worst_videos(abuse: Selection) -> list[RankedVideo]:
    under_video = using(ABUSE_BY_VIDEO, abuse.select(func.count()).where(StoredComment.video_id == Video.id))
    count = under_video.scalar_subquery().label("abusive")
    query = select(Video, count).filter_by(channel_id=abuse.channel_id).order_by(count.desc(), Video.id)
    return [
        RankedVideo(video, abusive) for video, abusive in db.session.execute(query.limit(RANKED)) if abusive
    ]


def repeat_offenders(abuse: Selection) -> list[Offender]:
    author, count = StoredComment.author_id, func.count()
    query = abuse.select(author, count).where(author.is_not(None)).group_by(author).having(count > 1)
    query = query.order_by(count.desc(), author).limit(RANKED)
    rows = db.session.execute(query if abuse.wanted.video else using(ABUSE_BY_AUTHOR, query)).all()
    return [Offender(author_id, name_of(abuse.channel_id, author_id), abusive) for author_id, abusive in rows]


def people_under_attack(pile_ons: Sequence[PileOn]) -> list[Target]:
    """Those whose own comment was not abusive, yet drew a pile-on."""
    drawn = defaultdict(list)
    for pile_on in pile_ons:
        if pile_on.target_id:
            drawn[pile_on.target_id].append(pile_on)
    targets = [
        Target(author_id, theirs[0].target_name, len(theirs), sum(pile_on.comments for pile_on in theirs))
        for author_id, theirs in drawn.items()
    ]
    return sorted(targets, key=lambda target: -target.attacks)[:RANKED]


def pile_ons_under(video: Video) -> Sequence[PileOn]:
    query = select(PileOn).filter_by(video_id=video.id).order_by(PileOn.last_at.desc())
    return db.session.scalars(query.limit(RANKED)).all()
