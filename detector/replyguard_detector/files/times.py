"""The times in a file. Whether 01/02/2024 is in January is settled for the file as a whole."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from replyguard_detector.files.limits import FileError
from replyguard_detector.files.records import Record

DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2\d\d")
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def day_comes_first(records: Iterable[Record]) -> bool:
    doubtful = None
    for record in records:
        if match := DAY_AND_MONTH.match(record.time or ""):
            first, second = int(match[1]), int(match[3])
            if max(first, second) > 12 or match[2] == ".":
                return second <= 12
            if first != second:
                doubtful = doubtful or record
    if doubtful:
        raise FileError(
            f"{doubtful.place}: The date {doubtful.time!r} could have the day or the month first. "
            "Write dates as 2024-12-31."
        )
    return False


def time_of(record: Record, day_first: bool) -> datetime | None:
    """A time without a zone is taken as UTC. None where it is absent or relative, as in "2 years ago"."""
    if record.time is None:
        return None
    with suppress(ValueError, OverflowError, OSError):
        time = _parse(record.time, day_first)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def _parse(text: str, day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if not re.fullmatch(r"\d+(\.\d+)?", text):
        return parser.parse(text[:100], dayfirst=day_first and bool(DAY_AND_MONTH.match(text)))
    number = float(text)
    if number < 1e5:
        return SPREADSHEET_EPOCH + timedelta(days=number)
    return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
