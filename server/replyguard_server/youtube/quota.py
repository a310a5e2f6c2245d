"""The ledger of the daily quota, shared by every process.

A call costs its units whatever becomes of the caller's work, so calls are charged on a connection of their
own, apart from the caller's session.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select, update

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import current_settings
from replyguard_server.tables.installation import QuotaDay
from replyguard_server.youtube.errors import QuotaError

PACIFIC = ZoneInfo("America/Los_Angeles")
MODERATION_RESERVE = 0.3
# Neither reading nor any other decision may spend this last share.
THREAT_RESERVE = 0.05
# Once YouTube says that the quota is gone, it is asked again this often, since its reset can come late.
PROBE_INTERVAL = timedelta(minutes=30)


@dataclass(frozen=True)
class Usage:
    reading: int
    moderating: int
    limit: int
    resets_at: datetime
    # Set while YouTube itself refuses for want of quota.
    paused_until: datetime | None

    @property
    def used(self) -> int:
        return self.reading + self.moderating

    @property
    def left(self) -> int:
        return 0 if self.paused_until else max(0, self.limit - self.used)

    @property
    def reading_limit(self) -> int:
        reserved = max(self.moderating + self.limit * THREAT_RESERVE, self.limit * MODERATION_RESERVE)
        return max(0, self.limit - round(reserved))

    @property
    def left_for_reading(self) -> int:
        return max(0, min(self.left, self.reading_limit - self.reading))

    @property
    def resumes_at(self) -> datetime:
        return self.paused_until or self.resets_at


def today() -> date:
    return now().astimezone(PACIFIC).date()


def _next_reset() -> datetime:
    return datetime.combine(today() + timedelta(days=1), time(), PACIFIC).astimezone(UTC)


def _usage(reading: int, moderating: int, paused_until: datetime | None) -> Usage:
    paused_until = paused_until if paused_until and paused_until > now() else None
    return Usage(reading, moderating, current_settings().youtube_daily_quota, _next_reset(), paused_until)


_COLUMNS = (QuotaDay.reading, QuotaDay.moderating, QuotaDay.paused_until)


def usage() -> Usage:
    row = db.session.execute(select(*_COLUMNS).filter_by(day=today())).first()
    return _usage(*row) if row else _usage(0, 0, None)


def charge(units: int, moderating: bool) -> None:
    """Book the units, or raise QuotaError. Only moderating may spend the reserve."""
    day, account = today(), QuotaDay.moderating if moderating else QuotaDay.reading
    # The write locks the day's row, so that the units left cannot be spent twice.
    book = update(QuotaDay).filter_by(day=day).values({account: account + units}).returning(*_COLUMNS)
    new_day = upsert(QuotaDay).values(day=day, reading=0, moderating=0).on_conflict_do_nothing()
    with db.engine.begin() as connection:
        while (row := connection.execute(book).first()) is None:
            connection.execute(new_day)
        after = _usage(*row)
        overdrawn = after.used > after.limit or (not moderating and after.reading > after.reading_limit)
        if after.paused_until or overdrawn:
            raise QuotaError(after.resumes_at, after.left + units if after.left and not moderating else 0)


def pause() -> QuotaError:
    """Stop all work, since YouTube says that the quota is gone."""
    until = min(now() + PROBE_INTERVAL, _next_reset())
    with db.engine.begin() as connection:
        connection.execute(update(QuotaDay).filter_by(day=today()).values(paused_until=until))
    return QuotaError(until)


@transaction()
def resume() -> None:
    """Let the next request find out whether the quota is back."""
    db.session.execute(update(QuotaDay).filter_by(day=today()).values(paused_until=None))
