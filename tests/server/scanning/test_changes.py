from datetime import timedelta

from sqlalchemy import select

from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions.actions import decide
from replyguard_server.scanning.watching import stop_watching
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action, EarlierText, Flag, Visibility
from tests.server.site import INSULT, KIND, ago


def test_every_thread_and_reply_of_every_video_is_stored_and_scored(any_site, standin):
    threads = any_site.fill(120) + any_site.fill(3, any_site.add_video(days=400))
    for thread, replies in zip(threads, (1, 5, 6, 130), strict=False):
        for _ in range(replies):
            reply = standin.add_reply(thread, INSULT)
    any_site.watch()
    any_site.assert_in_step()
    assert (any_site.get(reply).flag, any_site.get(reply).parent_id) == (Flag.ABUSIVE, threads[3])
    assert any_site.get(reply).video.youtube_id == any_site.video
    assert any_site.get(threads[3]).flag is not Flag.ABUSIVE


def test_a_new_thread_is_scored_within_two_minutes(site, standin):
    site.watch()
    comment = standin.add_comment(site.video, INSULT)
    site.clock.run(minutes=2)
    assert site.get(comment).flag is Flag.ABUSIVE


def test_a_late_reply_is_found_without_reading_past_its_page(any_site, standin):
    threads = any_site.fill(350)
    any_site.watch()
    standin.add_reply(threads[200], INSULT)
    any_site.rescan()
    any_site.assert_in_step()
    # The poll, and the video's first two pages.
    assert standin.calls["commentThreads.list"] == 3


def test_a_late_reply_on_an_old_video_is_found_by_itself(site, standin):
    old = site.fill(2, site.add_video(days=400))
    site.fill(100)
    site.watch()
    standin.add_reply(old[0], INSULT)
    site.clock.sleep(minutes=31)
    site.clock.work()
    site.assert_in_step()


def test_a_comment_approved_late_is_found_behind_the_newest(site, standin):
    late = standin.add_comment(site.video, KIND, published_at=ago(days=1), held=True)
    site.fill(150)
    site.watch()
    standin.set_status(late, "published")
    site.clock.run(minutes=6)
    site.assert_in_step()


def test_an_edit_is_scored_again_and_reopens_a_kept_comment(any_site, standin):
    comment = standin.add_comment(any_site.video, KIND)
    any_site.watch()
    decide(any_site.channel, [any_site.get(comment).id], Action.KEEP, Actor("Ann"))
    any_site.rescan()
    assert any_site.get(comment).action is Action.KEEP
    standin.edit(comment, INSULT)
    any_site.rescan()
    assert (any_site.get(comment).flag, any_site.get(comment).action) == (Flag.ABUSIVE, None)
    earlier = db.session.scalars(select(EarlierText)).one()
    assert (earlier.text, earlier.flag, earlier.replaced_at) == (KIND, Flag.CLEAN, now())


def test_the_slow_sweep_finds_edits_and_changes_that_cancel_out(site, standin):
    threads = site.fill(150)
    replies = [standin.add_reply(threads[1], KIND) for _ in range(8)]
    site.watch()
    standin.edit(threads[0], INSULT)
    standin.delete(replies[-1])
    standin.add_reply(threads[1], INSULT)
    standin.delete(threads[2])
    standin.add_reply(threads[3], INSULT)
    site.clock.sleep(hours=2)
    site.clock.work()
    site.assert_in_step()


def test_deleted_comments_keep_their_text(any_site, standin):
    threads = any_site.fill(3)
    gone = [threads[0], standin.add_reply(threads[0], KIND), standin.add_reply(threads[1], KIND)]
    any_site.watch()
    standin.delete(gone[0])
    standin.delete(gone[2])
    any_site.rescan()
    any_site.assert_in_step()
    assert {(any_site.get(id).visibility, any_site.get(id).text) for id in gone} == {
        (Visibility.DELETED, KIND)
    }


def test_comments_that_youtube_holds_are_stored_and_followed(any_site, standin):
    thread, held_later = any_site.fill(2)
    held = standin.add_comment(any_site.video, INSULT, held=True)
    held_reply = standin.add_reply(thread, INSULT, held=True)
    any_site.watch(connected=True)
    assert {any_site.get(id).visibility for id in (held, held_reply)} == {Visibility.HELD}
    assert (any_site.get(thread).visibility, any_site.get(held).flag) == (Visibility.PUBLISHED, Flag.ABUSIVE)

    standin.hold(held_later)
    standin.set_status(held, "published")
    standin.set_status(held_reply, "rejected")
    any_site.rescan()
    any_site.rescan()
    assert [any_site.get(id).visibility for id in (held_later, held, held_reply)] == [
        Visibility.HELD,
        Visibility.PUBLISHED,
        Visibility.DELETED,
    ]


def test_scanning_catches_up_after_a_long_sleep_even_without_counts(site, standin):
    old_video = site.add_video(days=400)
    standin.faults.counts = {site.video: 0, old_video: 0}
    site.fill(5)
    site.watch()
    site.clock.sleep(minutes=50)
    for second in range(350):
        standin.add_comment(old_video, KIND, published_at=now() - timedelta(seconds=second))
    site.clock.work()
    site.assert_in_step()


def test_a_channel_that_is_no_longer_watched_costs_nothing(site, standin):
    site.fill(5)
    site.watch()
    stop_watching(site.channel)
    comment = standin.add_comment(site.video, KIND)
    site.clock.run(days=2)
    assert (standin.calls, db.session.scalar(select(Channel.watched))) == ({}, False)
    site.watch()
    assert site.get(comment).flag is Flag.CLEAN
