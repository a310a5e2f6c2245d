from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import Kind, Sensitivity, Topic, Verdict, judge
from replyguard_server.rules.authors import listed_authors, set_standing
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.changes import consents, parse_words, save_rules
from replyguard_server.rules.flagging import Rules, rules_for
from replyguard_server.rules.preview import preview
from replyguard_server.rules.reapplying import is_reapplying
from replyguard_server.rules.ruling import Ruling
from replyguard_server.scoring.automation import on_scored
from replyguard_server.tables.rules import Category, Standing
from tests.server.scene import OLIVE, Scene

ALL_HOLDS = frozenset(Category)
scores = st.floats(0, 1)
topics = st.sampled_from(Topic)
sensitivities = st.dictionaries(topics, st.sampled_from(Sensitivity))


def verdict(own, score=None, topic=Topic.OTHER, kinds=()):
    return Verdict(None, own if score is None else score, own, None, False, topic, list(kinds), [], None)


def change(scene, **changes):
    save_rules(scene.channel, replace(rules_for(scene.channel.id), **changes), OLIVE)


@given(st.floats(0, 0.499), scores, topics, sensitivities, st.sets(st.sampled_from(Kind)))
def test_no_thread_topic_or_sensitivity_condemns_or_holds_clean_words(own, score, topic, levels, kinds):
    rules, evidence = (
        Rules(sensitivities=levels, holds=ALL_HOLDS),
        (verdict(own, score, topic, kinds), "hi", "a"),
    )
    assert Ruling(rules, *evidence).assessment().flag != "abusive"
    assert Ruling(rules, *evidence).holds(0) == []


@given(scores, scores, st.sampled_from(Sensitivity))
@example(0.4, 0.4, Sensitivity.HIGH)
def test_a_score_means_the_same_to_the_rules_and_to_the_detector(own, score, level):
    flag = Ruling(Rules(sensitivities={Topic.OTHER: level}), verdict(own, score), "", "a").assessment().flag
    assert (flag == "abusive", flag != "clean") == judge(own, score, level)


@given(st.floats(0.7, 1), scores, topics, sensitivities)
def test_no_thread_clears_clear_abuse(own, score, topic, levels):
    assert (
        Ruling(Rules(sensitivities=levels), verdict(own, score, topic), "", "a").assessment().flag
        == "abusive"
    )


@given(st.floats(0.5, 1), scores, sensitivities)
def test_a_threat_is_flagged_at_any_sensitivity_and_comes_before_everything_else(own, other, levels):
    rules = Rules(sensitivities=levels)
    threat = Ruling(rules, verdict(own, kinds=[Kind.THREAT]), "", "a").assessment()
    assert threat.flag == "abusive"
    assert threat.priority > Ruling(rules, verdict(other), "", "a").assessment().priority


@pytest.mark.parametrize(
    "scored, text, author, expected",
    [
        (verdict(0.6), "", "a", ("abusive", None)),
        (verdict(0.6, topic=Topic.POLITICS), "", "a", ("clean", None)),
        (verdict(0.4, topic=Topic.RELIGION), "", "a", ("review", "sensitivity")),
        (verdict(0.4, 0.6), "", "a", ("review", None)),
        (verdict(None), "", "a", ("unchecked", None)),
        (verdict(None), "pineapple", None, ("review", "blocked_word")),
        (verdict(0.0), "P1N3APPLE on pizza", "a", ("review", "blocked_word")),
        (verdict(0.0), None, "blocked", ("review", "blocked_author")),
        (verdict(0.9), "", "blocked", ("abusive", None)),
        (verdict(0.9), "pineapple", "trusted", ("clean", "trusted")),
        (verdict(0.9), "pineapple", "owner", ("clean", "own")),
    ],
)
def test_rules_turn_a_verdict_into_a_flag(scored, text, author, expected):
    rules = Rules(
        owner_id="owner",
        sensitivities={Topic.POLITICS: Sensitivity.LOW, Topic.RELIGION: Sensitivity.HIGH},
        blocked_words=("pineapple",),
        standings={"blocked": Standing.BLOCKED, "trusted": Standing.TRUSTED},
    )
    assert Ruling(rules, scored, text, author).assessment()[:2] == expected


def test_blocked_words_are_read_as_people_type_them():
    assert parse_words(" Soup,  hot   sauce\r\n\r\nsoup\n🍍, ") == ("soup", "hot sauce", "🍍")
    assert parse_words('バカ、アホ\uff0c"hot dog"\u060c « nul »') == ("バカ", "アホ", "hot dog", "nul")


@pytest.mark.parametrize(
    "typed, cause",
    [("!!!", "never match"), ("x" * 101, "over 100"), (",".join(map(str, range(1001))), "1,001")],
)
def test_unusable_blocked_words_are_refused(typed, cause):
    with pytest.raises(ReplyguardError, match=cause):
        parse_words(typed)


def test_nothing_is_held_until_the_owner_consents_and_then_only_what_is_new(any_scene):
    scene = any_scene
    before = scene.post(own=1, live=True)
    change(scene, holds=ALL_ABUSE, blocked_words=("soup",))
    new, backfilled = scene.post(own=1, live=True), scene.post(own=1)
    spared = [
        before,
        backfilled,
        scene.post(own=0.1, score=1, live=True),
        scene.post("soup", own=0, live=True),
    ]
    spared.append(scene.post(own=1, author="@kitchen", live=True))
    scene.settle()
    assert scene.state(new) == ("hold", "done", "held", "held")
    assert {scene.on_youtube(comment) for comment in spared} == {"published"}
    assert consents(scene.channel.id)[Category.THREAT].given_by == "Olive"
    assert scene.log()[-2:] == [
        ("Olive", "Consented to holding threats automatically"),
        ("Rule: clear abuse", "Hold 1 comment"),
    ]
    change(scene, holds=frozenset())
    assert scene.fresh(scene.post(own=1, live=True)).action is None


def test_blocked_words_and_authors_are_held_under_their_own_rules(scene):
    set_standing(scene.channel, scene.standin.author_id("@pest"), Standing.BLOCKED, OLIVE)
    change(scene, holds=ALL_HOLDS, blocked_words=("soup",))
    comments = [scene.post("soup", own=0, live=True), scene.post(own=0, author="@pest", live=True)]
    assert [scene.decision(comment).actor_name for comment in comments] == [
        "Rule: blocked word",
        "Rule: watchlist",
    ]


def test_a_rule_never_overrides_a_person(scene):
    change(scene, holds=ALL_HOLDS)
    comment = scene.post(own=1, live=True)
    scene.decide("keep", comment)
    on_scored(scene.channel.id, [comment.id], live=True)
    scene.settle()
    assert (scene.state(comment), scene.calls) == (("keep", "done", "published", "published"), 0)


def test_automatic_holds_need_a_connection(scene):
    with pytest.raises(ReplyguardError, match="must connect"):
        change(Scene(scene.standin, handle="@other", connected=False), holds=ALL_HOLDS)


def test_changed_rules_reach_stored_comments_without_holding_any(any_scene):
    scene = any_scene
    soup, mild, kept = scene.post("soup", own=0), scene.post(own=0.6), scene.post("soup", own=0)
    foreign = Scene(scene.standin, handle="@other").post("soup", own=0)
    scene.decide("keep", kept)
    change(scene, blocked_words=("soup",), sensitivities={Topic.OTHER: Sensitivity.LOW}, holds=ALL_HOLDS)
    assert is_reapplying(scene.channel.id)
    scene.settle()
    assert [scene.fresh(comment).flag for comment in (soup, mild, foreign)] == ["review", "clean", "clean"]
    assert (scene.fresh(kept).action, scene.calls, is_reapplying(scene.channel.id)) == ("keep", 0, False)


def test_trusting_an_author_clears_their_comments_at_once_and_can_be_taken_back(any_scene):
    scene = any_scene
    comment, other = scene.post(author="@friend"), scene.post()
    set_standing(scene.channel, comment.author_id, Standing.TRUSTED, OLIVE)
    assert (scene.fresh(comment).flag, scene.fresh(other).flag) == ("clean", "abusive")
    assert listed_authors(scene.channel.id) == [(comment.author_id, "@friend", "trusted")]
    set_standing(scene.channel, comment.author_id, None, OLIVE)
    assert (scene.fresh(comment).flag, listed_authors(scene.channel.id)) == ("abusive", [])


def test_a_preview_counts_what_would_be_held_and_kept_and_changes_nothing(scene):
    vile, kept, soup = scene.post(own=1), scene.post(own=1), scene.post("soup", own=0)
    scene.post(own=0)
    scene.decide("keep", kept)
    result = preview(scene.channel.id, Rules(blocked_words=("soup",), holds=ALL_ABUSE))
    assert (result.looked_at, len(result.flagged)) == (4, 2)
    assert [comment.id for comment in result.held] == [vile.id]
    assert [comment.id for comment in result.kept] == [kept.id]
    assert [comment.id for comment in result.newly_flagged] == [soup.id]
    assert (scene.fresh(soup).flag, scene.fresh(vile).action) == ("clean", None)
