import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_detector import Detector
from replyguard_detector.files import comment_file
from tests.detector.files.reading import opened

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
