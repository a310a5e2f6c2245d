from dataclasses import replace
from unittest.mock import ANY

import numpy as np
from sqlalchemy import select

from replyguard_detector.verdict import Kind
from replyguard_server.channels.removal import remove_channel
from replyguard_server.database import db
from replyguard_server.database.locks import update_channel
from replyguard_server.detection import current_detector
from replyguard_server.learning import applying, fitting
from replyguard_server.learning.agreement import Tally
from replyguard_server.learning.jobs import learn_due
from replyguard_server.learning.state import learning_of, preferences_of, reset_learning, switch_learning
from replyguard_server.retention.expiry import expire_due
from replyguard_server.rules.authors import set_standing
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import rules_for
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scanning.watching import start_watching
from replyguard_server.scoring.jobs import score_due
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.learning import Learning
from replyguard_server.tables.rules import Category, Standing
from tests.server.learning.lessons import insult, jab, teach
from tests.server.scene import OLIVE, Scene


def flags(scene, *comments):
    return [(fresh.flag, fresh.flag_reason) for fresh in map(scene.fresh, comments)]


def learn(scene, **duration):
    scene.wait(**duration or {"seconds": 10})
    learn_due()


def total(scene):
    return Tally(*learning_of(scene.channel.id).tallies.get("all", []))


def change(scene, **changes):
    save_rules(scene.channel, replace(rules_for(scene.channel.id), **changes), OLIVE)


def test_decisions_trim_fill_and_reorder_the_queue_of_their_own_channel(any_scene, monkeypatch):
    scene, other = any_scene, Scene(any_scene.standin, handle="@other")
    change(scene, owner_names=("Olive",))
    tolerated, elsewhere, named = jab(scene), jab(other), jab(scene, "Shut up, Olive, you fat loser")
    threat = jab(scene, "The mayor is a stupid idiot and I will kill him", 0.6, kinds=[Kind.THREAT])
    missed, calm = insult(scene, "Get lost, you fat cow", 0.3), scene.post("Thanks for the recipe", 0.005)
    weak = insult(scene, own=0.55)
    _, removed = teach(scene)

    assert flags(scene, tolerated, missed, calm) == [
        ("clean", "set_aside"),
        ("review", "brought_in"),
        ("clean", None),
    ]
    assert flags(scene, threat, elsewhere, removed[0]) == [("abusive", None)] * 3
    assert flags(scene, named) == [("abusive", "named")]
    assert 999 + 550 < scene.fresh(weak).priority < 2600 <= scene.fresh(threat).priority
    assert [scene.fresh(comment).own_score for comment in (tolerated, missed)] == [0.9, 0.3]
    assert (total(scene).kept, total(scene).agreed_before, total(scene).agreed_after) == (24, 8, 32)

    # From here on, the stored comments take several steps.
    monkeypatch.setattr(applying, "BATCH", 2)
    switch_learning(scene.channel.id, False, OLIVE)
    while learning_of(scene.channel.id).applied_to_time:
        learn_due()
    assert flags(scene, tolerated, missed) == [("abusive", None), ("clean", None)]
    assert (scene.fresh(weak).priority, preferences_of(scene.channel.id)) == (999 + 550, None)


def test_learning_stops_holds_and_causes_none(scene):
    def arrive(*comments):
        ids = [scene.standin.add_comment(scene.video.youtube_id, *comment) for comment in comments]
        scene.wait(minutes=5)
        while scan_due() | score_due():
            pass
        stored = [db.session.scalars(select(StoredComment).filter_by(youtube_id=id)).one() for id in ids]
        return [(fresh.flag_reason, fresh.action) for fresh in map(scene.fresh, stored)]

    start_watching(scene.channel)
    arrive()
    change(scene, holds=ALL_ABUSE | {Category.BLOCKED_WORD, Category.BLOCKED_AUTHOR}, blocked_words=("soup",))
    set_standing(scene.channel, scene.standin.author_id("@blocked"), Standing.BLOCKED, OLIVE)
    scene.decide("keep", scene.post("Lovely soup", 0))
    assert arrive(("lovely  SOUP", "@fan"), ("Lovely soup", "@blocked"), ("Soup is for losers", "@fan")) == [
        ("kept_text", None),
        ("blocked_author", "hold"),
        (ANY, "hold"),
    ]

    scene.decide("hold", scene.post("Pineapple belongs on pizza and that is final", 0.005))
    teach(scene)
    scene.decide(
        "keep", *(jab(scene, f"The {who} is a worthless stupid idiot", 0.99) for who in ("king", "pope"))
    )
    learn(scene)
    assert arrive(
        ("The senator is a worthless stupid idiot", "@fan"),
        ("pineapple belongs on pizza, and that is that", "@fan"),
        ("Thank you for explaining the yeast so well", "@fan"),
    ) == [("set_aside", None), ("brought_in", None), (None, None)]


def test_the_latest_decision_on_a_text_counts_and_a_threat_is_never_dismissed(any_scene):
    scene = any_scene
    first, second, third = (insult(scene) for _ in range(3))
    threats = [jab(scene, "I will find you", kinds=[Kind.THREAT]) for _ in range(2)]
    scene.decide("keep", first, threats[0])
    learn(scene)
    assert flags(scene, second, threats[1]) == [("clean", "kept_text"), ("abusive", None)]
    scene.decide("hold", second)
    learn(scene)
    assert flags(scene, second, third) == [("abusive", None)] * 2
    scene.undo(second)
    learn(scene)
    assert flags(scene, second, third) == [("clean", "kept_text")] * 2
    reset_learning(scene.channel.id, OLIVE)
    learn(scene)
    assert flags(scene, second, third) == [("abusive", None)] * 2
    assert (scene.fresh(first).action, total(scene).decisions) == ("keep", 0)


def test_it_learns_only_from_what_people_judged_by_its_words(scene):
    change(scene, holds=ALL_ABUSE, blocked_words=("soup",))
    assert scene.fresh(insult(scene, "held by a rule", 1, live=True)).action == "hold"
    scene.decide("reject", scene.post("soup", 0), scene.post("buy coins", 0, scores={"spam": 1}))
    scene.decide("ban", scene.post("Great video", 0))
    scene.decide("hold", undone := insult(scene, "undone"))
    scene.undo(undone)
    scene.decide("hold", *(insult(scene, "a copy") for _ in range(3)))
    scene.decide("keep", *(jab(scene, f"in bulk {number}") for number in range(30)))
    learn(scene)
    assert (total(scene).kept, total(scene).removed) == (25, 1)


def test_someone_who_only_keeps_still_sees_clear_abuse(scene):
    clear, doubtful = jab(scene, "clear", 0.95), jab(scene, "doubtful", 0.6)
    scene.decide("keep", *(jab(scene, f"number {number}", 0.99) for number in range(25)))
    learn(scene)
    assert flags(scene, clear, doubtful) == [("abusive", None), ("clean", "set_aside")]


def test_wording_is_forgotten_before_its_text_must_be_and_all_goes_with_the_channel(scene):
    tolerated = jab(scene)
    _, removed = teach(scene)
    scene.decide("reject", *removed)
    scene.settle()
    assert len(preferences_of(scene.channel.id).likeness.directions) == 32
    for days in (29, 2):
        learn(scene, days=days)
        preferences = preferences_of(scene.channel.id)
        assert len(preferences.likeness.directions) == 0
        assert not preferences.head.centre.any() and not preferences.head.weights[-100:].any()
        expire_due()
    learn(scene, days=1)
    assert (scene.fresh(removed[0]).text, total(scene).removed) == (None, 8)
    assert flags(scene, tolerated) == [("clean", "set_aside")]
    remove_channel(scene.channel)
    learn(scene)
    assert db.session.scalars(select(Learning)).all() == []


def test_it_relearns_for_a_new_model_and_again_when_all_is_rescored(scene, monkeypatch):
    teach(scene)
    before, wording = preferences_of(scene.channel.id), current_detector().wording
    monkeypatch.setattr(current_detector(), "version", "newer")
    monkeypatch.setattr(current_detector(), "wording", lambda texts: -wording(texts))
    assert preferences_of(scene.channel.id) is None
    update_channel(scene.channel.id, model_version="newer", rescored_to="")
    learn_due()
    assert np.allclose(preferences_of(scene.channel.id).head.centre, -before.head.centre)
    assert not fitting.needs_fitting(learning_of(scene.channel.id))
    update_channel(scene.channel.id, rescored_to=None)
    assert fitting.needs_fitting(learning_of(scene.channel.id))


def test_a_reset_while_it_learns_is_not_lost(scene, monkeypatch):
    tally = fitting.tally
    monkeypatch.setattr(
        fitting, "tally", lambda *given: reset_learning(scene.channel.id, OLIVE) or tally(*given)
    )
    teach(scene)
    assert preferences_of(scene.channel.id) is None
