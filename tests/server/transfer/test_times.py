from datetime import UTC, datetime

import pytest

from replyguard_detector.files.limits import FileError
from replyguard_server.clock import now
from replyguard_server.transfer.times import Times
from tests.detector.files.reading import records


def times(*values):
    found = records("text;date\n" + "".join(f"hi;{value}\n" for value in values))
    return [Times(found).of(record).moment for record in found]


@pytest.mark.parametrize(
    "written",
    [
        "2024-02-01T01:00:00+01:00",
        "1706745600",
        "1706745600000",
        "45323",
        "1 Feb 2024",
        "01.02.2024",
        "1706745600000000",
        "20240201",
        "1 lutego 2024",
        "1 de febrero de 2024",
        "2024年2月1日",
        "Thu Feb 01 2024 01:00:00 GMT+0100 (CET)",
        "Jan 31, 2024 4:00 PM PST",
    ],
)
def test_usual_ways_to_write_a_time_agree(written):
    assert times(written) == [datetime(2024, 2, 1, tzinfo=UTC)]


def test_one_clear_date_settles_the_order_for_the_file():
    assert times("01/02/2024", "13/02/2024")[0].month == 2
    assert times("01/02/2024", "02/13/2024")[0].month == 1
    with pytest.raises(FileError, match=r"Row 2: .* day or the month first"):
        times("01/02/2024")
    with pytest.raises(FileError, match="Row 4: "):
        times("13/02/2024", "02/13/2024", "Thu 01/02/2024")


@pytest.mark.parametrize("day", ["2024-03-15", "15.03.2024", "2024-03-15 00:00:00", "45366"])
@pytest.mark.parametrize("clock", ["14:30", "2:30 PM", "0.6041666667"])
def test_a_column_with_the_time_of_day_is_joined_to_the_date(day, clock):
    found = records(f"Date;Time;Text\n{day};{clock};hi\n")
    assert Times(found).of(found[0]) == (datetime(2024, 3, 15, 14, 30, tzinfo=UTC), None)


def test_what_is_no_full_date_is_kept_as_written():
    written = ["2 years ago (edited)", "vor 2 Jahren", "not a date", "March 2024", "14:30", "12", ""]
    found = records("text;time\n" + "".join(f"hi;{value}\n" for value in written))
    moments, kept = zip(*map(Times(found).of, found), strict=True)
    assert list(kept) == written
    assert [moment and moment.year for moment in moments] == [now().year - 2] * 2 + [None] * 5
