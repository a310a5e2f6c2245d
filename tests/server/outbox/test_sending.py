import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from flask import current_app

from replyguard.standin.oauth import connect_channel
from replyguard_detector.errors import ReplyguardError
from replyguard_server.channels.notices import notices_for
from replyguard_server.clock import now
from replyguard_server.decisions import actions
from replyguard_server.outbox import batches, jobs, pacing
from replyguard_server.tables.decisions import SendPriority
from replyguard_server.youtube.quota import Usage
from tests.server.scene import MODERATION, OLIVE, Scene

HELD = ("hold", "done", "held", "held")


def hold_many(scene, count):
    comments = [scene.post(f"words {number}") for number in range(count)]
    scene.decide("hold", *comments)
    return comments


def test_decisions_made_close_together_share_a_call(scene):
    for _ in range(3):
        hold_many(scene, 1)
        scene.wait(seconds=3)
    scene.settle()
    assert [len(ids) for _, ids in scene.standin.moderation.accepted] == [3]


def test_a_threat_goes_at_once_and_first(scene):
    hold_many(scene, 55)
    threat = scene.post(kinds=["threat"])
    scene.decide("hold", threat)
    scene.wait(seconds=0)
    [(_, ids)] = scene.standin.moderation.accepted
    assert (threat.youtube_id in ids, len(ids)) == (True, 50)


def test_the_window_widens_as_quota_falls_and_the_last_units_are_for_threats(clock):
    def window(moderating, reading=0, urgent=False, size=1):
        usage = Usage(reading, moderating, 10_000, now() + timedelta(hours=12), None)
        return pacing.window(usage, size, SendPriority.THREAT if urgent else SendPriority.ROUTINE)

    assert window(0) < window(800) < window(1400) <= timedelta(minutes=10)
    assert (window(1600), window(1600, size=50), window(1600, urgent=True)) == (
        None,
        timedelta(0),
        timedelta(0),
    )
    assert window(5000, size=50) is None
    assert window(5000, urgent=True) > timedelta(minutes=1)
    assert (window(2800, 7000, size=50), window(2800, 7000, urgent=True)) == (None, timedelta(0))
    assert window(3000, 7000, urgent=True) is None


def test_scattered_decisions_of_a_day_cost_under_3000_units(scene):
    chance = random.Random(1)
    scene.wait(hours=12)
    comments = []
    for number in range(95):
        comments.append(
            scene.post(author=f"@troll{number}", kinds=["threat"] if chance.random() < 0.1 else [])
        )
        scene.decide(chance.choice(["hold", "reject", "ban"]), comments[-1])
        scene.wait(minutes=15)
    assert 1500 < scene.standin.quota_used < 3000
    scene.wait(minutes=30)
    scene.settle()
    assert {scene.decision(comment).state for comment in comments} == {"done"}


@pytest.mark.parametrize("acts_despite_bad_ids", [False, True])
@pytest.mark.parametrize("reason", ["commentNotFound", "forbidden", "processingFailure"])
def test_deleted_comments_do_not_sink_their_batch_and_cost_one_more_call_at_most(
    scene, acts_despite_bad_ids, reason
):
    scene.standin.moderation.deleted_reason = reason
    scene.standin.moderation.acts_despite_bad_ids = acts_despite_bad_ids
    comments = hold_many(scene, 12)
    for comment in comments[:5]:
        scene.standin.delete(comment.youtube_id)
    scene.settle()
    assert {scene.state(comment) for comment in comments[5:]} == {HELD}
    assert {scene.state(comment) for comment in comments[:5]} == {("hold", "done", "deleted", "deleted")}
    assert "already gone" in scene.decision(comments[0]).note
    assert scene.calls == (1 if acts_despite_bad_ids else 2)


def test_held_comments_and_the_replies_under_them_are_not_taken_for_deleted(any_scene):
    scene = any_scene
    held, parent, deleted = scene.post(held=True), scene.post(held=True), scene.post()
    reply = scene.post(under=parent)
    scene.standin.delete(deleted.youtube_id)
    scene.decide("reject", held, reply, deleted)
    scene.settle()
    assert [scene.fresh(comment).visibility for comment in (held, reply, deleted)] == ["rejected"] * 2 + [
        "deleted"
    ]
    assert scene.on_youtube(held) == scene.on_youtube(reply) == "rejected"


@pytest.mark.parametrize("reason", ["commentNotFound", "forbidden", "processingFailure"])
def test_a_ban_through_a_deleted_comment_is_not_called_done(scene, reason):
    scene.standin.moderation.deleted_reason = reason
    comment = scene.post()
    scene.decide("ban", comment)
    scene.standin.delete(comment.youtube_id)
    scene.settle()
    assert scene.state(comment) == ("ban", "failed", "deleted", "deleted")


def test_a_legacy_comment_fails_alone_and_can_be_dismissed(scene):
    legacy = scene.post(legacy=True)
    scene.decide("hold", legacy)
    others = hold_many(scene, 6)
    scene.settle()
    assert ({scene.state(comment) for comment in others}, scene.calls) == ({HELD}, 3)
    assert scene.state(legacy) == ("hold", "failed", "published", "published")
    assert "YouTube Studio" in scene.decision(legacy).note
    assert [notice.text for notice in notices_for(scene.channel.id)] == [
        "1 decision did not take effect on YouTube."
    ]
    actions.dismiss_failures(scene.channel, OLIVE)
    assert notices_for(scene.channel.id) == []


@pytest.mark.parametrize("fault", ["forbidden", "processingFailure"])
def test_a_bad_id_that_no_read_reveals_is_found_by_halving(scene, fault):
    bad, *others = hold_many(scene, 4)
    remote = scene.standin.comments[bad.youtube_id]
    if fault == "forbidden":
        remote.author = "@kitchen"
    else:
        remote.video = scene.standin.videos[Scene(scene.standin, handle="@other").video.youtube_id]
    for _ in range(12):
        scene.wait(minutes=70)
    assert {scene.state(comment) for comment in others} == {HELD}
    assert scene.decision(bad).state == "failed"


def test_passing_errors_are_retried_with_backoff_then_fail_and_can_be_retried(scene):
    scene.standin.fail_next("backendError", times=10, method=MODERATION)
    comment = scene.post(kinds=["threat"])
    scene.decide("hold", comment)
    scene.wait(seconds=0)
    scene.wait(seconds=1)
    assert (scene.calls, scene.decision(comment).state) == (1, "pending")
    for _ in range(12):
        scene.wait(hours=1)
    assert (scene.calls, scene.state(comment)) == (10, ("hold", "failed", "published", "published"))
    assert actions.retry(scene.channel, OLIVE).count == 1
    scene.wait(seconds=0)
    assert scene.state(comment) == HELD


def test_a_rejection_whose_answer_was_lost_cannot_be_undone_and_ends_as_done(scene):
    comment = scene.post(kinds=["threat"])
    scene.standin.moderation.lost_answers = 1
    scene.decide("reject", comment)
    scene.wait(minutes=1)
    with pytest.raises(ReplyguardError, match="final"):
        scene.undo(comment)
    scene.settle()
    assert scene.state(comment) == ("reject", "done", "rejected", "rejected")


def test_a_batch_claimed_by_a_worker_that_died_is_sent_again(scene):
    [comment] = hold_many(scene, 1)
    batches.claim(*batches.waiting_batches())
    scene.settle()
    assert scene.state(comment) == HELD


def test_out_of_quota_decisions_stay_undoable_and_go_out_after_the_reset(scene):
    spared, rejected = scene.post(), scene.post()
    scene.standin.quota_limit = 40
    scene.decide("reject", spared, rejected)
    scene.settle()
    assert (scene.calls, scene.decision(rejected).state) == (1, "pending")
    scene.undo(spared)
    scene.standin.quota_limit = None
    scene.wait(hours=12)
    assert (scene.on_youtube(spared), scene.on_youtube(rejected)) == ("published", "rejected")


def test_a_dead_token_gives_one_notice_and_no_storm_and_decisions_wait_for_the_reconnection(scene):
    scene.standin.oauth.revoke(scene.channel.youtube_id)
    [comment] = hold_many(scene, 1)
    scene.wait(minutes=1)
    requests = (scene.standin.oauth.token_requests, scene.calls)
    [later] = hold_many(scene, 1)
    scene.settle()
    assert (scene.standin.oauth.token_requests, scene.calls) == requests
    assert [notice.page for notice in notices_for(scene.channel.id)] == ["connection"]
    connect_channel(scene.standin.oauth, scene.channel)
    scene.settle()
    assert (scene.state(comment), scene.state(later), notices_for(scene.channel.id)) == (HELD, HELD, [])


def test_a_hold_that_youtube_ignores_is_found_out(any_scene):
    scene = any_scene
    scene.standin.moderation.ignores_holds_once_published = True
    approved, other = scene.post(held=True), scene.post()
    scene.decide("keep", approved)
    scene.settle()
    scene.decide("hold", approved, other)
    scene.settle()
    scene.wait(minutes=10)
    assert (scene.state(approved), scene.state(other)) == (("hold", "failed", "published", "published"), HELD)


def test_several_workers_send_each_decision_once(any_scene):
    scene, app = any_scene, current_app._get_current_object()
    comments = hold_many(scene, 60)
    actions.send_now(scene.channel)

    def work(_):
        with app.app_context():
            while jobs.send_due():
                pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    sent = [id for _, ids in scene.standin.moderation.accepted for id in ids]
    assert sorted(sent) == sorted(comment.youtube_id for comment in comments)


@pytest.mark.parametrize("reason", ["forbidden", "processingFailure"])
def test_a_deleted_reply_that_the_held_listing_cannot_rule_out_is_found_in_a_few_calls(scene, reason):
    scene.standin.moderation.deleted_reason = reason
    top = scene.post()
    scene.post(under=top, held=True)
    deleted = scene.post(under=top)
    scene.standin.delete(deleted.youtube_id)
    scene.decide("hold", deleted)
    others = hold_many(scene, 6)
    scene.settle()
    assert {scene.state(comment) for comment in others} == {HELD}
    assert scene.state(deleted) == ("hold", "done", "deleted", "deleted")
    assert scene.calls <= 4
