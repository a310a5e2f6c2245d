import json
import random
import string
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_server.words.blocked_words import BlockedWords

# The extension's test reads the same cases.
CASES = json.loads((Path(__file__).parents[2] / "blocked_words.json").read_bytes())
AWKWARD = st.text(st.sampled_from("aak1 *.!'İ\u0430\u200b\u0301ﷺバ🇮🖕\0") | st.characters(), max_size=20)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["about"])
def test_blocked_words_are_found_whole_and_through_disguises(case):
    spans = BlockedWords(case["words"], case.get("allowed", ())).find(case["text"])

    assert [case["text"][start:end] for start, end in spans] == case["found"]


@given(st.from_regex(r"[a-zA-Z0-9é][a-z0-9é.$!' -]{0,12}", fullmatch=True))
def test_a_blocked_phrase_is_always_found_as_it_was_typed(phrase):
    assert BlockedWords([phrase]).find(f"well ({phrase}) then")


@given(st.lists(AWKWARD, max_size=3), AWKWARD)
def test_spans_lie_in_order_inside_the_text_and_an_allowed_entry_is_never_found(words, padding):
    text = padding.join(words)

    edges = [edge for span in BlockedWords(words).find(text) for edge in span]

    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert BlockedWords(words, allowed=words).find(text) == []


@pytest.mark.parametrize("piece", ["a", "a ", "a.", "a***", "1", "!", "\u0301", "バ", "ﷺ"])
def test_the_longest_list_is_searched_to_the_end_of_the_longest_comment(piece):
    letters = random.Random(0)
    words = ["".join(letters.choices(string.ascii_lowercase, k=9)) for _ in range(997)]
    text = piece * (9990 // len(piece)) + ", so karen"

    spans = BlockedWords([*words, "*aaz*", "a a z", "karen"]).find(text)

    assert spans[-1] == (len(text) - 5, len(text))
