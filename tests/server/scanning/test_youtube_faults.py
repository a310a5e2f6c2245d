import pytest

from replyguard_server.scanning.status import status_of
from replyguard_server.scanning.watching import watch
from replyguard_server.tables.comments import Visibility
from tests.server.site import INSULT, KIND


def test_a_pinned_comment_hides_nothing_and_is_stored_once(site, standin):
    threads = site.fill(220)
    standin.pin(threads[0])
    site.watch()
    standin.add_reply(threads[50], INSULT)
    site.rescan()
    site.assert_in_step()


def test_short_pages_and_false_ends_are_read_past(site, standin):
    threads = site.fill(220)
    for _ in range(110):
        standin.add_reply(threads[0], KIND)
    standin.faults.short_pages, standin.faults.false_ends = 7, 2
    site.watch()
    site.assert_in_step()


def test_a_false_end_that_persists_deletes_nothing_and_is_tried_again(site, standin):
    threads = site.fill(150)
    site.watch()
    standin.add_reply(threads[0], INSULT)
    standin.faults.false_ends = 3
    site.rescan()
    assert site.get(threads[1]).visibility is Visibility.PUBLISHED
    site.clock.run(minutes=6)
    site.assert_in_step()


@pytest.mark.parametrize("method", ["comments.list", "commentThreads.list"])
def test_an_ignored_page_token_neither_loops_nor_loses_the_rest(site, standin, method):
    threads = site.fill(150)
    for _ in range(150):
        standin.add_reply(threads[-1], KIND)
    standin.faults.ignored_tokens = {method}
    site.watch()
    site.clock.run(seconds=20)
    assert standin.calls[method] < 15
    assert "same page" in site.status.failing_parts[0]
    standin.faults.ignored_tokens = set()
    site.rescan()
    site.assert_in_step()
    assert not site.status.failing_parts


def test_a_listing_that_breaks_at_a_depth_blocks_no_other_video(site, standin):
    threads = site.fill(250)
    other = site.fill(120, site.add_video(days=400))
    standin.faults.broken_from[site.video] = 200
    site.watch()
    site.clock.run(seconds=20)
    assert all(map(site.get, [*other, threads[50]]))
    assert site.video in site.status.failing_parts[0]
    assert (site.status.problem, site.status.backfilling) == (None, False)
    standin.faults.broken_from.clear()
    site.clock.sleep(minutes=16)
    site.clock.work()
    site.assert_in_step()


def test_a_refused_page_token_starts_the_listing_over(site, standin):
    site.fill(250)
    standin.faults.broken_from[site.video] = 100
    site.watch()
    standin.faults.broken_from.clear()
    site.clock.sleep(seconds=1)
    standin.fail_next("invalidPageToken", method="commentThreads.list")
    site.clock.work()
    site.assert_in_step()
    assert standin.calls["commentThreads.list"] == 1 + 3


def test_a_video_with_comments_off_is_read_once_they_are_on(site, standin):
    closed = site.add_video(days=30)
    site.fill(3, closed)
    site.fill(101)
    standin.videos[closed].comments_off = True
    site.watch()
    site.assert_in_step()
    assert (site.status.problem, site.status.failing_parts, site.status.backfilling) == (None, [], False)
    standin.videos[closed].comments_off = False
    site.rescan()
    site.assert_in_step()


def test_a_video_that_was_refused_for_a_while_is_read_in_full_afterwards(site, standin):
    closed = site.add_video(days=30)
    site.fill(3, closed)
    site.fill(101)
    standin.videos[closed].comments_off, standin.faults.counts[closed] = True, 3
    site.watch()
    standin.videos[closed].comments_off = False
    site.rescan()
    site.assert_in_step()


def test_odd_comments_are_stored_and_a_malformed_one_blocks_nothing(any_site, standin):
    video = any_site.video
    standin.faults.no_text_original = True
    anonymous = standin.add_comment(video, "it's <b>fine</b> &amp; fun\nreally", author=None)
    standin.add_reply(standin.add_comment(video, KIND, legacy=True), "é" * 10_000)
    standin.add_comment(video, "")
    with_nul, malformed = standin.add_comment(video, "a\0b"), standin.add_comment(video, KIND)
    standin.faults.malformed.add(malformed)
    any_site.watch()
    assert (any_site.get(anonymous).author_id, any_site.get(with_nul).text) == (None, "a\ufffdb")
    standin.edit(with_nul, "a\ufffdb")
    standin.delete(malformed)
    any_site.assert_in_step()


def test_counts_that_never_add_up_are_not_searched_for_again(site, standin):
    threads = site.fill(150)
    standin.faults.counts[site.video] = 170
    standin.faults.extra_reply_counts[threads[-1]] = 2
    site.watch()
    site.rescan()
    assert (standin.calls["commentThreads.list"], standin.calls["comments.list"]) == (1, 0)


@pytest.mark.parametrize("fault", ["no batchGetStats", "no count", "lagging count"])
def test_late_replies_are_found_when_counts_fall_short(site, standin, fault):
    threads = site.fill(150)
    standin.faults.no_batch_stats = fault == "no batchGetStats"
    standin.faults.counts = {"no count": {site.video: None}, "lagging count": {site.video: 140}}.get(
        fault, {}
    )
    site.watch()
    standin.add_reply(threads[0], INSULT)
    if fault == "lagging count":
        standin.faults.counts = {}
    site.clock.run(minutes=11)
    site.assert_in_step()


def test_a_channel_without_an_uploads_playlist_is_read_all_the_same(site, standin):
    site.fill(2, site.add_video(days=400))
    site.fill(120)
    standin.faults.no_uploads_playlist = True
    site.watch()
    site.assert_in_step()


def test_an_outage_wastes_little_quota_is_reported_and_passes(site, standin):
    for _ in range(20):
        site.fill(1, site.add_video(days=30))
    site.watch()
    standin.faults.failure_rate = 1
    standin.add_comment(site.video, INSULT)
    site.clock.run(hours=1)
    assert standin.calls.total() < 60
    assert "failed to answer" in site.status.problem
    standin.faults.failure_rate = 0
    site.clock.run(minutes=6)
    site.assert_in_step()
    assert site.status.problem is None


def test_a_dead_token_falls_back_on_the_key_without_retries(site, standin):
    site.watch(connected=True)
    standin.oauth.revoke(site.youtube_id)
    standin.add_comment(site.video, INSULT)
    before = standin.oauth.token_requests
    site.clock.run(minutes=3)
    site.assert_in_step()
    assert standin.oauth.token_requests - before == 1


def test_a_channel_that_is_gone_blocks_no_other(site, standin):

    closed = watch(standin.add_channel())
    del standin.channels[closed.youtube_id]
    site.fill(3)
    site.watch()
    site.assert_in_step()
    assert "channelNotFound" in status_of(closed).problem
