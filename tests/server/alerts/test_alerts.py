from datetime import timedelta

import pytest

from replyguard.standin.oauth import connect_channel
from replyguard_detector.errors import ReplyguardError
from replyguard_server.alerts.addresses import service_name
from replyguard_server.alerts.sending import send_test
from replyguard_server.alerts.settings import (
    DEFAULT_KINDS,
    add_address,
    choose_alerts,
    fingerprint_of,
    remove_address,
    settings_of,
)
from replyguard_server.channels.notices import notices_for
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions.actions import retry
from replyguard_server.tables.alerts import AlertKind
from replyguard_server.youtube.connection import mark_dead
from tests.server.scene import OLIVE

THREAT = "A likely threat was posted under “Bread”."


@pytest.fixture
def told(scene, inbox):
    add_address(scene.channel.id, inbox.address, OLIVE)
    return inbox


def threaten(scene, text="you will regret this", live=True):
    return scene.post(text, kinds=["threat"], live=live)


def test_the_first_threat_is_told_at_once_and_later_ones_together_without_their_words(any_scene, inbox, wait):
    add_address(any_scene.channel.id, inbox.address, OLIVE)
    for _ in range(4):
        threaten(any_scene)
        wait(seconds=20)
    assert inbox == [THREAT]
    wait(minutes=3)
    wait(hours=1)
    assert inbox == [THREAT, f"{THREAT} (3 times)"]


def test_a_backfill_an_insult_and_a_threat_only_by_its_thread_alert_no_one(scene, told, wait):
    threaten(scene, live=False)
    scene.post(live=True)
    scene.post(own=0.3, score=0.9, kinds=["threat"], live=True)
    wait(hours=1)
    assert told == []


def test_quoted_words_cannot_ping_or_link_and_are_cut_short(scene, told, wait):
    choose_alerts(scene.channel.id, DEFAULT_KINDS, True, OLIVE)
    threaten(scene, "@everyone <!channel>\n[look](x) " + "long " * 2000)
    wait(seconds=1)
    [message] = told
    assert "everyone" in message
    assert not set("@<[\n") & set(message)
    assert len(message) <= 280


def test_a_kind_that_is_switched_off_is_not_sent(scene, told, wait):
    choose_alerts(scene.channel.id, [AlertKind.PILE_ON], False, OLIVE)
    threaten(scene)
    wait(hours=1)
    assert told == []


def test_an_alert_that_no_service_took_is_sent_later(scene, told, wait, caplog):
    told.accepting = False
    threaten(scene)
    wait(seconds=1)
    assert settings_of(scene.channel.id).failed_services == "JSON"
    told.accepting = True
    wait(minutes=3)
    assert (told, settings_of(scene.channel.id).failed_services) == ([THREAT], None)
    assert "s3cret" not in "".join(r.getMessage() for r in caplog.records if r.name != "werkzeug")


def test_one_failing_service_does_not_make_the_others_repeat(scene, told, wait):
    add_address(scene.channel.id, told.address + "-mistyped", OLIVE)
    threaten(scene)
    wait(seconds=1)
    wait(hours=1)
    assert (told, settings_of(scene.channel.id).failed_services) == ([THREAT], "JSON 2")


def test_the_test_message_arrives_or_says_where_it_did_not(scene, told):
    send_test(scene.channel.id)
    assert told[0].startswith("This is a test.")
    told.accepting = False
    with pytest.raises(ReplyguardError, match="did not reach JSON"):
        send_test(scene.channel.id)


@pytest.mark.parametrize(
    "address", ["", "me@example.org", "nosuch://s3cret", "discord://", "json://a\njson://b"]
)
def test_an_unusable_address_is_refused_and_kept_out_of_the_log(scene, address, caplog):
    with pytest.raises(ReplyguardError, match="not an address"):
        add_address(scene.channel.id, address, OLIVE)
    assert "s3cret" not in caplog.text


def test_a_dead_token_is_told_once(scene, told, wait):
    mark_dead(scene.channel.id)
    for _ in range(3):
        wait(days=2)
    assert len(told) == 1
    assert "Reconnect" in told[0]


def test_an_alert_that_waits_its_turn_is_dropped_once_its_cause_is_mended(scene, told, wait):
    threaten(scene)
    wait(seconds=1)
    mark_dead(scene.channel.id)
    wait(minutes=6)
    connect_channel(scene.standin.oauth, scene.channel)
    wait(seconds=5)
    wait(minutes=15)
    assert told == [THREAT]


def test_a_standstill_is_told_once_but_waking_from_sleep_is_not(scene, told, wait):
    def scan():
        scene.channel.watched, scene.channel.polled_at = True, now()
        db.session.commit()

    scan()
    wait(hours=9)
    scan()
    wait(minutes=5)
    assert told == []
    for _ in range(4):
        wait(hours=2)
    assert len(told) == 1
    assert told[0].startswith("Scanning has stopped")
    scan()
    wait(minutes=5)
    assert notices_for(scene.channel.id) == []


def test_each_new_failure_of_a_decision_is_told_once(any_scene, inbox, wait):
    scene = any_scene
    add_address(scene.channel.id, inbox.address, OLIVE)

    def messages_after_sending():
        scene.settle()
        wait(minutes=20)
        wait(minutes=20)
        return len(inbox)

    for expected in (1, 2):
        scene.decide("hold", scene.post(legacy=True))
        assert messages_after_sending() == expected
    retry(scene.channel, OLIVE)
    assert [messages_after_sending(), messages_after_sending()] == [3, 3]
    assert inbox[1] == "2 decisions did not take effect on YouTube."


def test_an_alert_that_no_address_took_goes_to_the_next_one_added(scene, inbox, wait):
    add_address(scene.channel.id, mistyped := inbox.address + "-mistyped", OLIVE)
    threaten(scene)
    wait(seconds=1)
    remove_address(scene.channel.id, fingerprint_of(mistyped), OLIVE)
    wait(seconds=1)
    add_address(scene.channel.id, inbox.address, OLIVE)
    wait(seconds=1)
    assert inbox == [THREAT]


def test_evidence_and_held_comments_are_warned_of_a_week_before_they_go(any_scene, inbox, wait):
    scene = any_scene
    add_address(scene.channel.id, inbox.address, OLIVE)
    scene.decide("reject", scene.post())
    scene.decide("hold", scene.post(published_at=now() - timedelta(days=400)))
    scene.settle()
    wait(days=22)
    assert inbox == []
    wait(days=2)
    assert [notice.topic for notice in notices_for(scene.channel.id)] == ["evidence"]
    assert "Save an evidence report" in inbox[0]
    wait(days=30)
    assert "YouTube may drop 1 held comment" in inbox[1]


def test_the_digest_comes_once_a_day_if_asked_for(any_scene, inbox, wait):
    scene = any_scene
    add_address(scene.channel.id, inbox.address, OLIVE)
    wait(days=2)
    choose_alerts(scene.channel.id, [AlertKind.DIGEST], False, OLIVE)
    wait(hours=12)
    scene.decide("keep", scene.post())
    scene.post(own=0), scene.post(own=None), threaten(scene)
    wait(hours=12)
    wait(hours=12)
    assert inbox == [
        "In the last day: 4 comments, 1 abusive, 1 threat, 0 pile-ons, 1 unchecked. 1 waiting for review."
    ]


@pytest.mark.parametrize(
    "address, name",
    [
        (f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 68}", "Discord"),
        (f"https://hooks.slack.com/services/T00000000/B00000000/{'a' * 24}", "Slack"),
        ("mailto://name:password@gmail.com", "E-Mail"),
        ("ntfys://a-long-secret-topic", "ntfy"),
    ],
)
def test_the_kinds_of_address_that_the_page_suggests_are_understood(address, name):
    assert service_name(address) == name
