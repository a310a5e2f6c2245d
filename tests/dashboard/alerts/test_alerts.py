from datetime import timedelta

import time_machine
from playwright.sync_api import expect

from replyguard_server.alerts.jobs import alert_due
from replyguard_server.clock import now
from tests.dashboard.browsing import check_page, press
from tests.dashboard.comments import listed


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


def test_alerts_link_to_their_comments_and_an_address_that_fails_is_named(owner, scene, inbox, cleanup):
    alerts = f"/channels/{scene.channel.id}/alerts"
    assert "mailtos://me:PASSWORD@example.org" in owner.post(alerts, data={"address": "me@example.org"}).text
    webhook = inbox.address.replace("json", "http")
    owner.post(alerts, data={"address": f"{webhook}?token=a%2Bb&format=x"})
    owner.post(alerts, data={"address": f"{webhook}-mistyped", "name": "Night shift"})

    clock = cleanup.enter_context(time_machine.travel(now()))
    top = scene.post(own=0)
    scene.post("abuse long before the pile-on", under=top, published_at=now() - timedelta(days=2))
    replies = [scene.post(author=f"@troll{number}", under=top, live=True) for number in range(4)]
    threat = scene.post("you will regret this", kinds=["threat"], live=True)
    scene.decide("hold", threat)
    for _ in range(2):
        clock.shift(timedelta(minutes=4))
        while alert_due():
            pass
    assert inbox.queries[0] == {"token": "a+b", "format": "x"}
    assert all(link.startswith("http://localhost/") for link in inbox.links)
    assert [set(listed(owner.get(link))) for link in inbox.links] == [{threat.id}, {c.id for c in replies}]
    status = owner.get(f"/channels/{scene.channel.id}/status").text
    assert "did not reach Night shift." in status
    assert f'<a href="{alerts}">Check the address' in status
