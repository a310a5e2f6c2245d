import re
from dataclasses import replace

from replyguard_detector.verdict import Kind, Target
from replyguard_server.database.locks import update_channel
from replyguard_server.review.evidence import Scope, evidence_among
from replyguard_server.review.filters import CommentFilter, Tab
from replyguard_server.review.paging import page_of
from replyguard_server.review.selection import Selection
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import rules_for
from replyguard_server.tables.rules import Category
from tests.dashboard.comments import keep_watch
from tests.server.scene import OLIVE, any_scene, clock  # noqa: F401

SCAM = "Message my adviser for riches"


def ignore_spam(scene):
    save_rules(scene.channel, replace(rules_for(scene.channel.id), ignored=frozenset([Category.SPAM])), OLIVE)


def test_spam_has_its_own_list_and_never_counts_as_abuse(any_scene):  # noqa: F811
    scene = any_scene

    def listed(tab, **more):
        page = page_of(Selection(scene.channel.id, CommentFilter(tab=tab, **more)), None)
        return [(comment.text, page.copies.get(comment.id, 1)) for comment in page.comments]

    copies = [scene.post(SCAM, own=0, scores={"spam": 0.99}) for _ in range(2)]
    scene.post("Visit my channel", own=0, scores={"spam": 0.6})
    both = scene.post("Buy my coins, idiot", target=Target.PARTICIPANT, scores={"spam": 0.9})
    assert listed(Tab.SPAM) == [(SCAM, 2), ("Visit my channel", 1)]
    assert listed(Tab.SPAM, q="adviser") == listed(Tab.SPAM, copies=copies[0].text_hash) == [(SCAM, 1)] * 2
    assert listed(Tab.REVIEW) == [(both.text, 1)]

    scene.decide("reject", *copies, both)
    assert (listed(Tab.SPAM), listed(Tab.SPAM, q="adviser")) == ([("Visit my channel", 1)], [])
    ignore_spam(scene)
    scene.settle()
    assert listed(Tab.SPAM) == []
    for more in [{}, {"author": "@troll"}, {"video": scene.video.id}, {"topic": "other"}]:
        assert listed(Tab.ABUSIVE, **more) == [(both.text, 1)]
    everything = Selection(scene.channel.id, CommentFilter())
    for scope in (Scope.ABUSE, Scope.CONFIRMED):
        assert evidence_among(everything, None, scope) == [both.id]


def test_the_pages_give_each_reason_and_the_queue_runs_from_threats_to_the_rest(owner, scene):
    scene.post("at them", own=1, target=Target.OUTSIDER)
    scene.post("at you", own=0.6, target=Target.PARTICIPANT)
    scene.post("beware", own=0.5, kinds=[Kind.THREAT], target=Target.GROUP)
    scene.post(SCAM, own=0, scores={"spam": 1})
    assert re.findall(r"Aimed at [\w ]+|at you", owner.get("/channels/1/review").text) == [
        "Aimed at a group",
        "at you",
        "Aimed at someone talked about",
    ]
    page = owner.get("/channels/1/review?tab=spam").text
    assert SCAM in page and "Reads as an advertisement or a scam" in page and "at them" not in page


def test_an_empty_list_says_when_spam_waits_or_is_not_looked_for(site, owner, scene):
    keep_watch(site, scene.channel)
    scene.post(own=0)
    assert "cannot tell spam" in owner.get("/channels/1/review?tab=spam").text
    for rescored_to, is_noted in [("", False), (None, True)]:
        update_channel(scene.channel.id, rescored_to=rescored_to)
        assert ("cannot tell swearing" in owner.get("/channels/1/rules").text) is is_noted
    scene.post(own=0, scores={"spam": 0})
    assert "cannot tell swearing" not in owner.get("/channels/1/rules").text
    assert "No spam to review" in owner.get("/channels/1/review?tab=spam").text
    scene.post(own=0, scores={"spam": 1})
    assert "The Spam tab has" in owner.get("/channels/1/review").text
    ignore_spam(scene)
    assert "rules ignore it" in owner.get("/channels/1/review?tab=spam&until=2001-01-01").text


def test_an_impersonator_is_spam_and_is_held_only_if_its_words_are_spam_too(owner, scene):
    save_rules(scene.channel, replace(rules_for(scene.channel.id), holds=frozenset([Category.SPAM])), OLIVE)
    posted = [
        scene.post(text, own=0, author=author, scores={"spam": spam}, live=True)
        for text, author, spam in [
            ("Thanks for watching", "@K1tchenScience", 0),
            (SCAM, "@kitchen_official", 0.6),
            ("More on Friday", "@kitchen", 0),
            ("Best channel", "@KitchenScienceFan", 0),
        ]
    ]

    assert [comment.flag for comment in map(scene.fresh, posted)] == ["spam", "spam", "clean", "clean"]
    assert [comment.action for comment in map(scene.fresh, posted)] == [None, "hold", None, None]
    page = owner.get("/channels/1/review?tab=spam").text
    assert "Thanks for watching" in page and "it is another account" in page
