import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_detector import Detector
from replyguard_detector.files import comment_file
from replyguard_detector.files.limits import FileError
from replyguard_detector.files.times import day_comes_first, time_of
from tests.detector.files.reading import opened, records

TEXTS = ["Thanks, lovely video", "You are a stupid idiot", "Vote for the senator", "what a clown", "@b ok"]
IDS = st.none() | st.sampled_from("abcdefgh")
COMMENTS = st.fixed_dictionaries({"id": IDS, "parent_id": IDS, "author": IDS, "text": st.sampled_from(TEXTS)})


@pytest.fixture(scope="module")
def detector():
    return Detector()


@given(st.lists(COMMENTS, max_size=12, unique_by=lambda comment: comment["id"] or object()))
def test_batches_change_no_verdict_whatever_the_order_and_the_parents(detector, comments):
    with pytest.MonkeyPatch.context() as patch, opened(json.dumps(comments), "a.json") as file:
        patch.setattr(comment_file, "BATCH_COMMENTS", 1)
        whole = detector.score([record.comment for record in file])
        assert list(file.scored(detector.score)) == list(zip(file, whole, strict=True))


def times(*values):
    found = records("text;date\n" + "".join(f"hi;{value}\n" for value in values))
    return [time_of(record, day_comes_first(found)) for record in found]


@pytest.mark.parametrize(
    "written",
    ["2024-02-01T01:00:00+01:00", "1706745600", "1706745600000", "45323", "1 Feb 2024", "01.02.2024"],
)
def test_usual_ways_to_write_a_time_agree(written):
    assert times(written) == [datetime(2024, 2, 1, tzinfo=UTC)]


def test_one_clear_date_settles_the_order_for_the_file():
    assert times("01/02/2024", "13/02/2024")[0].month == 2
    assert times("01/02/2024", "02/13/2024")[0].month == 1
    with pytest.raises(FileError, match=r"Row 2: .* day or the month first"):
        times("01/02/2024")
