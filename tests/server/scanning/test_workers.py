from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from flask import current_app
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete

from replyguard_server.database import db
from replyguard_server.database.leases import lease
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scanning.watching import watch
from replyguard_server.scoring.jobs import score_due
from replyguard_server.tables.channels import Channel
from replyguard_server.youtube import client
from tests.server.site import INSULT, KIND

MINUTE = timedelta(minutes=1)


def test_a_lease_has_one_holder_until_it_is_abandoned(any_site):
    with lease("job", MINUTE) as first:
        with lease("job", MINUTE) as second:
            assert (bool(first), second) == (True, None)
        any_site.clock.sleep(seconds=50)
        assert first.renew()
        any_site.clock.sleep(seconds=50)
        with lease("job", MINUTE) as second:
            assert second is None
        any_site.clock.sleep(seconds=11)
        with lease("job", MINUTE) as second:
            assert (first.renew(), second.renew()) == (False, True)
    with lease("job", MINUTE) as third:
        assert third


def test_workers_side_by_side_read_each_page_once(any_site, standin):
    for _ in range(4):
        any_site.fill(150, any_site.add_video(days=30))
    watch("@kettle")

    def work(context):
        with context:
            while scan_due() | score_due():
                pass

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [current_app.app_context() for _ in range(4)]))
    any_site.assert_in_step()
    # The poll, two pages for each video, and the empty one.
    assert standin.calls["commentThreads.list"] == 1 + 8 + 1


def test_a_channel_removed_during_a_request_leaves_nothing_behind(site, standin, monkeypatch):
    (comment,) = site.fill(1)
    watch("@kettle")
    send = client.send

    def remove_and_send(*arguments, **parameters):
        db.session.execute(delete(Channel))
        db.session.commit()
        return send(*arguments, **parameters)

    monkeypatch.setattr(client, "send", remove_and_send)
    site.clock.work()
    assert site.get(comment) is None


ACTS = st.sampled_from(["comment", "reply", "replies", "edit", "delete", "pin", "scan"])


def test_after_any_history_a_full_scan_matches_youtube(site, standin):
    standin.faults.short_pages = 96
    standin.faults.failure_rate = 0.05

    @settings(max_examples=8, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.tuples(ACTS, st.integers(0, 99)), min_size=5, max_size=15))
    def check(history):
        for act, number in history:
            id = list(standin.comments)[number % len(standin.comments)]
            site.clock.sleep(seconds=number % 3)
            match act:
                case "comment":
                    standin.add_comment(site.video, KIND)
                case "reply" | "replies":
                    for _ in range(1 if act == "reply" else 6):
                        standin.add_reply(id, INSULT)
                case "edit":
                    standin.edit(id, f"{KIND} {number}")
                case "delete":
                    standin.delete(id)
                case "pin" if "." not in id:
                    standin.pin(id)
                case "scan":
                    site.rescan()
        site.clock.run(seconds=5)
        site.rescan(deep=True)
        site.clock.run(seconds=5)
        site.assert_in_step()

    site.fill(6)
    site.watch()
    check()
