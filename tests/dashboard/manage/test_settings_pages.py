from datetime import timedelta

import time_machine
from playwright.sync_api import expect

from replyguard_detector.verdict import Topic
from replyguard_server.alerts.jobs import alert_due
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.moderation import decisions, jobs
from replyguard_server.moderation.audit import record
from replyguard_server.moderation.authors import set_standing
from replyguard_server.moderation.notices import notices_for
from replyguard_server.moderation.rules import rules_for
from replyguard_server.tables.comments import Visibility
from replyguard_server.tables.rules import Standing
from tests.dashboard.browsing import check_page
from tests.server.moderation.scene import OLIVE

MARKUP = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.get_by_role("button", name=name).click()


def send(scene):
    decisions.send_now(scene.channel)
    while jobs.send_due():
        pass


def test_rules_are_previewed_on_past_comments_before_they_are_saved(page, scene):
    scene.decide("keep", scene.post(own=1))
    scene.post(f"more soup {MARKUP}", own=0, author=MARKUP)
    set_standing(scene.channel, scene.post(author="@friend").author_id, Standing.TRUSTED, OLIVE)
    page.goto(f"/channels/{scene.channel.id}/rules")
    page.get_by_label("Words and phrases").fill("soup, hot sauce")
    page.get_by_label("Hold clear abuse").check()
    page.get_by_label("with a blocked word").check()
    page.get_by_role("group", name="Politics").get_by_label("High").check()
    press(page, "Preview")
    expect(page.get_by_text("would have flagged 2 and held 2; you kept 1")).to_be_visible()
    page.get_by_text("Would have been held").click()
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    check_page(page)
    assert rules_for(scene.channel.id).holds == set()

    press(page, "Save the rules")
    expect(page.get_by_text("Olive consented")).to_have_count(2)
    press(page, "Remove")
    expect(page.get_by_text("like anyone's again")).to_be_visible()
    rules = rules_for(scene.channel.id)
    assert (rules.blocked_words, rules.holds) == (("soup", "hot sauce"), {"abuse", "blocked_word"})
    assert (rules.sensitivity(Topic.POLITICS), rules.standings) == ("high", {})


def test_rules_that_cannot_be_saved_say_why_and_keep_what_was_typed(owner, channel):
    form = {"politics": "low", "religion": "low", "other": "low", "save": ""}
    for more, cause in [
        ({"words": "soup, ???"}, "can never match"),
        ({"words": "soup", "abuse": "y"}, "read-only"),
    ]:
        page = owner.post(f"/channels/{channel.id}/rules", data=form | more).text
        assert cause in page.split('role="alert"')[1]
        assert more["words"] + "</textarea>" in page


def test_a_suggested_sensitivity_is_one_click_away(page, scene):
    page.goto(f"/channels/{scene.channel.id}/agreement")
    expect(page.get_by_text("No decisions to compare yet")).to_be_visible()
    scene.decide("keep", *(scene.post(own=0.6) for _ in range(5)))
    scene.decide("hold", *(scene.post() for _ in range(15)))
    page.reload()
    expect(page.get_by_text("75%")).to_be_visible()
    check_page(page)
    press(page, "Switch to low")
    expect(page.get_by_text("100%")).to_be_visible()
    assert rules_for(scene.channel.id).sensitivity(Topic.OTHER) == "low"


def test_status_shows_quota_and_failures_and_retries_and_the_log_tells_the_story(page, scene):
    comment = scene.post(MARKUP)
    scene.decide("hold", comment)
    scene.standin.fail_next("forbidden")
    send(scene)
    page.goto(f"/channels/{scene.channel.id}/status")
    press(page, "Start watching")
    press(page, "Scan now")
    expect(page.get_by_text("9,949")).to_be_visible()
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


def test_the_audit_log_pages_back_and_keeps_to_its_channel(owner, scene, channel):
    ids = [record(scene.channel.id, OLIVE, f"Event {number}.").id for number in range(60)]
    scene.post()
    newest = owner.get(f"/channels/{scene.channel.id}/audit").text
    older = owner.get(f"/channels/{scene.channel.id}/audit/before/{ids[10]}").text
    assert (newest.count("Event "), older.count("Event ")) == (50, 10)
    assert f"/before/{ids[10]}" in newest
    assert owner.get(f"/channels/{channel.id}/audit/{ids[0]}").status_code == 404


def test_an_alert_address_is_added_tested_hidden_and_removed(page, scene, inbox):
    page.goto(f"/channels/{scene.channel.id}/alerts")
    page.get_by_label("New address").fill("me@example.org")
    press(page, "Add the address")
    expect(page.get_by_role("alert")).to_contain_text("not an address")
    page.get_by_label("New address").fill(inbox.address)
    press(page, "Add the address")
    press(page, "Send a test")
    expect(page.get_by_role("status")).to_have_text("The test is sent.")
    assert len(inbox) == 1
    assert "s3cret" not in page.content()
    check_page(page)

    page.get_by_label("a summary").check()
    page.get_by_label("A pile-on starts").uncheck()
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Your choices are saved.")
    expect(page.get_by_label("a summary")).to_be_checked()
    expect(page.get_by_label("A pile-on starts")).not_to_be_checked()
    press(page, "Remove")
    expect(page.get_by_text("Nowhere yet")).to_be_visible()


def test_expiring_evidence_leads_to_its_report_and_the_warning_can_wait(owner, scene):
    comment = scene.post("words worth reporting")
    comment.visibility, comment.refreshed_at = Visibility.DELETED, now() - timedelta(days=25)
    db.session.commit()
    alert_due()
    status = f"/channels/{scene.channel.id}/status"
    assert f'name="ids" value="{comment.id}"' in owner.get(status).text
    assert comment.text in owner.post(f"/channels/{scene.channel.id}/evidence", data={"ids": comment.id}).text
    assert "will be erased" not in owner.post(f"{status}/hide", follow_redirects=True).text
    with time_machine.travel(now() + timedelta(days=6)):
        assert [notice.topic for notice in notices_for(scene.channel.id)] == ["evidence"]
