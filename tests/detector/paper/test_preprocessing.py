import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_detector.paper.preprocessing import located_words, words_of
from replyguard_detector.paper.sequences import WordVectors, average_in

CURLY = "\N{RIGHT SINGLE QUOTATION MARK}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm SURE it isn't", "i am sure it is not"),
        (f"can{CURLY}t, won't, they'll", "can not will not they will"),
        (f"do n't , ca n't , It 's , isn {CURLY} t", "do not can not it is is not"),
        ("see https://example.com/a?b=c and www.example.com now", "see and now"),
        ("see https : //example.com/watch ? v=abc now", "see now"),
        ("wow😀😀 100 times...really?!", "wow times really"),
        ("f**k 'sake'", "fk sake"),
    ],
)
def test_text_is_cleaned_as_the_paper_describes(text, expected):
    assert words_of(text, ()) == expected.split()


def test_stop_words_are_removed_after_contractions_are_spelt_out():
    assert words_of("You're THE worst", {"you", "are", "the"}) == ["worst"]


@given(st.text())
def test_every_word_points_into_the_original_text(text):
    for word, (start, end) in located_words(text, ()):
        assert word
        assert text[start:end].strip() == text[start:end] != ""


def test_a_sequence_is_24_vectors_with_small_lasting_random_ones_for_unknown_words():
    vectors = WordVectors(["known"], np.ones((1, 300), np.float32))
    known, unknown, other, *padding = vectors.sequence(["known", "zzz", "yyy"])
    assert (known == 1).all()
    assert 0.09 < np.abs(unknown).max() <= 0.1
    assert (unknown != other).any()
    assert (unknown == vectors.sequence(["zzz"])[0]).all()
    assert not np.any(padding)
    assert vectors.sequence(["known"] * 99).shape == (24, 300)


def test_replies_are_averaged_in_position_by_position():
    vectors = WordVectors(["two", "four"], np.array([[2.0], [4.0]], np.float32))
    comment = vectors.sequence(["two"])
    replies = vectors.mean_sequence([["four", "four"], ["four"]])
    assert average_in(comment, replies)[:3, 0].tolist() == [3, 1, 0]
    assert (average_in(comment, vectors.mean_sequence([])) == comment).all()
