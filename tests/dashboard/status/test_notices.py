"""Whatever stops the checking of new comments shows at once, leads to its remedy, and ends with it."""

import re
import shutil
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import pytest
import requests
from sqlalchemy import delete

from replyguard_server.alerts.jobs import alert_due
from replyguard_server.alerts.settings import add_address
from replyguard_server.channels.monitoring import monitor_due
from replyguard_server.database import db
from replyguard_server.health import record_heartbeat
from replyguard_server.outbox.jobs import send_due
from replyguard_server.recovery import resume_work
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import rules_for
from replyguard_server.tables.installation import StoredSecret
from replyguard_server.youtube import keys, quota
from tests.dashboard.people import add_account, client_of
from tests.server.scene import MODERATION, OLIVE
from tests.server.site import Site, simulated_clock  # noqa: F401

THREAT = "I am going to kill you and your family"


class Watched(Site):
    """A watched channel with a running worker, as its owner sees it."""

    def run(self, **duration):
        self.clock.run(**duration)
        record_heartbeat("scan_due", ["scan_due"])
        while send_due() | monitor_due() | alert_due():
            pass

    def page(self, path="review", client=None):
        with self.app.app_context():
            return unescape((client or self.owner).get(f"/channels/{self.channel.id}/{path}").text)

    def post(self, path, **form):
        with self.app.app_context():
            return self.owner.post(path, data=form)

    def banner(self, **options):
        return re.search('<section id="notices".*?>(.*?)</section>', self.page(**options), re.DOTALL)[
            1
        ].strip()

    def assert_stopped(self, cause, remedy):
        assert cause in self.banner()
        assert re.search(f'<a href="[^"]*/{remedy}">', self.banner())
        assert "Nothing to review" not in self.page()

    def assert_well(self):
        assert (self.banner(), "Nothing to review" in self.page()) == ("", True)


@pytest.fixture
def settings(standin):
    return {"youtube_api_url": standin.url}


@pytest.fixture
def watched(site, standin, simulated_clock):  # noqa: F811
    with site.app_context():
        watched = Watched(standin, simulated_clock)
        watched.app, watched.owner = site, client_of(site)
        watched.post("/start/key", key=standin.api_key)
        watched.watch()
        watched.run(seconds=5)
        watched.assert_well()
        yield watched


def test_a_revoked_key_shows_is_alerted_and_is_mended_from_the_banner(watched, standin, inbox):
    add_address(watched.channel.id, inbox.address, OLIVE)
    standin.api_key = "AIza-another"
    watched.run(minutes=1)
    watched.assert_stopped("does not accept the API key", "start/key")
    moderator = client_of(watched.app, add_account(watched.app, "Mo", channel=watched.channel).name)
    assert "Only the owner can mend this" in watched.banner(client=moderator)
    for _ in range(3):
        watched.run(minutes=5)
    assert ["does not accept the API key" in message for message in inbox] == [True]

    threat = standin.add_comment(watched.video, THREAT)
    watched.post("/start/key", key=standin.api_key)
    assert (watched.banner(), "Reading the comments" in watched.page()) == ("", True)
    watched.run(seconds=0)
    assert watched.get(threat).flag == "abusive"


def test_a_dead_token_without_a_key_asks_to_reconnect(watched, standin):
    watched.watch(connected=True)
    db.session.execute(delete(StoredSecret).filter_by(name=keys.SECRET_NAME))
    db.session.commit()
    standin.oauth.revoke(watched.youtube_id)
    watched.run(minutes=20)
    watched.assert_stopped("Reconnect", "connection")
    assert "no YouTube API key" not in watched.page("status")

    watched.post("/start/oauth", client_id=standin.oauth.client_id, client_secret=standin.oauth.client_secret)
    consent = watched.post(f"/channels/{watched.channel.id}/connect").location
    callback = re.search('href="(http[^"]+)', requests.get(consent, timeout=30).text)[1]
    with watched.app.app_context():
        watched.owner.get(unescape(callback))
    assert watched.banner() == ""
    watched.run(seconds=0)
    watched.assert_well()


def test_a_spent_quota_says_what_the_units_left_are_for(watched):
    quota.charge(quota.usage().left_for_reading, moderating=False)
    watched.assert_stopped("the other 3,000 units are kept for holds and rejections", "status")
    assert "7,000 units used, 0 left" in watched.page("status")


def test_what_is_posted_during_a_pause_is_held_and_alerted_afterwards(watched, standin, inbox):
    watched.watch(connected=True)
    add_address(watched.channel.id, inbox.address, OLIVE)
    save_rules(watched.channel, replace(rules_for(watched.channel.id), holds=ALL_ABUSE), OLIVE)
    switch = f"/channels/{watched.channel.id}/status/watch"
    watched.post(switch)
    watched.assert_stopped("Scanning is paused", "status")
    threat = standin.add_comment(watched.video, THREAT)
    watched.run(hours=3)
    assert inbox == []

    watched.post(switch, resume="")
    assert (watched.banner(), "Nothing to review" in watched.page()) == ("", False)
    watched.run(seconds=5)
    assert (standin.status(threat), inbox[0][:15]) == ("heldForReview", "A likely threat")
    assert "1 likely threat is held" in watched.page()


def test_a_threat_counts_as_public_until_its_hold_has_taken_effect(watched, standin):
    def assert_public():
        assert standin.status(threat) == "published"
        assert "1 likely threat is still public" in watched.page()
        assert not re.search("out of public view|Nothing to review", watched.page())
        assert "1 decision has not reached YouTube" in watched.page("remove")

    watched.watch(connected=True)
    threat = standin.add_comment(watched.video, THREAT)
    watched.run(minutes=2)
    watched.post(f"/channels/{watched.channel.id}/decisions", action="hold", ids=watched.get(threat).id)
    assert_public()
    standin.fail_next("forbidden", method=MODERATION)
    watched.run(seconds=5)
    assert "did not take effect" in watched.banner()
    assert_public()

    watched.post(f"/channels/{watched.channel.id}/status/retry")
    watched.run(minutes=2)
    watched.assert_well()
    assert "out of public view" in watched.page()
    assert "not reached YouTube" not in watched.page("remove")


def test_a_stalled_worker_and_a_full_disk_show_on_every_page(watched, monkeypatch):
    watched.clock.sleep(minutes=6)
    watched.assert_stopped("worker has stalled", "status")
    watched.run(seconds=1)
    watched.assert_well()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    watched.assert_stopped("is full", "status")
    assert "is full" in watched.banner(path="status")


def test_a_start_after_a_night_off_is_not_called_a_stall(watched):
    jobs = ["scan_due", "expire_due"]
    record_heartbeat("expire_due", jobs)
    watched.clock.sleep(hours=8)
    resume_work()
    watched.assert_stopped("has not run yet", "status")
    watched.clock.run(seconds=1)
    record_heartbeat("scan_due", jobs)
    assert watched.banner() == ""


def test_work_goes_on_after_the_clock_is_set_back(watched, standin):
    watched.clock.sleep(hours=-8)
    # A cookie from the future is refused.
    watched.owner = client_of(watched.app)
    watched.assert_stopped("worker has stalled", "status")
    threat = standin.add_comment(watched.video, THREAT)
    resume_work()
    watched.run(seconds=1)
    assert (watched.banner(), watched.get(threat).flag) == ("", "abusive")
