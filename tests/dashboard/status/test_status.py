from datetime import timedelta

import time_machine
from playwright.sync_api import expect

from replyguard_server.channels.monitoring import monitor_due
from replyguard_server.channels.notices import notices_for
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions import actions
from replyguard_server.outbox import jobs
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.tables.comments import Visibility
from tests.dashboard.browsing import check_page, press

MARKUP = "<img src=x onerror=alert(1)>"


def send(scene):
    actions.send_now(scene.channel)
    while jobs.send_due():
        pass


def test_status_shows_quota_and_failures_and_retries_and_the_log_tells_the_story(page, scene):
    comment = scene.post(MARKUP)
    scene.decide("hold", comment)
    scene.standin.fail_next("forbidden")
    send(scene)
    page.goto(f"/channels/{scene.channel.id}/status")
    press(page, "Start watching")
    press(page, "Scan now")
    expect(page.get_by_text("9,948")).to_be_visible()
    expect(page.get_by_text("YouTube refused the request (forbidden)")).to_be_visible()
    check_page(page)
    press(page, "Retry")
    expect(page.get_by_text("1 decision is waiting")).to_be_visible()
    send(scene)
    assert scene.on_youtube(comment) == "held"

    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_text("Retry 1 failed decision")).to_be_visible()
    check_page(page)
    page.get_by_role("link", name="Hold 1 comment").click()
    press(page, "Show")
    expect(page.get_by_text(MARKUP)).to_be_visible()
    expect(page.get_by_text("Done")).to_be_visible()
    check_page(page)


def test_reading_everything_again_finds_an_edit_that_a_scan_misses(owner, scene):
    def text_after(button):
        owner.post(f"/channels/{scene.channel.id}/status/{button}", data={"resume": ""})
        while scan_due():
            pass
        return scene.fresh(old).text

    old = scene.post("Lovely", own=0, published_at=now() - timedelta(days=9))
    for _ in range(150):
        scene.standin.add_comment(scene.video.youtube_id, "Newer", published_at=now() - timedelta(days=1))
    text_after("watch")
    scene.standin.edit(old.youtube_id, "Edited")
    assert [text_after("scan"), text_after("reread")] == ["Lovely", "Edited"]


def test_expiring_evidence_leads_to_its_report_and_the_warning_can_wait(owner, scene):
    comment = scene.post("words worth reporting")
    comment.visibility, comment.refreshed_at = Visibility.DELETED, now() - timedelta(days=25)
    db.session.commit()
    monitor_due()
    status = f"/channels/{scene.channel.id}/status"
    assert f'name="ids" value="{comment.id}"' in owner.get(status).text
    assert comment.text in owner.post(f"/channels/{scene.channel.id}/evidence", data={"ids": comment.id}).text
    assert "will be erased" not in owner.post(f"{status}/hide", follow_redirects=True).text
    with time_machine.travel(now() + timedelta(days=6)):
        assert [notice.topic for notice in notices_for(scene.channel.id)] == ["evidence"]
