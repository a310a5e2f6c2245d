from datetime import timedelta

import pytest
from sqlalchemy import func, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import paging, runner
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scanning.watching import hurry, watch
from replyguard_server.tables.comments import StoredComment
from replyguard_server.youtube import quota
from tests.server.site import INSULT, KIND, ago, fill


@pytest.fixture
def set_quota(app):
    return lambda units: setattr(app.config["SETTINGS"], "youtube_daily_quota", units)


def next_poll(site):
    site.clock.work()
    return site.status.next_scan_at - site.status.last_scan_at


def test_polling_slows_when_quiet_and_quickens_with_comments_uploads_and_pile_ons(site, standin):
    comment = standin.add_comment(site.video, KIND)
    site.watch()
    site.clock.sleep(hours=6)
    assert next_poll(site) == timedelta(minutes=10)
    standin.add_comment(site.video, KIND)
    site.clock.sleep(minutes=11)
    assert timedelta(minutes=1) < next_poll(site) <= timedelta(minutes=2)
    hurry(site.channel.id, site.get(comment).video_id)
    site.clock.sleep(seconds=30)
    assert next_poll(site) == timedelta(seconds=30)
    site.clock.sleep(hours=6)
    site.add_video(minutes=1)
    assert next_poll(site) == timedelta(seconds=30)


def test_a_backfill_shows_progress_yields_to_new_comments_and_reads_no_page_twice(site, standin, monkeypatch):
    site.fill(1000)
    site.channel = watch("@kettle")
    # A turn of one page.
    monkeypatch.setattr(paging, "PAGES_AHEAD", 0)
    ticks = iter(range(10**6))
    monkeypatch.setattr(runner, "monotonic", lambda: next(ticks) * 0.6)
    while site.status.stored < 300:
        scan_due()
    assert (site.status.backfilling, site.status.progress, site.status.unscored) == (True, 0.3, 300)
    site.clock.sleep(seconds=31)
    comment = standin.add_comment(site.video, INSULT)
    scan_due()
    assert site.get(comment)
    site.clock.work()
    site.assert_in_step()
    assert standin.calls["commentThreads.list"] == 2 + 10
    assert (site.status.backfilling, site.status.progress) == (False, 1)


def test_reading_pauses_when_youtube_has_no_quota_and_resumes_after_midnight(site, standin):
    site.watch()
    standin.quota_limit = standin.quota_used
    site.clock.sleep(hours=23, minutes=45)
    standin.add_comment(site.video, INSULT)
    site.clock.run(minutes=14)
    assert standin.calls.total() == 1
    assert "quota" in site.status.problem
    assert site.status.next_scan_at == quota.usage().resets_at
    site.clock.run(minutes=1)
    site.assert_in_step()
    assert site.status.problem is None


def test_a_backfill_leaves_quota_for_polls_and_goes_on_as_the_day_passes(site, standin, set_quota):
    set_quota(100)
    for _ in range(40):
        standin.add_comment(site.add_video(days=30), KIND, published_at=ago(days=1))
    site.watch()
    assert site.status.backfilling
    assert quota.usage().reading <= 22
    comment = standin.add_comment(site.video, INSULT)
    site.clock.sleep(hours=2)
    site.clock.work()
    assert site.get(comment)
    site.clock.sleep(hours=20)
    site.clock.work()
    assert not site.status.backfilling


def test_a_huge_channel_leaves_another_its_share(site, standin, set_quota):
    set_quota(200)
    standin.faults.short_pages = 99
    small = standin.add_channel()
    fill(standin, standin.add_video(small, published_at=now() - timedelta(days=30)), 10)
    site.fill(500)
    other = watch(small)
    site.watch()
    assert site.status.backfilling
    assert db.session.scalar(select(func.count()).where(StoredComment.channel_id == other.id)) == 10
