import pytest

from replyguard_detector import Comment

TEXTS = ["you idiot", "Lovely video"]


def test_plain_strings_get_the_verdicts_of_comments(packaged):
    verdicts = packaged.score(iter(TEXTS))

    assert [verdict.abusive for verdict in verdicts] == [True, False]
    assert verdicts == packaged.score([Comment(TEXTS[0]), TEXTS[1]])


@pytest.mark.parametrize(("given", "cause"), [("you idiot", "takes a list"), ([float("nan")], "a float")])
def test_a_lone_string_or_a_missing_value_is_refused_by_name(packaged, given, cause):
    with pytest.raises(TypeError, match=cause):
        packaged.score(given)
