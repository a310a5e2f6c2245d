"""Moderation with the real scanner and model in the loop."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import rules_for
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scanning.watching import start_watching
from replyguard_server.scoring.jobs import score_due
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.rules import HoldRule
from tests.server.scene import OLIVE

INSULT = "You are a worthless stupid idiot, shut up you moron"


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
    save_rules(scene.channel, replace(rules_for(scene.channel.id), holds=frozenset([HoldRule.ABUSE])), OLIVE)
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
