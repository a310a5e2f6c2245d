"""Moderation with the real scanner and model in the loop."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from replyguard_detector.errors import ReplyguardError
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions import actions
from replyguard_server.rules.authors import set_standing
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import rules_for
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scanning.watching import start_watching
from replyguard_server.scoring.jobs import score_due
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.rules import Category, Standing
from tests.server.scene import OLIVE

INSULT = "You are a worthless stupid idiot, shut up you moron"
THREAT = "I am going to kill you and your family"


@pytest.fixture
def run(scene):
    def run(**duration):
        scene.wait(**duration)
        while scan_due() | score_due():
            pass

    return run


def write(scene, text):
    return scene.standin.add_comment(scene.video.youtube_id, text)


def stored(youtube_id):
    return db.session.scalars(select(StoredComment).filter_by(youtube_id=youtube_id)).one()


def test_a_new_insult_is_held_an_old_one_is_not_and_an_undone_hold_stays_undone(scene, run):
    old = write(scene, INSULT)
    scene.wait(hours=1)
    save_rules(scene.channel, replace(rules_for(scene.channel.id), holds=ALL_ABUSE), OLIVE)
    start_watching(scene.channel)
    run(seconds=5)
    new, kind = write(scene, INSULT), write(scene, "Thank you, this was a lovely video")
    for _ in range(3):
        run(minutes=10)
    assert [scene.standin.status(id) for id in (old, new, kind)] == [
        "published",
        "heldForReview",
        "published",
    ]
    assert scene.state(stored(new)) == ("hold", "done", "held", "held")

    scene.undo(stored(new))
    run(minutes=10)
    scene.standin.add_reply(new, "That is no way to talk")
    for _ in range(3):
        run(hours=12)
    assert scene.state(stored(new)) == (None, "done", "published", "published")


def test_a_comment_that_was_published_in_studio_can_be_held_again(scene, run):
    comment = scene.post()
    start_watching(scene.channel)
    scene.decide("hold", comment)
    run(minutes=2)
    run(minutes=20)
    scene.standin.set_status(comment.youtube_id, "published")
    run(minutes=20)
    assert scene.fresh(comment).visibility == "published"
    scene.decide("hold", comment)
    scene.settle()
    assert scene.on_youtube(comment) == "held"


def test_a_rejected_text_has_its_full_30_days(scene):
    comment = scene.post()
    scene.wait(days=20)
    scene.decide("reject", comment)
    scene.wait(minutes=5)
    assert (scene.on_youtube(comment), scene.fresh(comment).refreshed_at) == ("rejected", now())


@pytest.mark.parametrize("scanned_first", [True, False])
def test_a_pending_keep_does_not_publish_text_that_was_edited_since(scene, run, scanned_first):
    edited, unchanged = scene.post(INSULT, held=True), scene.post(held=True)
    start_watching(scene.channel)
    scene.decide("keep", edited, unchanged)
    scene.standin.edit(edited.youtube_id, THREAT)
    if scanned_first:
        run(seconds=1)
        assert scene.fresh(edited).text == THREAT
    scene.settle()
    assert actions.retry(scene.channel, OLIVE).count == 0
    run(minutes=20)
    assert (scene.state(edited), scene.on_youtube(unchanged)) == (
        (None, "failed", "held", "held"),
        "published",
    )
    assert "edited" in scene.decision(edited).note
    scene.decide("keep", edited)
    scene.settle()
    assert scene.on_youtube(edited) == "published"


def test_an_undo_neither_publishes_nor_keeps_edited_text_and_a_new_threat_hurries_its_hold(scene, run):
    held, kept, waiting = (scene.post(INSULT) for _ in range(3))
    scene.decide("hold", held)
    scene.settle()
    scene.decide("keep", kept)
    scene.decide("reject", kept)
    scene.decide("hold", waiting)
    start_watching(scene.channel)
    scene.wait(seconds=1)
    for comment in (held, kept, waiting):
        scene.standin.edit(comment.youtube_id, THREAT)
    run(seconds=1)
    scene.undo(kept)
    assert scene.fresh(kept).action is None
    with pytest.raises(ReplyguardError, match="edited"):
        scene.undo(held)
    scene.wait(seconds=0)
    assert scene.on_youtube(held) == scene.on_youtube(waiting) == "held"


def test_unsent_holds_are_withdrawn_with_the_rule_the_word_or_the_block_that_made_them(scene):
    def change(**changes):
        save_rules(scene.channel, replace(rules_for(scene.channel.id), **changes), OLIVE)

    def holding():
        return [name for name, comment in comments.items() if scene.fresh(comment).action]

    change(holds=frozenset(Category), blocked_words=("kale", "tofu"))
    set_standing(scene.channel, pest := scene.standin.author_id("@pest"), Standing.BLOCKED, OLIVE)
    sent = scene.post(own=1.0, live=True)
    scene.settle()
    comments = {
        "abuse": scene.post(own=1.0, live=True),
        "abuse with tofu": scene.post("tofu", own=1.0, live=True),
        "kale": scene.post("kale", own=0.1, live=True),
        "pest": scene.post(own=0.1, author="@pest", live=True),
    }
    change(blocked_words=("tofu",))
    assert holding() == ["abuse", "abuse with tofu", "pest"]
    set_standing(scene.channel, pest, None, OLIVE)
    assert holding() == ["abuse", "abuse with tofu"]
    change(holds=frozenset([Category.BLOCKED_WORD]))
    scene.settle()
    assert [name for name, comment in comments.items() if scene.on_youtube(comment) == "held"] == [
        "abuse with tofu"
    ]
    assert (scene.on_youtube(sent), scene.log()[-1]) == (
        "held",
        ("Olive", "Withdrew the unsent hold on 1 comment"),
    )
