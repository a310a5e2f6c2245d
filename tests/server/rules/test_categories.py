"""Ignore, review or hold, for each kind, target, swearing and spam."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_detector.verdict import SCORE_NAMES, Kind, Target, Topic, Verdict
from replyguard_server.rules.categories import ALL_ABUSE, INSULTS
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import Rules, rules_for
from replyguard_server.rules.preview import preview
from replyguard_server.rules.ruling import Learnt, Ruling
from replyguard_server.tables.comments import THREAT_PRIORITY
from replyguard_server.tables.rules import Category
from tests.server.scene import OLIVE

categories = st.frozensets(st.sampled_from(Category))
kinds = st.lists(st.sampled_from(Kind), unique=True)
targets = st.none() | st.sampled_from(Target)
abusive = st.floats(0.5, 1)


def verdict(own, kinds=(), target=None, **chosen):
    scores = dict.fromkeys(SCORE_NAMES, 0.0) | chosen
    kinds, target = list(map(Kind, kinds)), target and Target(target)
    return Verdict(
        None, own, own, None, False, Topic.OTHER, kinds, [], None, "en", scores["spam"] >= 0.5, target, scores
    )


def named(names):
    return frozenset(map(Category, names.split()))


@pytest.mark.parametrize(
    "scored, text, ignored, held, expected",
    [
        (verdict(1, ["insult"], "outsider"), "", "outsider", "", ("clean", "ignored", [])),
        (verdict(1, ["insult"], "participant"), "", "outsider group", "", ("abusive", None, [])),
        (verdict(1, ["insult"], "outsider"), "0live's a clown", "outsider", "", ("abusive", "named", [])),
        (verdict(1, ["insult"], "outsider"), "Oliver is a clown", "outsider", "", ("clean", "ignored", [])),
        (verdict(1, ["insult"], "group"), "Olive", "", "participant", ("abusive", "named", ["participant"])),
        (verdict(0.0), "Olive", "", "participant", ("clean", None, [])),
        (verdict(1, ["insult"], "group"), "", "", "participant", ("abusive", None, [])),
        (verdict(0.8, ["insult"], "group"), "", "", "group", ("abusive", None, [])),
        (
            verdict(1, ["insult", "sexual"], "outsider"),
            "",
            "outsider",
            "sexual",
            ("abusive", None, ["sexual"]),
        ),
        (verdict(1, ["sexual"], "outsider"), "", "sexual", "outsider", ("clean", "ignored", [])),
        # With no target, an insult is ignored or held only if it would be for every target.
        (verdict(1), "", "participant outsider", "", ("abusive", None, [])),
        (verdict(1), "", "", "participant outsider", ("abusive", None, [])),
        (verdict(1), "", "participant outsider group", "", ("clean", "ignored", [])),
        (verdict(0.0, profanity=1), "", "profanity", "", ("clean", None, [])),
        (verdict(0.0, profanity=0.6), "", "", "profanity", ("review", "profanity", [])),
        (verdict(0.0, profanity=1), "", "", "profanity", ("review", "profanity", ["profanity"])),
        (verdict(1, ["insult"], "group", profanity=1), "", "group", "", ("review", "profanity", [])),
        (verdict(0.0, spam=0.6, profanity=1), "", "", "spam", ("spam", None, [])),
        (verdict(0.0, spam=1), "", "", "spam", ("spam", None, ["spam"])),
        (verdict(0.0, spam=1), "", "spam", "", ("clean", None, [])),
        (
            verdict(0.0, spam=1),
            "@ann2024 Bots! Do not message her on Telegram",
            "",
            "spam",
            ("clean", None, []),
        ),
        (verdict(0.0, spam=1), "Stay away from fakes, ask @realdesk", "", "spam", ("spam", None, ["spam"])),
        (verdict(0.0, spam=1), "Don't text them, text 415 555 0139", "", "spam", ("spam", None, ["spam"])),
        (verdict(0.0, spam=1), "I thought it a scam, but Odile paid", "", "spam", ("spam", None, ["spam"])),
        (verdict(1, ["threat"], "outsider", spam=1), "", "spam outsider", "", ("abusive", None, [])),
    ],
)
def test_the_strictest_rule_that_fits_counts(scored, text, ignored, held, expected):
    rules = Rules(ignored=named(ignored), holds=named(held), owner_names=("Olive",))
    assert (
        *Ruling(rules, scored, text, "a").assessment()[:2],
        Ruling(rules, scored, text, "a").holds(0.95),
    ) == expected


@given(abusive, kinds, targets, categories)
def test_no_rule_ignores_a_threat(own, others, target, ignored):
    threat = Ruling(
        Rules(ignored=ignored), verdict(own, [*others, "threat"], target, spam=1), "", "a"
    ).assessment()
    assert threat.flag == "abusive" and threat.priority >= THREAT_PRIORITY


@given(abusive, abusive, targets)
def test_attacks_on_the_creator_and_commenters_stand_between_threats_and_the_rest(own, other, target):
    personal = Ruling(Rules(), verdict(own, ["insult"], "participant"), "", "a").assessment().priority
    rest = verdict(other, ["insult"], None if target is Target.PARTICIPANT else target)
    assert Ruling(Rules(), rest, "", "a").assessment().priority < personal < THREAT_PRIORITY


@given(kinds, targets)
def test_holding_every_category_of_abuse_holds_all_clear_abuse(kinds, target):
    assert Ruling(Rules(holds=ALL_ABUSE), verdict(0.96, kinds, target), "", "a").holds(0.95)


@pytest.mark.parametrize(
    "text, learnt, reason",
    [
        ("Get lost", Learnt(0.4), None),
        ("Get lost", Learnt(0.2), "set_aside"),
        ("Get lost", Learnt(0.2, text_kept=True), "kept_text"),
        ("Get lost, Olive", Learnt(0.001), "named"),
        ("Get lost, Olive", Learnt(0.001, text_kept=True), "kept_text"),
    ],
)
def test_learning_sets_aside_only_what_is_clearly_kept_and_does_not_name_the_owner(text, learnt, reason):
    ruling = Ruling(Rules(owner_names=("Olive",)), verdict(0.99, ["insult"]), text, "a", learnt=learnt)
    assert ruling.assessment().flag_reason == reason


def change(scene, **changes):
    save_rules(scene.channel, replace(rules_for(scene.channel.id), **changes), OLIVE)


def test_saved_rules_reach_stored_comments_and_hold_new_ones(any_scene):
    scene = any_scene
    jab, at_owner = (
        scene.post(text, target=Target.OUTSIDER) for text in ("Sam is a clown", "Liv is a clown")
    )
    swearing, spam = scene.post(own=0, scores={"profanity": 1}), scene.post(own=0, scores={"spam": 1})
    change(scene, ignored=named("outsider"), holds=named("spam"), owner_names=("Liv",))
    assert [summary for _, summary in scene.log()[-4:]] == [
        "Started ignoring insults at someone talked about",
        "Stopped ignoring swearing",
        "Changed the names that the creator goes by",
        "Consented to holding spam automatically",
    ]
    new, own = (
        scene.post(own=0, scores={"spam": 1}, author=name, live=True) for name in ("@bot", "@kitchen")
    )
    scene.settle()
    stored = [scene.fresh(comment).flag for comment in (jab, at_owner, swearing, spam, own)]
    assert stored == ["clean", "abusive", "review", "spam", "clean"]
    assert [scene.on_youtube(comment) for comment in (new, spam, own)] == ["held", "published", "published"]
    assert scene.decision(new).actor_name == "Rule: spam"


def test_a_preview_tells_how_people_decided_on_what_each_hold_would_catch(scene, monkeypatch):
    monkeypatch.setattr("replyguard_server.rules.preview.RECENT_COMMENTS", 1)
    change(scene, holds=named("group"))
    automatic = scene.post(own=1, target=Target.GROUP, live=True)
    kept, held, rejected = (scene.post(own=1, target=Target.GROUP) for _ in range(3))
    scene.wait(minutes=1)
    waiting = scene.post(own=1, target=Target.GROUP)
    for action, comment in [("keep", kept), ("hold", held), ("reject", rejected)]:
        scene.decide(action, comment)
    trials = preview(scene.channel.id, Rules(holds=INSULTS)).trials
    assert {rule: len(trial) for rule, trial in trials.items()} == {
        "participant": 0,
        "outsider": 0,
        "group": 5,
    }
    assert {name: {one.id for one in found} for name, found in vars(trials["group"]).items()} == {
        "removed": {held.id, rejected.id},
        "kept": {kept.id},
        "undecided": {automatic.id, waiting.id},
    }


def test_being_in_a_campaign_makes_spam_but_only_own_words_hold_it():
    rules = Rules(holds=named("spam"))
    for spam, held in [(0, []), (1, ["spam"])]:
        comment = (verdict(0.0, spam=spam), "", "a", None, True)
        assessment = Ruling(rules, *comment).assessment()
        assert (assessment.flag, assessment.spam_reason) == ("spam", "campaign")
        assert Ruling(rules, *comment).holds(0.9) == held


def test_links_are_ignored_until_the_owner_minds_them_whatever_the_rule_for_spam():
    minding = Rules(owner_id="me", ignored=named("spam"), holds=named("link"))

    def outcome(rules, text, author="a"):
        comment = (verdict(0.0, spam=0), text, author)
        assessment = Ruling(rules, *comment).assessment()
        return assessment.flag, assessment.spam_reason, Ruling(rules, *comment).holds(0.9)

    links = [
        "https://a.example",
        "see WWW.shop.de",
        "Shop.COM!",
        "t.me/abc",
        "shop (dot) com",
        "shop\uff0ecom",
    ]
    for text in links:
        assert outcome(minding, text) == ("spam", "link", ["link"]), text
        assert outcome(Rules(), text) == outcome(minding, text, "me") == ("clean", None, [])
    for text in ["nice.it works", "node.js", "at 1.30/km", "a@shop.com", "wait...come on", "the .NET way"]:
        assert outcome(minding, text) == ("clean", None, []), text
