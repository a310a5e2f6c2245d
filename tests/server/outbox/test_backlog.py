"""More decisions than a day's quota can send. With 2,000 units a day, 2,000 comments are such a backlog."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.bulk import insert_comments
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions import actions
from replyguard_server.decisions.delivery import count_decisions, is_pending
from replyguard_server.outbox import forecast
from replyguard_server.tables.comments import THREAT_PRIORITY, Action, StoredComment, Visibility
from replyguard_server.youtube import quota
from tests.server.scene import OLIVE

FLOOD = 2000


@pytest.fixture
def app(make_app):
    return make_app(youtube_daily_quota=2000)


def reject_flood(scene, priority=0):
    ids = [scene.standin.add_comment(scene.video.youtube_id, "buy coins") for _ in range(FLOOD)]
    shared = {
        "channel_id": scene.channel.id,
        "text": "buy coins",
        "published_at": now(),
        "refreshed_at": now(),
    }
    shared |= {"visibility": Visibility.PUBLISHED, "live": False, "priority": priority}
    with transaction():
        insert_comments([shared | {"youtube_id": id, "thread_id": id} for id in ids])
    actions.decide(scene.channel, db.session.scalars(select(StoredComment.id)).all(), Action.REJECT, OLIVE)


@pytest.mark.parametrize("priority", [0, THREAT_PRIORITY], ids=["spam", "threats"])
def test_a_new_threat_goes_at_once_after_send_now_on_a_flood_and_a_day_of_reading(scene, priority):
    reject_flood(scene, priority)
    actions.send_now(scene.channel)
    scene.wait(minutes=1)
    scene.wait(hours=1)
    quota.charge(quota.usage().left_for_reading, moderating=False)
    held, rejected = scene.post(kinds=["threat"]), scene.post(kinds=["threat"])
    scene.decide("hold", held)
    scene.decide("reject", rejected)
    scene.wait(seconds=0)
    assert scene.on_youtube(held) == "held"
    scene.wait(minutes=1)
    assert scene.on_youtube(rejected) == "rejected"


def test_the_time_given_is_the_time_taken_and_other_decisions_do_not_wait_for_all_of_it(scene):
    promised, start = forecast.time_if_decided(scene.channel.id, Action.REJECT, FLOOD, 0), now()
    assert "about 36 hours" in forecast.in_words(scene.channel.id, promised)
    reject_flood(scene)
    scene.wait(minutes=1)
    insult = scene.post()
    scene.decide("hold", insult)
    scene.wait(hours=12)
    scene.wait(hours=2)
    assert scene.on_youtube(insult) == "held"
    while count_decisions(is_pending(scene.channel.id)):
        scene.wait(hours=1)
    assert abs(now() - start - promised) < timedelta(hours=1)
