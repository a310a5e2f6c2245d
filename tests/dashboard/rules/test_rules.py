from playwright.sync_api import expect

from replyguard_detector.verdict import Topic
from replyguard_server.rules.authors import set_standing
from replyguard_server.rules.flagging import rules_for
from replyguard_server.tables.rules import Standing
from tests.dashboard.browsing import check_page, press
from tests.server.scene import OLIVE

MARKUP = "<img src=x onerror=alert(1)>"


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
    expect(
        page.get_by_text("would have flagged 1 and held 1. They also match 1 that you kept")
    ).to_be_visible()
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


def test_a_sensitivity_suits_only_someone_who_mostly_agrees_with_it(owner, scene):
    scene.decide("hold", *(scene.post(own=1) for _ in range(20)))
    assert "suits you" in owner.get("/channels/1/agreement").text
    scene.decide("keep", *(scene.post(own=1) for _ in range(20)))
    page = owner.get("/channels/1/agreement").text
    assert "suits you" not in page and "agrees with only 50%" in page
