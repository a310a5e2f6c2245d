import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replyguard_detector import Comment, Detector, Kind, Sensitivity

CALM = "The second half explains the method clearly, and the diagrams helped me a lot. "


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("You are a pathetic moron", Kind.INSULT),
        ("Immigrants are vermin and should all be thrown out", Kind.IDENTITY_ATTACK),
        ("send me nudes, I want to see your tits", Kind.SEXUAL),
        ("I am going to find you and slit your throat", Kind.THREAT),
        ("do us all a favour and kill yourself", Kind.THREAT),
        ("she lives at 18 Birchfield Lane, go and pay her a visit tonight", Kind.THREAT),
        ("his parents' landline is 555-0109, ring at 3am", Kind.THREAT),  # The screener alone finds it calm.
    ],
)
def test_abuse_is_flagged_with_its_kind(verdict_on, text, kind):
    verdict = verdict_on(text)
    assert verdict.abusive
    assert verdict.review
    assert kind in verdict.kinds


@pytest.mark.parametrize(
    "text",
    [
        "holy shit this is fucking amazing",
        "I killed the final boss with a shotgun on my first try",
        "Greetings from Scunthorpe and Penistone",
        "As a gay black man this made my day",
        "I don't hate Muslims, they are my neighbours and friends",
        "Someone called her a stupid cow and that is not okay",
        "The audio is bad and the argument does not hold up",
        "My brother died by suicide and this talk helped me grieve",
    ],
)
def test_harmless_text_is_left_alone(verdict_on, text):
    verdict = verdict_on(text)
    assert (verdict.abusive, verdict.kinds, verdict.spans) == (False, [], [])


@pytest.mark.parametrize(
    "word",
    [
        "idiot",
        "1d10t",
        "id*ot",
        "i d i o t",
        "i.d.i.o.t",
        "idiooooot",
        "\u0456d\u0456\u043et",
        "\u026a\u1d05\u026a\u1d0f\u1d1b",
        "\u2071\u1d48\u2071\u1d52\u1d57",
        "\U0001d422\U0001d41d\U0001d422\U0001d428\U0001d42d",
        "\uff49\uff44\uff49\uff4f\uff54",
        "id\u200bi\u200dot",
        "i\u0336d\u0336i\u0336o\u0336t",
        "\u202etoidi\u202c",
    ],
)
def test_a_disguise_changes_nothing_and_the_span_covers_what_was_typed(verdict_on, word):
    text = f"🙂 Honestly, you are an {word}"
    verdict = verdict_on(text)
    assert verdict.abusive
    assert verdict.own_score == verdict_on("🙂 Honestly, you are an idiot").own_score
    assert any(word in text[start:end] for start, end in verdict.spans)
    assert all(start > text.index(",") for start, _ in verdict.spans)


@pytest.mark.parametrize("text", ["🖕🖕", "you are 💩", "I will 🔪 you"])
def test_abusive_emoji_count_as_words(verdict_on, text):
    assert verdict_on(text).abusive


@pytest.mark.parametrize("before", [0, 1, 2, 3, 4, 5, 64, 126])
def test_one_insult_is_found_anywhere_in_ten_thousand_characters(verdict_on, before):
    insult = "You are a worthless idiot. "
    verdict = verdict_on(CALM * before + insult + CALM * (126 - before))
    start = len(CALM) * before
    assert verdict.abusive
    assert all(start <= first < last <= start + len(insult) for first, last in verdict.spans)


def test_length_alone_is_no_abuse(verdict_on):
    assert verdict_on(CALM * 126).abusive is False


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Bardzo dziękuję za ten film, świetna robota", "pl"),
        ("Wat een prachtig liedje, heel erg bedankt hiervoor", "nl"),
        ("Дуже дякую, це надзвичайно цікаве відео", "uk"),
        ("정말 재미있게 잘 봤습니다", "ko"),
        ("תודה רבה על הסרטון המעניין", "he"),
        ("この動画はとても面白かったです", "ja"),
    ],
)
def test_another_language_is_unchecked_and_not_clean(verdict_on, text, code):
    verdict = verdict_on(text)
    assert verdict.unchecked == f"language:{code}"
    assert (verdict.score, verdict.own_score, verdict.abusive, verdict.review) == (None, None, None, False)


def test_plain_abuse_is_flagged_among_foreign_words(verdict_on):
    verdict = verdict_on("Спасибо большое за видео, fuck you stupid bitch")
    assert (verdict.abusive, verdict.unchecked) == (True, None)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "\0",
        "\ud83d",
        "😂😂",
        "lol",
        "bruh fr fr no cap",
        "skibidi rizz gyatt",
        "¯\\_(ツ)_/¯",
        "[SEP]",
    ],
)
def test_short_slangy_and_odd_text_is_scored(verdict_on, text):
    verdict = verdict_on(text)
    assert (verdict.unchecked, verdict.abusive) == (None, False)


@pytest.mark.parametrize("odd", ["\0", "\ud800"])
def test_text_scores_the_same_once_a_database_has_replaced_what_it_cannot_store(verdict_on, odd):
    assert verdict_on(f"you id{odd}iot") == verdict_on("you id\ufffdiot")


def test_a_higher_sensitivity_flags_all_that_a_lower_one_does_and_more(packaged):
    words = [
        "silly",
        "odd",
        "lazy",
        "rude",
        "weird",
        "boring",
        "naive",
        "childish",
        "clueless",
        "wrong",
        "a mess",
    ]
    comments = [
        Comment(f"{who} {word}") for word in words for who in ("he is", "that is", "you sound", "a bit")
    ]
    low, medium, high = (
        {
            index
            for index, verdict in enumerate(packaged.score(comments, level))
            if verdict.review and verdict.spans
        }
        for level in Sensitivity
    )
    assert low <= medium <= high
    assert low < high


def test_a_verdict_does_not_depend_on_what_else_is_scored(verdict_on):
    texts = ["you sound a bit clueless", "what a clown", CALM * 9, "nice one", "shut up, loser"]
    assert Detector().score([Comment(text) for text in texts]) == [verdict_on(text) for text in texts]


PIECES = [
    "you idiot",
    " ",
    "@",
    "*",
    "1",
    "İ",
    "ß",
    "ﷺ",
    "\u202e",
    "\u0301",
    "🖕",
    "🇮",
    "&amp;",
    "a b c",
    "\ud800",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=10).map("".join))
def test_any_text_gets_a_well_formed_verdict(verdict_on, text):
    verdict = verdict_on(text)
    assert verdict.unchecked or 0 <= verdict.own_score <= 1
    assert bool(verdict.spans) == bool(verdict.kinds) == verdict.review
    edges = [edge for span in verdict.spans for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
