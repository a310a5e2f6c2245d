import random

import pytest

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db
from replyguard_server.decisions import actions, undoing
from replyguard_server.decisions.delivery import recently_sent
from replyguard_server.outbox import batches, sending
from tests.server.scene import MODERATION, OLIVE, Scene


def test_a_hold_is_stored_first_and_done_only_when_youtube_has_it(any_scene):
    scene = any_scene
    comment = scene.post()
    scene.decide("hold", comment)
    assert scene.state(comment) == ("hold", "pending", "published", "published")
    scene.wait(minutes=1)
    assert scene.state(comment) == ("hold", "done", "held", "held")
    assert recently_sent([comment.id]) == {comment.id}
    scene.undo(comment)
    assert scene.state(comment) == (None, "pending", "held", "held")
    scene.settle()
    assert scene.state(comment) == (None, "done", "published", "published")
    assert scene.log()[1:] == [("Olive", "Hold 1 comment"), ("Olive", "Undo the decision on 1 comment")]


def test_a_hold_undone_before_it_is_sent_costs_no_call(scene):
    comment = scene.post()
    scene.decide("hold", comment)
    scene.undo(comment)
    scene.settle()
    assert (scene.state(comment), scene.calls) == ((None, "done", "published", "published"), 0)


def test_a_hold_undone_while_the_call_is_under_way_ends_published(scene, monkeypatch):
    comment = scene.post()
    scene.decide("hold", comment)

    def claim_then_undo(batch):
        monkeypatch.undo()
        items = batches.claim(batch)
        scene.undo(comment)
        return items

    monkeypatch.setattr(sending, "claim", claim_then_undo)
    scene.settle()
    assert [status for status, _ in scene.standin.moderation.accepted] == ["heldForReview", "published"]
    assert scene.state(comment) == (None, "done", "published", "published")


def test_keeping_calls_youtube_only_for_a_held_comment(scene):
    public, held = scene.post(), scene.post(held=True)
    scene.decide("keep", public, held)
    assert scene.state(public) == ("keep", "done", "published", "published")
    scene.settle()
    assert scene.standin.moderation.accepted == [("published", [held.youtube_id])]
    scene.undo(held)
    scene.settle()
    assert scene.state(held) == (None, "done", "held", "held")


@pytest.mark.parametrize("action", ["reject", "ban"])
def test_a_rejection_can_be_undone_for_a_minute_and_is_then_final(scene, action):
    spared, rejected = scene.post(author="@spared", kinds=["threat"]), scene.post(kinds=["threat"])
    scene.decide(action, spared, rejected)
    actions.send_now(scene.channel)
    scene.wait(seconds=59)
    scene.undo(spared)
    scene.wait(seconds=1)
    assert scene.state(spared) == (None, "done", "published", "published")
    assert scene.state(rejected) == (action, "done", "rejected", "rejected")
    assert [author for _, author in scene.standin.banned] == (["@troll"] if action == "ban" else [])
    assert not scene.decision(rejected).undoable
    with pytest.raises(ReplyguardError, match="final"):
        scene.undo(rejected)
    assert scene.decide("keep", rejected) == (None, 0, 1)


def test_bans_and_plain_rejections_never_share_a_call(any_scene):
    scene = any_scene
    scene.decide("reject", scene.post(author="@rude"))
    scene.decide("ban", scene.post(author="@vile"))
    scene.settle()
    assert (scene.calls, [author for _, author in scene.standin.banned]) == (2, ["@vile"])


def test_replies_go_with_a_rejected_comment_but_are_not_marked_as_rejected(scene):
    top = scene.post()
    reply = scene.post(own=0.01, author="@defender", under=top)
    scene.decide("reject", top)
    scene.settle()
    assert scene.state(reply)[:3] == (None, None, "deleted")


def test_an_undo_goes_back_to_the_earlier_decision_but_never_to_a_rejection(scene):
    held, doomed = scene.post(), scene.post()
    scene.decide("hold", held)
    scene.decide("reject", held, doomed)
    scene.decide("keep", doomed)
    scene.undo(held, doomed)
    scene.settle()
    assert scene.state(held) == ("hold", "done", "held", "held")
    assert scene.state(doomed) == (None, "done", "published", "published")


def test_undoing_a_batch_leaves_later_decisions_alone(scene):
    first, second = scene.post(), scene.post()
    batch = scene.decide("hold", first, second)
    scene.decide("keep", second)
    assert undoing.undo(scene.channel, OLIVE, batch_id=batch.batch_id).count == 1
    assert (scene.fresh(first).action, scene.fresh(second).action) == (None, "keep")


def test_a_repeated_decision_the_owners_own_comments_and_other_channels_are_skipped(scene):
    repeated, own = scene.post(), scene.post(author="@kitchen")
    foreign = Scene(scene.standin, handle="@elsewhere").post()
    scene.decide("hold", repeated)
    log = scene.log()
    assert scene.decide("hold", repeated, own, foreign) == (None, 0, 3)
    assert (scene.log(), scene.fresh(foreign).action) == (log, None)


@pytest.mark.parametrize("imported, reason", [(False, "must connect it"), (True, "imported from a file")])
def test_without_a_connection_only_keeping_works(scene, imported, reason):
    other = Scene(scene.standin, scene.clock, "@other", connected=False)
    comment = other.post()
    if imported:
        other.channel.youtube_id = None
        db.session.commit()
    for action in ("hold", "reject", "ban"):
        with pytest.raises(ReplyguardError, match=reason):
            other.decide(action, comment)
    other.decide("keep", comment)
    other.settle()
    assert (other.state(comment), other.calls) == (("keep", "done", "published", "published"), 0)


def test_after_any_run_of_decisions_undos_and_faults_youtube_matches_the_last_decision(scene):
    chance = random.Random(5)
    comments = [scene.post(held=number % 3 == 0, kinds=["threat"]) for number in range(12)]
    undecided = {comment.id: scene.on_youtube(comment) for comment in comments}
    for _ in range(120):
        some = chance.sample(comments, 3)
        match chance.choice(["keep", "hold", "hold", "undo", "undo", "wait", "wait", "lose", "fail"]):
            case "undo":
                scene.undo(*some)
            case "wait":
                scene.wait(seconds=chance.choice([1, 30]))
            case "lose":
                scene.standin.moderation.lost_answers = 1
            case "fail":
                scene.standin.fail_next("backendError", method=MODERATION)
            case action:
                scene.decide(action, *some)
    for _ in range(10):
        scene.wait(hours=1)
    for comment in comments:
        action, delivery, visibility, on_youtube = scene.state(comment)
        wanted = {"keep": "published", "hold": "held", None: undecided[comment.id]}[action]
        assert (delivery, visibility, on_youtube) == ("done", wanted, wanted)
