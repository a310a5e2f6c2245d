import re

from playwright.sync_api import expect

from replyguard_detector.verdict import Kind, Topic
from replyguard_server.rules.authors import set_standing
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.jobs import reapply_rules_due
from replyguard_server.tables.rules import Standing
from tests.dashboard.browsing import check_page, press
from tests.server.scene import OLIVE

MARKUP = "<img src=x onerror=alert(1)>"


def test_rules_are_previewed_on_past_comments_before_they_are_saved(page, scene):
    scene.decide("keep", scene.post(own=1, kinds=[Kind.THREAT]))
    scene.post(f"more soup {MARKUP}", own=0, author=MARKUP)
    set_standing(scene.channel, scene.post(author="@friend").author_id, Standing.TRUSTED, OLIVE)
    page.goto(f"/channels/{scene.channel.id}/rules")
    page.get_by_label("Words and phrases").fill("soup, hot sauce")
    for row, treatment in [("Threats", "Hold"), ("Blocked words", "Hold"), ("Insults at a group", "Ignore")]:
        page.get_by_role("radiogroup", name=row).get_by_label(treatment).check()
    expect(page.get_by_role("radiogroup", name="Threats").get_by_label("Ignore")).to_have_count(0)
    page.get_by_label("Names that you go by").fill("Olive, Liv")
    page.get_by_role("group", name="Politics").get_by_label("High").check()
    press(page, "Preview")
    expect(
        page.get_by_text("would have flagged 1 and held 1. They also match 1 that you kept")
    ).to_be_visible()
    expect(page.get_by_role("row", name="Threats").get_by_role("cell")).to_have_text(["1", "0", "1"])
    page.get_by_text("Would have been held").click()
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    check_page(page)
    assert rules_for(scene.channel.id).holds == set()

    press(page, "Consent and save")
    expect(page.get_by_text("Olive consented")).to_have_count(2)
    press(page, "Remove")
    expect(page.get_by_text("like anyone's again")).to_be_visible()
    rules = rules_for(scene.channel.id)
    assert (rules.blocked_words, rules.holds) == (("soup", "hot sauce"), {"threat", "blocked_word"})
    assert (rules.ignored, rules.owner_names) == ({"group", "profanity", "link"}, ("Olive", "Liv"))
    assert (rules.sensitivity(Topic.POLITICS), rules.standings) == ("high", {})


def test_rules_that_cannot_be_saved_say_why_and_keep_what_was_typed(owner, channel):
    form = {"politics": "low", "religion": "low", "other": "low", "save": ""}
    for more, cause in [
        ({"words": "soup, ???"}, "can never match"),
        ({"words": "soup", "threat": "hold"}, "read-only"),
        ({"words": "soup", "names": "???"}, "can never match"),
        ({"words": "soup", "blocked_names": "???"}, "can never match"),
        ({"words": "soup", "threat": "ignore"}, "Not a valid choice"),
    ]:
        page = owner.post(f"/channels/{channel.id}/rules", data=form | more).text
        assert cause in page.split('role="alert"')[1]
        assert more["words"] + "</textarea>" in page


def test_a_hold_is_turned_on_only_after_a_preview_of_that_very_hold(owner, scene):
    def save(**form):
        answer = owner.post("/channels/1/rules", data={"save": ""} | form)
        return "Consent and save" in answer.text, rules_for(scene.channel.id).holds

    assert save(spam="hold") == (True, set())
    assert save(spam="hold", threat="hold", save="spam") == (True, set())
    assert save(spam="hold", save="spam") == (False, {"spam"})
    assert save(spam="hold", group="ignore") == (False, {"spam"})
    assert save(spam="ignore") == (False, set())


def test_a_page_left_open_does_not_silently_undo_what_was_saved_since(owner, scene):
    def version_in(answer):
        return re.search(r'name="version" value="(\w+)"', answer.text)[1]

    def post(**form):
        return owner.post("/channels/1/rules", data=form)

    old = version_in(owner.get("/channels/1/rules"))
    # The second is a double click.
    assert [post(threat="hold", save="threat", version=old).status_code for _ in range(2)] == [302, 302]
    previewed = post(threat="review", preview="", version=old)
    refused = post(threat="review", save="", version=version_in(previewed))
    assert "Nothing was saved" in refused.text and rules_for(scene.channel.id).holds == {"threat"}
    post(threat="review", save="", version=version_in(refused))
    assert rules_for(scene.channel.id).holds == set()


def test_the_first_run_ends_with_a_preset_and_the_owners_names(owner, scene):
    assert "Next: choose your rules" in owner.get("/channels/1/connection").text
    assert "Kitchen Science</textarea>" in owner.get("/channels/1/rules/presets").text
    answer = owner.post("/channels/1/rules/presets", data={"preset": "commentary", "names": "Olive"})
    assert answer.location == "/channels/1/review"
    rules = rules_for(scene.channel.id)
    assert (rules.ignored, rules.holds) == ({"outsider", "group", "profanity", "link"}, set())
    assert "choose your rules" not in owner.get("/channels/1/connection").text

    owner.post("/channels/1/rules/presets", data={"preset": "family"})
    rules = rules_for(scene.channel.id)
    assert (rules.ignored, rules.sensitivity(Topic.OTHER), rules.owner_names) == (set(), "high", ("Olive",))


def test_allowed_phrases_and_blocked_names_reach_stored_comments_and_holds(owner, scene):
    dish, stock = (scene.post(text, own=0) for text in ("a hot dog", "hot stocks"))
    named = scene.post(own=0, author="@CryptoKing99")
    lists = {"words": "hot", "allowed_phrases": "hot dog", "blocked_names": "crypto"}
    owner.post("/channels/1/rules", data=lists | {"blocked_author": "hold", "save": "blocked_author"})
    new = scene.post(own=0, author="@crypt0_tips", live=True)
    while reapply_rules_due():
        pass

    reasons = [scene.fresh(comment).flag_reason for comment in (dish, stock, named)]
    assert reasons == [None, "blocked_word", "blocked_name"]
    assert [scene.fresh(comment).action for comment in (named, new)] == [None, "hold"]
    assert {"Added 1 allowed phrase", "Added 1 watchlist name"} <= {summary for _, summary in scene.log()}
    assert "The name is on the watchlist" in owner.get("/channels/1/review").text
    page = owner.get("/channels/1/rules").text
    assert all(f"{entry}</textarea>" in page for entry in lists.values())
