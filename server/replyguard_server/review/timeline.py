"""How many comments a channel or a video had over time, and how many of them were abuse."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from sqlalchemy import ColumnElement, Select, column, func, select, values
from sqlalchemy.orm import InstrumentedAttribute

from replyguard_detector.verdict import Topic
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.review.filters import CommentFilter, Tab
from replyguard_server.review.selection import Selection
from replyguard_server.tables.base import UtcDateTime
from replyguard_server.tables.comment_indexes import ALL_BY_VIDEO
from replyguard_server.tables.comments import CommentTotal, StoredComment

Time = InstrumentedAttribute[datetime]

HOUR = timedelta(hours=1)
FEWEST_HOURS = 12
MOST_BARS = 60
BAR_DAYS = (1, 7, 28, 91, 364)


@dataclass
class Period:
    opens: datetime
    # The first moment that is left out.
    closes: datetime
    comments: int
    unchecked: int
    abusive: dict[Topic, int]

    @property
    def abuse_rate(self) -> float | None:
        """Of the checked comments, since an unchecked one is not known to be clean."""
        checked = self.comments - self.unchecked
        return sum(self.abusive.values()) / checked if checked > 0 else None


def timeline(abuse: Selection) -> list[Period]:
    """Periods of equal length, from the selection's start or else the first comment. Empty without any."""
    wanted = abuse.wanted
    query, time = _all_comments(abuse)
    earliest, latest = (db.session.scalar(query.with_only_columns(end(time))) for end in (func.min, func.max))
    if earliest is None or latest is None:
        return []
    if wanted.start:
        earliest, latest = max(earliest, wanted.start), max(latest, now())
    is_young = latest - earliest < (MOST_BARS - 1) * HOUR
    return _count(abuse, (_hours if is_young else _days)(wanted, earliest, latest))


def whole(periods: list[Period]) -> Period:
    return Period(
        periods[0].opens,
        periods[-1].closes,
        sum(period.comments for period in periods),
        sum(period.unchecked for period in periods),
        {topic: sum(period.abusive[topic] for period in periods) for topic in Topic},
    )


def period_before(abuse: Selection) -> Period | None:
    """As many days again. None for all time."""
    start, days = abuse.wanted.start, abuse.wanted.days
    return _count(abuse, [start - timedelta(days=days), start])[0] if start and days else None


def _hours(wanted: CommentFilter, earliest: datetime, latest: datetime) -> list[datetime]:
    last = latest.astimezone(wanted.zone).replace(minute=0, second=0, microsecond=0).astimezone(UTC)
    hours = max(FEWEST_HOURS - 1, -((earliest - last) // HOUR))
    return [last + offset * HOUR for offset in range(-hours, 2)]


def _days(wanted: CommentFilter, earliest: datetime, latest: datetime) -> list[datetime]:
    first = wanted.day_of(earliest)
    days = (wanted.day_of(latest) - first).days + 1
    length = next((length for length in BAR_DAYS if days <= length * MOST_BARS), days // MOST_BARS + 1)
    return [wanted.midnight(first + timedelta(days=offset)) for offset in (*range(0, days, length), days)]


def _all_comments(abuse: Selection) -> tuple[Select[int], Time]:
    """A query for their number, and its column of time."""
    if video_id := abuse.wanted.video:
        under_video = select(func.count()).where(StoredComment.video_id == video_id)
        return using(ALL_BY_VIDEO, under_video), StoredComment.published_at
    return select(func.sum(CommentTotal.comments)).filter_by(
        channel_id=abuse.channel_id
    ), CommentTotal.opens_at


def _count(abuse: Selection, bounds: list[datetime]) -> list[Period]:
    """Counts ranges of the indexes, which is several times quicker than sorting the comments into periods."""
    spans = list(pairwise(bounds))
    names = (column("opens", UtcDateTime), column("closes", UtcDateTime))
    period = values(*names, name="period").data(spans).cte()

    def within(query: Select[int], time: Time = StoredComment.published_at) -> ColumnElement[int]:
        return query.where(time >= period.c.opens, time < period.c.closes).scalar_subquery()

    lists = [
        abuse.changed(days=0, tab=Tab.UNCHECKED),
        *(abuse.changed(days=0, topic=topic) for topic in Topic),
    ]
    counts = [within(*_all_comments(abuse)), *(within(each.select(func.count())) for each in lists)]
    rows = db.session.execute(select(*counts).select_from(period).order_by(period.c.opens))
    return [
        Period(*span, comments or 0, unchecked, dict(zip(Topic, abusive, strict=True)))
        for span, (comments, unchecked, *abusive) in zip(spans, rows, strict=True)
    ]
