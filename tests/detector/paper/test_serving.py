import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replyguard_detector import Comment, Detector
from replyguard_detector.model import find_folder
from tests.detector.paper.libraries import INSULT, libraries_loaded_by


@pytest.fixture(scope="module")
def detector():
    return Detector("paper")


def test_the_packaged_model_is_small_and_needs_no_training_library():
    assert sum(file.stat().st_size for file in find_folder("paper").iterdir()) < 3_000_000
    assert not libraries_loaded_by("paper")


def test_the_packaged_model_finds_abuse_its_words_and_topics(detector):
    texts = [INSULT, "Trump won the debate with Hillary", "The Quran and the Bible speak of God"]
    insult, politics, religion = detector.score([Comment(text) for text in texts])
    assert [insult.abusive, politics.abusive, religion.abusive] == [True, False, False]
    assert [INSULT[start:end] for start, end in insult.spans] == ["stupid", "bitch"]
    assert [politics.topic, religion.topic] == ["politics", "religion"]


def test_hostile_replies_do_not_condemn_a_kind_comment(detector):
    kind = Comment("Thank you, this was lovely", id="1")
    (alone,), (attacked, *_) = (
        detector.score([kind]),
        detector.score([kind, *[Comment(INSULT, parent_id="1")] * 5]),
    )
    assert attacked.own_score == alone.own_score < attacked.score
    assert not attacked.review


@settings(max_examples=40)
@given(st.text(), st.lists(st.sampled_from([INSULT, "thanks", ""]) | st.text(), max_size=3))
def test_no_reply_changes_a_verdict_on_own_words(detector, text, replies):
    (alone,) = detector.score([Comment(text, id="1")])
    answered, *_ = detector.score(
        [Comment(text, id="1"), *(Comment(reply, parent_id="1") for reply in replies)]
    )
    assert (answered.own_score, answered.abusive) == (alone.own_score, alone.abusive)
