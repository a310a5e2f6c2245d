"""Counts of abuse. They rest on a comment's own words or on a person's rejection, never on its thread."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import column, func, select, values

from replyguard_detector.verdict import Topic
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.review.authors import name_of
from replyguard_server.review.filters import CommentFilter, attacks_of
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


class Attacks(NamedTuple):
    """A pile-on, counted as its list stands now."""

    pile_on: PileOn
    wanted: CommentFilter
    comments: int
    authors: int


def timeline(abuse: Selection) -> list[Bar]:
    """Bars of equal length that cover the selection. Empty if it is."""
    times = abuse.select(StoredComment.published_at).limit(1)
    earliest = db.session.scalar(times.order_by(StoredComment.published_at))
    latest = db.session.scalar(times.order_by(StoredComment.published_at.desc()))
    if earliest is None or latest is None:
        return []
    wanted = abuse.wanted
    first_day = wanted.day_of(wanted.start or earliest)
    last_day = wanted.day_of(max(latest, now()) if wanted.start else latest)
    days = (last_day - first_day).days + 1
    length = next((length for length in BAR_DAYS if days <= length * MOST_BARS), days // MOST_BARS + 1)
    periods = [
        (first_day + timedelta(days=offset), first_day + timedelta(days=min(offset + length, days) - 1))
        for offset in range(0, days, length)
    ]
    counts = _count_by_topic(abuse.changed(days=0), periods)
    return [Bar(*period, by_topic) for period, by_topic in zip(periods, counts, strict=True)]


def _count_by_topic(abuse: Selection, periods: list[tuple[date, date]]) -> list[dict[Topic, int]]:
    """Counts ranges of the index, which is several times quicker than sorting the comments into days."""
    midnight = abuse.wanted.midnight
    rows = [(midnight(first), midnight(last + timedelta(days=1))) for first, last in periods]
    period = (
        values(column("opens", UtcDateTime), column("closes", UtcDateTime), name="period").data(rows).cte()
    )
    within = (StoredComment.published_at >= period.c.opens) & (StoredComment.published_at < period.c.closes)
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


def count_attacks(pile_on: PileOn) -> Attacks:
    wanted = attacks_of(pile_on)
    counts = Selection(pile_on.channel_id, wanted).select(
        func.count(), func.count(StoredComment.author_id.distinct())
    )
    return Attacks(pile_on, wanted, *db.session.execute(counts).one())


def people_under_attack(pile_ons: Sequence[Attacks]) -> list[Target]:
    """Those whose own comment was not abusive, yet drew a pile-on."""
    drawn = defaultdict(list)
    for attacks in pile_ons:
        if target_id := attacks.pile_on.target_id:
            drawn[target_id].append(attacks)
    targets = [
        Target(author_id, theirs[0].pile_on.target_name, len(theirs), sum(each.comments for each in theirs))
        for author_id, theirs in drawn.items()
    ]
    return sorted(targets, key=lambda target: -target.attacks)[:RANKED]


def pile_ons_under(video: Video) -> Sequence[PileOn]:
    query = select(PileOn).filter_by(video_id=video.id).order_by(PileOn.last_at.desc())
    return db.session.scalars(query.limit(RANKED)).all()
