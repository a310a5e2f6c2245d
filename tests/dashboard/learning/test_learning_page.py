from playwright.sync_api import expect

from replyguard_server.learning.jobs import learn_due
from tests.dashboard.browsing import check_page, press
from tests.dashboard.comments import listed
from tests.server.learning.lessons import jab, teach


def test_the_owner_sees_what_was_learnt_and_can_turn_it_off_and_reset_it(page, owner, scene):
    def lists():
        learn_due()
        return [listed(owner.get(f"/channels/1/review?tab={tab}")) for tab in ("review", "set_aside")]

    assert "After 20 more decisions" in owner.get("/channels/1/learning").text
    tolerated = jab(scene)
    teach(scene)
    assert lists() == [[], [tolerated.id]]
    assert "Replyguard set aside" in owner.get("/channels/1/review").text
    page.goto("/channels/1/learning")
    expect(page.get_by_text("25% without learning")).to_be_visible()
    expect(page.get_by_role("row", name="Insults at someone talked about 24 0 Fewer")).to_be_visible()
    check_page(page)

    press(page, "Turn off")
    assert lists() == [[tolerated.id], []]
    press(page, "Turn on")
    assert lists() == [[], [tolerated.id]]
    page.get_by_text("Start over").click()
    press(page, "Reset learning")
    expect(page.get_by_text("After 20 more decisions")).to_be_visible()
    assert lists() == [[tolerated.id], []]
    assert [summary for _, summary in scene.log()[-3:]] == [
        "Turned learning off",
        "Turned learning on",
        "Reset what was learnt",
    ]
