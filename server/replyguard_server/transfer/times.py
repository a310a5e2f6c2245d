"""The times in a file. Whether 01/02/2024 is in January is settled for the file as a whole."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from dateutil import parser

from replyguard_detector.files.limits import FileError
from replyguard_detector.files.records import Record
from replyguard_server.clock import now

# A weekday or a time of day may come first.
DAY_AND_MONTH = re.compile(r"(?:\d\d?:\d\d[\d:]*)?\D*(\d\d?)([/.-]) ?(\d\d?)\2 ?\d\d")
NUMBER = re.compile(r"\d+(\.\d+)?")
CLOCK = re.compile(r"\d\d?:\d\d|\d\d? ?[ap]\.?m", re.IGNORECASE)
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
MAX_CHARACTERS = 100
# The most used ones. Loading all two hundred takes several seconds.
LANGUAGES = 42
# dateparser tries every language on what it cannot read, so it is not asked about a whole column of that.
MAX_FAILURES_IN_A_ROW = 20


class Time(NamedTuple):
    # Where `as_written` is set, this is an estimate or None.
    moment: datetime | None
    # What the file said, if that is no full date: "2 years ago", or "" for nothing.
    as_written: str | None


class Times:
    """A time without a zone is taken as UTC."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._day_first = _day_comes_first(records)
        self._failures = 0
        self._read = lru_cache(maxsize=10_000)(self._read_anew)

    def of(self, record: Record) -> Time:
        if record.time is None:
            return Time(None, "")
        time = self._read(record.time[:MAX_CHARACTERS])
        of_day = record.time_of_day or ""
        if time.as_written is None and time.moment and not any(time.moment.timetuple()[3:6]):
            with suppress(ValueError, OverflowError):
                if CLOCK.match(of_day):
                    return Time(_in_utc(parser.parse(of_day[:MAX_CHARACTERS], default=time.moment)), None)
                if of_day.startswith("0."):
                    return Time(time.moment + timedelta(seconds=round(float(of_day) * 86_400)), None)
        return time

    def _read_anew(self, text: str) -> Time:
        with suppress(ValueError, OverflowError, OSError):
            return Time(_in_utc(_parse(text, self._day_first)), None)
        # Without a word, it is a part of a date or a place in the video.
        if self._failures < MAX_FAILURES_IN_A_ROW and re.search(r"[^\W\d]", text):
            self._failures += 1
            for reader, as_written in zip(self._readers, (None, text), strict=True):
                with suppress(ValueError, OverflowError):
                    if moment := reader.get_date_data(text.removesuffix("(edited)")).date_obj:
                        self._failures = 0
                        return Time(_in_utc(moment), as_written)
        return Time(None, text)

    @cached_property
    def _readers(self) -> list[Any]:
        """For full dates in many languages, and for times such as "2 years ago"."""
        from dateparser import DateDataParser  # It is slow to import, and few files need it.
        from dateparser.data import language_order

        reader = partial(DateDataParser, language_order[:LANGUAGES])
        return [
            reader(settings={"PARSERS": ["absolute-time"], "STRICT_PARSING": True}),
            reader(settings={"PARSERS": ["relative-time"], "RELATIVE_BASE": now().replace(tzinfo=None)}),
        ]


def _day_comes_first(records: Iterable[Record]) -> bool:
    doubtful, orders = None, set()
    for record in records:
        if match := DAY_AND_MONTH.match((record.time or "")[:MAX_CHARACTERS]):
            first, second = int(match[1]), int(match[3])
            if min(first, second) > 12:
                continue
            if max(first, second) > 12 or match[2] == ".":
                orders.add(second <= 12)
            elif first != second:
                doubtful = doubtful or record
    if doubtful and len(orders) != 1:
        raise FileError(
            f"{doubtful.place}: The date {doubtful.time!r} could have the day or the month first. "
            "Write dates as 2024-12-31."
        )
    return True in orders


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _parse(text: str, day_first: bool) -> datetime:
    if NUMBER.fullmatch(text) and len(text.partition(".")[0]) != len("20241231"):
        return _from_number(float(text))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    day_first = day_first and bool(DAY_AND_MONTH.match(text))
    # dateutil turns the sign of GMT+1 round, and fills in a missing part from its default.
    text = re.sub(r"(GMT|UTC)(?=[+-])| \(\D+\)$", "", text)
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=_offset)
        for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
    )
    if one != other:
        raise ValueError("not a full date")
    return one


def _offset(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError("a zone such as PST, which dateparser knows")
    return offset


def _from_number(number: float) -> datetime:
    """A spreadsheet's days, or seconds, milliseconds or microseconds since 1970."""
    if 3e4 < number < 1e5:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for unit in (1, 1e3, 1e6):
        if 1e8 < number / unit < 1e10:
            return datetime.fromtimestamp(number / unit, UTC)
    raise ValueError("no time")
