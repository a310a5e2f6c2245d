"""Which comments to show, as it is written in a URL."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError, model_validator

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import Kind, Topic
from replyguard_server.clock import now
from replyguard_server.database import storable
from replyguard_server.tables.pile_ons import PileOn

LARGEST_ID = 2**31 - 1

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))]
Moment = Annotated[AwareDatetime, Field(gt="0001-01-02T00:00:00Z", lt="9999-12-30T00:00:00Z")]
Percent = Annotated[int, Field(ge=0, le=100)]
TextHash = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Words = Annotated[str, Field(max_length=200), AfterValidator(storable)]


class Tab(StrEnum):
    REVIEW = "review"
    SPAM = "spam"
    HELD = "held"
    SET_ASIDE = "set_aside"
    DECIDED = "decided"
    UNCHECKED = "unchecked"
    ABUSIVE = "abusive"
    ALL = "all"


class Sort(StrEnum):
    WORST = "worst"
    NEWEST = "newest"
    OLDEST = "oldest"
    LIKES = "likes"


class CommentFilter(BaseModel, frozen=True):
    tab: Tab = Tab.ALL
    q: Words | None = None
    topic: Topic | None = None
    kind: Kind | None = None
    # A code, such as es.
    language: Words | None = None
    video: int | None = Field(None, ge=1, le=LARGEST_ID)
    # An author's id, or the name that they comment under.
    author: Words | None = None
    thread: Words | None = None
    # The text_hash that the copies share.
    copies: TextHash | None = None
    campaign: int | None = Field(None, ge=1, le=LARGEST_ID)
    # The reader's time zone, in which days begin. It is no part of an address.
    zone: ZoneInfo = Field(ZoneInfo("UTC"), exclude=True)
    # So many whole days, of which today is the last; 0 for all time.
    days: int = Field(0, ge=0, le=36_500)
    # Inclusive limits, by day and exact. A comment must be within the period and every limit.
    since: Day | None = None
    until: Day | None = None
    first_at: Moment | None = None
    last_at: Moment | None = None
    min_score: Percent | None = None
    max_score: Percent | None = None
    sort: Sort | None = None

    @model_validator(mode="after")
    def check_ranges(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("the first date is after the last")
        if self.max_score is not None and (self.min_score or 0) > self.max_score:
            raise ValueError("the lowest score is above the highest")
        return self

    @classmethod
    def from_query(cls, query: Mapping[str, str], zone: ZoneInfo, **defaults: Any) -> Self:
        given = {name: value.strip() for name, value in query.items() if value.strip()}
        try:
            return cls.model_validate(defaults | given | {"zone": zone})
        except ValidationError as error:
            problem = error.errors()[0]
            name = f" “{problem['loc'][0]}”" if problem["loc"] else ""
            cause = problem["msg"].removeprefix("Value error, ")
            raise ReplyguardError(f"The filter{name} is not valid: {cause}. Change or remove it.") from None

    def as_query(self, **changes: Any) -> dict[str, Any]:
        """The URL arguments for this filter. A change to None removes that argument."""
        query = self.model_dump(mode="json") | changes
        return {name: value for name, value in query.items() if value is not None}

    def changed(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @property
    def is_narrowed(self) -> bool:
        """Whether it asks for more than a tab and a period."""
        return bool(self.as_query().keys() - {"tab", "days", "sort"})

    @property
    def sorts(self) -> list[Sort]:
        """Those that this list offers, with its default first. The search index knows only times."""
        if self.q:
            return [Sort.NEWEST, Sort.OLDEST]
        has_worst = self.tab in (Tab.REVIEW, Tab.SPAM, Tab.HELD) and self.copies is None and not self.campaign
        return [sort for sort in Sort if has_worst or sort is not Sort.WORST]

    @property
    def order(self) -> Sort:
        return self.sort if self.sort and self.sort in self.sorts else self.sorts[0]

    @property
    def score_range(self) -> tuple[float, float]:
        """Without its end. Scores are shown rounded, and a filter must agree with what is shown."""
        highest = 100 if self.max_score is None else self.max_score
        return ((self.min_score or 0) - 0.5) / 100, (highest + 0.5) / 100

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone)

    @property
    def start(self) -> datetime | None:
        period = self.day_of(now()) - timedelta(days=self.days - 1) if self.days else None
        starts = [self.midnight(day) for day in (period, self.since) if day]
        return max(filter(None, [*starts, self.first_at]), default=None)

    @property
    def end(self) -> datetime | None:
        """The first moment that is left out."""
        after_day = self.midnight(self.until + timedelta(days=1)) if self.until else None
        after_moment = self.last_at and self.last_at + timedelta.resolution
        return min(filter(None, [after_day, after_moment]), default=None)


def attacks_of(pile_on: PileOn) -> CommentFilter:
    return CommentFilter(
        tab=Tab.ABUSIVE,
        video=pile_on.video_id,
        thread=pile_on.thread_id,
        first_at=pile_on.started_at,
        last_at=pile_on.last_at,
    )
