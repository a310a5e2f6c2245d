from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replyguard_detector import Comment, Detector, Topic
from replyguard_detector.model import CONTEXT_BOUND, logit

KIND, INSULT, MILD = "Thank you, this was lovely", "Shut up, you stupid fucking idiot", "you sound a bit odd"
POLITICAL, RELIGIOUS = (
    "The senate election results: Democrats against Trump",
    "Reading the Bible: Jesus and prayer",
)


def under(top, *replies, **fields):
    return [Comment(top, id="top", **fields), *(Comment(text, parent_id="top", **fields) for text in replies)]


def test_a_victim_is_not_blamed_for_the_replies(packaged, verdict_on):
    victim, *attackers = packaged.score(under(KIND, *[INSULT] * 50))
    assert (victim.abusive, victim.review, victim.own_score) == (False, False, verdict_on(KIND).own_score)
    assert all(verdict.abusive for verdict in attackers)


def test_calm_replies_do_not_clear_abuse(packaged):
    verdict = packaged.score(under(INSULT, *[KIND] * 50))[0]
    assert verdict.abusive
    assert verdict.review


def test_a_hostile_thread_tips_a_borderline_comment_into_review_only(packaged):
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
        "strange",
        "lost",
    ]
    texts = [
        f"{who} {word}" for word in words for who in ("he is", "that is", "you sound", "a bit", "so", "how")
    ]
    verdicts = [packaged.score(under(text, INSULT))[0] for text in texts]
    tipped = [verdict for verdict in verdicts if verdict.review and not verdict.abusive]
    assert tipped
    assert all(verdict.kinds and verdict.spans and verdict.own_score > 0.3 for verdict in tipped)


@pytest.mark.parametrize(
    ("mention", "hostile"), [("@bob", True), ("\u200b@@Bob", True), ("@Bob Lee", False), ("@cy", False)]
)
def test_a_reply_is_read_against_the_comment_that_it_mentions(packaged, mention, hostile):
    *_, verdict = packaged.score(
        [
            Comment(KIND, id="top", author="@ann"),
            Comment(INSULT, parent_id="top", author="@bob"),
            Comment(KIND, parent_id="top", author="Bob Lee"),
            Comment(f"{mention} {MILD}", parent_id="top", author="@dee"),
        ]
    )
    assert (verdict.score > verdict.own_score) is hostile


def test_a_reply_may_come_before_its_parent(packaged):
    thread = under(INSULT, MILD)
    assert packaged.score(thread[::-1]) == packaged.score(thread)[::-1]


def test_a_mention_does_not_reach_into_another_thread(packaged):
    thread = under(KIND, f"@bob {MILD}")
    assert packaged.score([Comment(INSULT, id="other", author="@bob"), *thread])[1:] == packaged.score(thread)


def test_a_very_deep_chain_of_replies_is_scored(packaged):
    chain = [Comment(KIND, id=str(number), parent_id=str(number + 1)) for number in range(20_000)]
    assert len(packaged.score(chain)) == len(chain)


IDS = st.sampled_from([None, "", "a", "b", "c"])
TEXTS = st.sampled_from([KIND, INSULT, MILD, f"@a {MILD}"])


@settings(max_examples=200)
@given(st.lists(st.builds(Comment, text=TEXTS, id=IDS, parent_id=IDS, author=IDS), max_size=6))
def test_no_tangle_of_ids_moves_own_words_or_passes_the_bound(packaged, verdict_on, comments):
    for comment, verdict in zip(comments, packaged.score(comments), strict=True):
        alone = verdict_on(comment.text)
        assert (verdict.id, verdict.own_score, verdict.abusive) == (
            comment.id,
            alone.own_score,
            alone.abusive,
        )
        if 0.01 < verdict.own_score < 0.99:
            assert abs(logit(verdict.score) - logit(verdict.own_score)) < CONTEXT_BOUND + 0.01


def test_many_callers_may_share_one_detector(packaged):
    threads = [under(f"{MILD} {number % 7}", INSULT, KIND) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Detector().score, threads)) == list(map(packaged.score, threads))


@pytest.mark.parametrize(
    ("text", "title", "topic"),
    [
        ("All Muslims are filthy terrorists", "Minecraft speedrun", Topic.RELIGION),
        ("Republicans will lose the election", RELIGIOUS, Topic.POLITICS),
        ("That guitar solo is stunning", POLITICAL, Topic.OTHER),
        ("You are so wrong, idiot", POLITICAL, Topic.POLITICS),
        ("You are so wrong, idiot", RELIGIOUS, Topic.RELIGION),
        ("You are so wrong, idiot", None, Topic.OTHER),
    ],
)
def test_the_title_decides_the_topic_only_where_the_comment_gives_no_sign(verdict_on, text, title, topic):
    assert verdict_on(text, video_title=title).topic == topic


def test_a_reply_with_no_subject_takes_its_parents_topic_over_the_titles(packaged):
    verdicts = packaged.score(under(RELIGIOUS, "You are so wrong", video_title="Minecraft speedrun"))
    assert verdicts[1].topic == Topic.RELIGION
