"""What each kind of sync task remembers between runs.

These are stored as JSON, so a new field needs a default and an existing field keeps its name.
"""

from datetime import UTC, datetime

from pydantic import BaseModel, Field

from replyguard_server.clock import now

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Cursor(BaseModel):
    """A place in one of YouTube's paged listings."""

    token: str | None = None
    started_at: datetime = Field(default_factory=now)
    pages: int = 0
    # Empty pages in a row.
    empty: int = 0
    # Checksums of two earlier pages, by which a listing that loops is noticed.
    marks: tuple[int, int] = (0, 0)


class TaskState(BaseModel):
    # Set while a listing is partly read.
    cursor: Cursor | None = None


class CatchUpState(TaskState):
    # Threads older than this are stored already.
    until: datetime | None = None


class RepliesState(TaskState):
    # How many replies YouTube says that the thread has.
    total: int
    # Read every page, even once the count matches.
    whole: bool


class CheckState(TaskState):
    ids: list[int]
    # The comments are stored as held, and the held listing no longer has them.
    held: bool


class UploadsState(TaskState):
    # When the listing was last read to its end.
    listed_at: datetime | None = None


class ScanRequest(BaseModel):
    """A person asked for a scan. A deep one reads every comment, whatever the counts say."""

    deep: bool


class CountsState(TaskState):
    # The id of the last video counted in this round.
    after: int = 0
    # The wait before the next round, which grows with each call of this one.
    seconds: float = 0
    request: ScanRequest | None = None


class HeldState(TaskState):
    pages: int = 0
    # Threads that may have more held replies than the listing shows.
    crowded: list[str] = []
    # The held comments that the last complete listing lacked.
    missing: list[int] = []
    # When the listing is next read to its end.
    whole_at: datetime | None = None


class RefreshState(TaskState):
    # The refresh time and id of the last comment that was queued for a check.
    after: tuple[datetime, int] | None = None


class VideoState(TaskState):
    # Read every page; every reply too; at least one more page.
    whole: bool = False
    deep: bool = False
    more: bool = False
    # A person is waiting for the result.
    requested: bool = False
    # YouTube's count of comments when this reading began.
    count: int | None = None
    counted_at: datetime = LONG_AGO
    # The last page is read, and whether the listing may have been cut short.
    ended: bool = False
    doubtful: bool = False
