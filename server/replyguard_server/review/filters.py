"""Which comments to show, as it is written in a URL."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import Kind, Topic
from replyguard_server.clock import now
from replyguard_server.database import storable

LARGEST_ID = 2**31 - 1

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))]
Percent = Annotated[int, Field(ge=0, le=100)]
TextHash = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Words = Annotated[str, Field(max_length=200), AfterValidator(storable)]


class Tab(StrEnum):
    REVIEW = "review"
    HELD = "held"
    DECIDED = "decided"
    UNCHECKED = "unchecked"
    ABUSIVE = "abusive"
    ALL = "all"


class CommentFilter(BaseModel, frozen=True):
    tab: Tab = Tab.ALL
    q: Words | None = None
    topic: Topic | None = None
    kind: Kind | None = None
    video: int | None = Field(None, ge=1, le=LARGEST_ID)
    # An author's id, or the name that they comment under.
    author: Words | None = None
    thread: Words | None = None
    # The text_hash that the copies share.
    copies: TextHash | None = None
    # The last so many days; 0 for all time. Dates, which are inclusive and in UTC, take precedence.
    days: int = Field(0, ge=0, le=36_500)
    since: Day | None = None
    until: Day | None = None
    min_score: Percent | None = None
    max_score: Percent | None = None

    @model_validator(mode="after")
    def check_ranges(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("the first date is after the last")
        if self.max_score is not None and (self.min_score or 0) > self.max_score:
            raise ValueError("the lowest score is above the highest")
        return self

    @classmethod
    def from_query(cls, query: Mapping[str, str], **defaults: Any) -> Self:
        given = {name: value.strip() for name, value in query.items() if value.strip()}
        try:
            return cls.model_validate(defaults | given)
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
    def start(self) -> datetime | None:
        if self.since:
            return datetime.combine(self.since, time(), UTC)
        return now() - timedelta(days=self.days) if self.days and not self.until else None

    @property
    def end(self) -> datetime | None:
        """The first moment that is left out."""
        return datetime.combine(self.until + timedelta(days=1), time(), UTC) if self.until else None
