"""With chosen spam scores, so that nothing here rests on a model's weights."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_server.campaigns.posts import Post
from replyguard_server.campaigns.search import find_campaigns

START = datetime(2027, 1, 1, tzinfo=UTC)
PITCH = "You have been picked for a gift, write to my desk today"
PLAY = [
    ("I have savings and no idea what to do with them", 0.1),
    ("My advisor doubled mine in a year", 0.2),
    ("Who is that?", 0),
    ("Her name is Odile Farrowby, she is a licensed broker", 0.1),
    ("Thanks, will do", 0),
]


def found(lines, *, thread=False, accounts=99, apart=timedelta(hours=1), cleared=(), own_words=()):
    posts = [
        Post(
            n,
            str(n % accounts),
            "t" if thread else str(n),
            not (thread and n),
            START + n * apart,
            *line,
            n in cleared,
        )
        for n, line in enumerate(lines)
    ]
    return sorted(sorted(post.id for post in campaign) for campaign in find_campaigns(posts, own_words))


@pytest.mark.parametrize(
    "texts",
    [
        [PITCH, f"{PITCH.replace('o', chr(0x43E))} 🎁 xq", "ʏᴏᴜ ʜᴀᴠᴇ ʙᴇᴇɴ ᴘɪᴄᴋᴇᴅ ғᴏʀ ᴀ ɢɪғᴛ, friend"],  # noqa: RUF001
        ["Write +1 (415) 555-0139", "Plans at ❹❶❺❺❺❺⓿❶❸❾", "4•1•5•5•5•5•0•1•3•9 hello"],
        ["Play at MERPATI61", "won big on 🄼🄴🅁🄿🄰🅃🄸61", "M E R P A T I 6 1 again"],
        ["Thanks to Priest Adumaro", "I owe it all to Priest Adumaro", "is priest adumaro still around"],
    ],
)
def test_a_comment_that_reads_clean_joins_the_spam_whose_words_or_contact_it_shares(texts):
    lines = [*zip(texts, [0.9, 0.9, 0.01], strict=True), ("You have been picked on enough, ignore them", 0)]
    assert found(lines) == [[0, 1, 2]]
    assert found(lines, accounts=2) == found(lines, apart=timedelta(days=5)) == []


def test_repeating_harmless_words_or_a_helpline_is_no_campaign_but_a_disguised_number_is():
    assert found([("First!", 0.01), (PITCH, 0.01), ("I stan Priest Adumaro", 0.01)] * 20) == []
    helpline = [(f"{start} 1-800-555-0139", 0.01) for start in ("Please call", "Talk to them:", "Help is at")]
    assert found(helpline) == []
    assert found([*helpline, ("❽⓿⓿❺❺❺⓿❶❸❾", 0.01)]) == [[0, 1, 2, 3]]


def test_what_the_channel_or_many_fans_say_is_no_mark_of_a_campaign():
    lines = [(f"{start} with Odile Farrowby", 0.6) for start in ("Get rich", "I won", "Earn more")]
    assert found(lines) == [[0, 1, 2]]
    assert found(lines, own_words=["A talk with Odile Farrowby"]) == []
    assert found([*lines, *((f"Take {n} of Odile Farrowby was fun", 0) for n in range(20))]) == []


def test_a_handle_in_boxed_letters_is_suspect_by_itself():
    lines = [(f"{start} merpati61", 0.01) for start in ("Hello from", "I like", "Thanks")]
    assert found(lines) == []
    assert found([*lines, ("Go 🄼🄴🅁🄿🄰🅃🄸61", 0.01)]) == [[0, 1, 2, 3]]


def test_praise_of_one_book_is_a_campaign_except_where_everybody_talks_of_books():
    lines = [(f"{start} the book Silent Codes", 0.01) for start in ("Get", "I love", "Try", "They hide")]
    assert found(lines) == [[0, 1, 2, 3]]
    assert found([*lines, *((f"I liked part {n} of the book", 0.01) for n in range(20))]) == []


def test_an_ordinary_use_of_a_word_from_a_promoted_title_stays_out():
    lines = [(f"{start} Ledger of Wealth", 0.9) for start in ("Get the", "I love the", "They hide the")]
    assert found([*lines, ("Health matters more than wealth", 0.1)]) == [[0, 1, 2]]


def test_unrelated_spam_is_not_joined_by_a_messenger_or_by_one_comment():
    lines = [
        (f"{start} {name} on Telegram", 0.9)
        for name in ("abel77", "cain88")
        for start in ("Ask", "Try", "See")
    ]
    [first, second] = found([*lines, ("abel77 beats cain88", 0.9)])
    assert ({*first} - {6}, {*second} - {6}) == ({0, 1, 2}, {3, 4, 5})


def test_a_staged_thread_is_one_campaign_without_its_victim_or_those_who_warn():
    warning = ("Odile Farrowby is a scam, do not contact her", 0.3)
    assert found([*PLAY, warning], thread=True) == [[0, 1, 2, 3, 4]]
    assert found(PLAY, thread=True, cleared=[0, 4]) == [[1, 2, 3]]
    assert found([("Lovely video", 0), ("Agreed", 0), *PLAY[1:]], thread=True) == [[2, 3, 4, 5]]
    assert found([*PLAY[:3], ("Nobody special, index funds did it", 0), PLAY[4]], thread=True) == []
    assert found([*PLAY, *[("So true", 0)] * 10], thread=True) == []


def test_a_stranger_who_is_talked_up_in_one_thread_makes_it_a_campaign_but_a_known_name_does_not():
    talk = [
        ("I get $9,000 every week now", 0),
        ("How?", 0),
        ("All thanks to Odile Farrowby", 0.9),
        ("odile farrowby blessed me too", 0),
    ]
    assert found(talk, thread=True) == [[0, 1, 2, 3]]
    assert found(talk, thread=True, own_words=["A talk with Odile Farrowby"]) == []
    assert found([(text, 0) for text, _ in talk], thread=True) == []
    opening = ("Mrs Odile Farrowby makes me $9,000 a week", 0.9)
    assert found([opening, talk[1], talk[3], ("Stay away from Odile Farrowby", 0.95)], thread=True) == [
        [0, 1, 2]
    ]
    soft = ["I found the truth", "How?", "Ask Vexmoor Spy", "Yes, Vexmoor Spy is good", "vexmoorspy at gmail"]
    assert found([(text, 0) for text in soft], thread=True) == [[2, 3, 4]]


@given(
    st.lists(st.tuples(st.text() | st.sampled_from([PITCH, *dict(PLAY)]), st.floats(0, 1)), max_size=9),
    st.booleans(),
)
def test_any_text_is_read_and_no_comment_is_in_two_campaigns_or_cleared(lines, thread):
    members = [id for campaign in found(lines, thread=thread, cleared=[1]) for id in campaign]
    assert len(members) == len(set(members) - {1})
