"""Counts of abuse. They rest on a comment's own words or on a person's rejection, never on its thread."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.review.authors import name_of
from replyguard_server.review.filters import CommentFilter, Tab, attacks_of
from replyguard_server.review.selection import Selection
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comment_indexes import (
    ABUSE_BY_AUTHOR,
    ABUSE_BY_TOPIC,
    ABUSE_BY_VIDEO,
    FOUND_SPAM,
    FOUND_SPAM_BY_TIME,
)
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.pile_ons import PileOn

RANKED = 8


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


def rejected_unscored(abuse: Selection) -> int:
    """These have no topic, and so are in no bar of a chart."""
    query = abuse.select(func.count(), index=ABUSE_BY_TOPIC).where(StoredComment.topic.is_(None))
    total: int = db.session.scalars(query).one()
    return total


def spam_found(selection: Selection) -> int:
    """In the selection's period and under its video, whatever was decided but to keep it."""
    query = selection.changed(tab=Tab.ALL).select(func.count(), index=FOUND_SPAM_BY_TIME).where(FOUND_SPAM)
    total: int = db.session.scalars(query).one()
    return total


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
