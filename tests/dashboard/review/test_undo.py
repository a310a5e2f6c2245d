import re
from dataclasses import replace

import pytest
import time_machine

from replyguard_server.decisions.restored import suspend_rejections
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import rules_for
from tests.dashboard.people import add_account, client_of
from tests.server.scene import MODERATION, OLIVE, PACIFIC_NOON, Scene


@pytest.fixture
def scene(standin, site):
    with time_machine.travel(PACIFIC_NOON, tick=False) as clock, site.app_context():
        yield Scene(standin, clock)


@pytest.fixture
def owner(site, scene):
    """Signed in by the scene's clock."""
    return client_of(site)


class Person:
    def __init__(self, client, scene):
        self.client, self.root = client, f"/channels/{scene.channel.id}"

    def get(self, path):
        with self.client.application.app_context():
            return self.client.get(self.root + path).text

    def post(self, path, *comments, **form):
        form["ids"] = [comment.id for comment in comments]
        with self.client.application.app_context():
            return self.client.post(self.root + path, data=form, headers={"Accept": "application/json"})

    def decide(self, action, *comments):
        return self.post("/decisions", *comments, action=action, confirmed="yes").json["batch"]

    def undo(self, *comments, **form):
        return self.post("/decisions/undo", *comments, **form)

    def undo_buttons(self, path):
        return list(map(int, re.findall(r'name="batch" value="(\d+)"', self.get(path))))


def test_undo_puts_each_comment_back_as_it_was_one_step_at_a_time(owner, scene):
    save_rules(scene.channel, replace(rules_for(scene.channel.id), holds=ALL_ABUSE), OLIVE)
    comments = by_rule, _, kept, _ = (
        scene.post(own=1.0, live=True),
        scene.post(held=True),
        scene.post(),
        scene.post(),
    )
    olive = Person(owner, scene)
    olive.decide("keep", kept)
    scene.settle()
    before = [scene.state(comment)[::3] for comment in comments]
    assert before == [("hold", "held"), (None, "held"), ("keep", "published"), (None, "published")]

    for steps in (["hold"], ["reject", "ban"], ["hold", "keep", "hold", "reject"]):
        batches = []
        for action in steps:
            batches.append(olive.decide(action, *comments))
            scene.wait(seconds=25)
        # Undoing a ban never goes back to the rejection before it.
        for batch in reversed(batches[-1:] if "ban" in steps else batches):
            assert olive.undo(batch=batch).status_code == 200
        scene.settle()
        assert [scene.state(comment)[::3] for comment in comments] == before, steps
        assert olive.undo(by_rule, batch=batches[0]).status_code == 400
        assert "by Rule: clear abuse" in olive.get("/review?tab=held")


def test_a_bulk_decision_can_be_undone_after_a_reload_and_later_from_the_audit_log(owner, scene):
    olive, comments = Person(owner, scene), [scene.post(), scene.post()]
    olive.decide("reject", scene.post())
    batch = olive.decide("hold", *comments)
    assert olive.undo_buttons("/review") == [batch]
    scene.wait(days=2)
    assert olive.undo_buttons("/review") == []
    assert olive.undo_buttons("/audit") == olive.undo_buttons(f"/audit/{batch}") == [batch]
    page = owner.post(f"{olive.root}/decisions/undo", data={"batch": batch}, follow_redirects=True).text
    scene.settle()
    assert "Undid the decision on 2 comments" in page
    assert ({scene.on_youtube(comment) for comment in comments}, olive.undo_buttons("/audit")) == (
        {"published"},
        [],
    )


def test_a_moderator_who_may_not_reject_cannot_overturn_retry_or_confirm_a_rejection(site, owner, scene):
    olive = Person(owner, scene)
    mo = Person(client_of(site, add_account(site, "Mo", channel=scene.channel).name), scene)
    batch = olive.decide("reject", comment := scene.post())
    assert "data-undo>" in olive.get("/review?tab=decided") and "data-undo>" not in mo.get(
        "/review?tab=decided"
    )
    assert (olive.undo_buttons("/audit"), mo.undo_buttons("/audit")) == ([batch], [])
    for refusal in (mo.undo(comment), mo.undo(batch=batch)):
        assert "not allowed you" in refusal.json["error"]
    assert mo.decide("keep", comment) is mo.decide("hold", comment) is None
    assert mo.post("/audit/restored", confirm="").status_code == 403

    scene.standin.fail_next("forbidden", method=MODERATION)
    scene.settle()
    mo.post("/status/retry")
    assert scene.state(comment)[:2] == ("reject", "failed")


def test_restored_rejections_can_be_confirmed_one_by_one_and_the_rest_undone(site, owner, scene):
    olive, meant, regretted = Person(owner, scene), scene.post(), scene.post(author="@friend", held=True)
    olive.decide("ban", meant, regretted)
    suspend_rejections(site.config["SETTINGS"].database)
    olive.decide("ban", meant)
    olive.post("/audit/restored")
    scene.settle()
    assert [author for _, author in scene.standin.banned] == ["@troll"]
    assert scene.state(regretted) == (None, "done", "held", "held")
