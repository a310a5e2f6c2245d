"""Working through the queue in Chromium. Any console error fails a test."""

import time

import pytest
from playwright.sync_api import expect

from replyguard_server.tables.comments import Action
from tests.dashboard.browsing import DESKTOP, PHONE, check_page, forgive
from tests.dashboard.comments import actions_on, add_video, comment, connect, edit, save
from tests.support.processes import wait_for

QUEUE = "/channels/1/review"
both_widths = pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])


@pytest.fixture
def insults(site, channel):
    """Thirty, in the queue's order: more than a page. The first has a reply, the second a copy."""
    connect(site, channel)
    video = add_video(site, channel)
    insults = save(site, *(comment(channel, f"idiot {n}", 0.99 - n / 100, video=video) for n in range(30)))
    save(site, comment(channel, "please be kind", 0.1, parent=insults[0], author="@kind"))
    save(site, comment(channel, "IDIOT 1", 0.6, video=video))
    return insults


def expect_actions(site, comments, actions):
    wait_for(lambda: actions_on(site, *comments) == actions, timeout=30)


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def test_the_whole_queue_is_cleared_from_the_keyboard_without_a_page_load(site, insults, page):
    page.goto(QUEUE)
    page.on("load", lambda _: page.problems.append("the page was loaded again"))
    current = page.locator(".comment.current")
    expect(current.locator(".words")).to_have_css("filter", "blur(7px)")
    press(page, "st")
    expect(current.locator(".words").first).to_have_css("filter", "none")
    expect(current).to_contain_text("please be kind")

    press(page, "jjka")
    expect(page.locator("#toast")).to_contain_text("Keeping 2 comments.")
    press(page, "hu")
    expect(page.locator("#toast")).to_contain_text("Undid")
    assert actions_on(site, *insults[:3]) == [None, Action.KEEP, None]
    expect(current).to_have_attribute("data-id", str(insults[2].id))

    press(page, "kk" + "h" * 20)
    expect(page.locator(".comment")).to_have_count(30)
    press(page, "h" * 9 + "a")
    expect(page.get_by_text("That is all of them")).to_be_visible()
    expect(page.locator("#count")).to_have_text("0 comments")
    assert actions_on(site, *insults) == [Action.HOLD, Action.KEEP] + [Action.HOLD] * 28


@both_widths
def test_a_rejection_is_confirmed_offers_evidence_and_can_be_undone(site, insults, page, viewport):
    page.set_viewport_size(viewport)
    page.goto(QUEUE)
    first, dialog = page.locator(".comment").first, page.get_by_role("dialog")
    first.get_by_role("button", name="Ban").click()
    dialog.get_by_role("button", name="Cancel").click()
    first.get_by_role("button", name="Reject").click()
    expect(dialog).to_contain_text("1 reply will be hidden")
    with page.expect_popup() as report:
        dialog.get_by_role("button", name="evidence report").click()
    expect(report.value.locator(".exhibit")).to_contain_text("idiot 0")
    assert actions_on(site, insults[0]) == [None]

    dialog.get_by_role("button", name="Reject").click()
    expect(first).to_contain_text("Reject pending")
    # On a phone Undo lies where Reject was, so a quicker press would be a double tap's second half.
    first.get_by_role("button", name="Undo").click(delay=700)
    expect(first.get_by_role("button", name="Keep")).to_be_visible()
    assert actions_on(site, insults[0]) == [None]


def test_a_press_on_undo_outlasts_the_refresh_of_a_pending_decision(site, insults, page):
    page.clock.install()
    page.goto(QUEUE)
    press(page, "h")
    page.locator(".comment:not([aria-busy])").get_by_role("button", name="Undo").hover()
    page.mouse.down()
    # Requests go in order, so the second shows that the first one's answer is on the page.
    for _ in range(2):
        with page.expect_response("**/comments/states?*"):
            page.clock.fast_forward(4000)
    page.mouse.up()
    expect(page.locator("#toast")).to_contain_text("Undid")


@both_widths
def test_some_comments_or_all_that_match_are_decided_together(site, insults, page, viewport):
    page.set_viewport_size(viewport)
    page.goto(QUEUE)
    boxes, bulk = page.get_by_label("Select this comment"), page.locator("#bulk")
    boxes.nth(0).check()
    boxes.nth(2).check()
    bulk.get_by_role("button", name="Keep").click()
    expect_actions(site, insults[:4], [Action.KEEP, None, Action.KEEP, None])

    page.get_by_label("Select all listed").check()
    page.get_by_role("button", name="Select all that match").click()
    bulk.get_by_role("button", name="Hold").click()
    expect(page.get_by_role("dialog")).to_contain_text("Hold 29 comments?")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("0 comments")
    assert actions_on(site, insults[0], insults[-1]) == [Action.KEEP, Action.HOLD]
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.locator("#count")).to_have_text("29 comments")


def test_a_decision_that_could_not_be_saved_comes_back(site, insults, page):
    page.goto(QUEUE)
    page.context.set_offline(True)
    press(page, "h")
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    expect(page.locator(".comment.decided")).to_have_count(0)
    assert actions_on(site, insults[0]) == [None]
    expect(page.locator(".comment").first.locator(".unanswered")).to_be_visible()
    page.context.set_offline(False)
    press(page, "h")
    expect_actions(site, insults[:2], [Action.HOLD, None])
    forgive(page, "ERR_INTERNET_DISCONNECTED")


@both_widths
def test_filters_land_in_the_address_and_typing_decides_nothing(site, insults, page, viewport):
    page.set_viewport_size(viewport)
    page.goto(QUEUE)
    page.get_by_role("searchbox").press_sequentially("hah")
    page.get_by_role("searchbox").fill("idiot")
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Score from").fill("97")
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url(f"**{QUEUE}?tab=review&q=idiot&days=7&min_score=97")
    expect(page.locator(".comment")).to_have_count(3)
    assert actions_on(site, insults[0]) == [None]


def test_the_queue_is_accessible_in_each_of_its_states(site, channel, page):
    connect(site, channel)
    top = comment(channel, "idiot", video=add_video(site, channel), spans=[[0, 5]])
    save(site, top, comment(channel, "fool", 0.8, parent=top), comment(channel, "clown", 0.7))
    page.goto(QUEUE)
    press(page, "stjhx")
    expect(page.locator("#review")).to_contain_text("Hold pending")
    check_page(page)
    press(page, "b")
    expect(page.get_by_role("dialog")).to_be_visible()
    check_page(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Filters").click()
    check_page(page)


def test_only_the_text_and_the_comments_that_were_shown_are_decided(site, insults, page):
    page.goto(f"{QUEUE}?tab=all&q=idiot")
    first, dialog = page.locator(".comment").first, page.get_by_role("dialog")
    shown = page.locator(".comment").nth(2)
    edited = next(insult for insult in insults if str(insult.id) == shown.get_attribute("data-id"))
    edit(site, edited, "idiot, I will kill you")
    press(page, "jja")
    expect(dialog).to_contain_text("idiot, I will kill you")
    press(page, "a")
    page.keyboard.press("Enter")
    expect(page.locator(".comment.current:not(.decided)")).to_contain_text("I will kill you")
    assert set(actions_on(site, *insults)) == {None}
    forgive(page, "409")

    press(page, "a")
    expect(shown).to_contain_text("Kept")
    page.get_by_label("Select all listed").check()
    page.get_by_role("button", name="Select all that match").click()
    expect(first.get_by_role("checkbox")).to_be_checked()
    expect(shown.get_by_role("checkbox")).not_to_be_checked()
    page.wait_for_timeout(700)  # Right after a refusal, another action is taken for a slip.
    press(page, "h")
    expect(dialog).to_contain_text("Hold 30 comments?")
    page.keyboard.press("Enter")
    expect_actions(site, insults, [Action.KEEP if insult is edited else Action.HOLD for insult in insults])
    page.reload()
    page.get_by_role("button", name="Undo it").click()
    expect(page.get_by_text("Undid the decision on 30 comments")).to_be_visible()


def test_a_double_tap_or_a_key_never_decides_a_comment_that_was_not_aimed_at(site, insults, page):
    page.set_viewport_size(PHONE)
    page.goto(QUEUE)
    cards, devtools = page.locator(".comment"), page.context.new_cdp_session(page)
    keep = cards.nth(2).get_by_role("button", name="Keep")
    keep.scroll_into_view_if_needed()
    box, start = keep.bounding_box(), time.time()
    tap = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 1}
    for delay in (0, 0.25):
        for phase in ("mousePressed", "mouseReleased"):
            devtools.send("Input.dispatchMouseEvent", {"type": phase, "timestamp": start + delay, **tap})
        expect(cards.nth(2)).to_contain_text("Kept")
        # The worst case: the next comment's Keep has come to lie under the finger.
        cards.nth(3).get_by_role("button", name="Keep").evaluate(
            "(button, y) => scrollBy(0, button.getBoundingClientRect().top - y)", box["y"]
        )
    expect(page.locator(".comment.decided")).to_have_count(1)

    cards.nth(15).scroll_into_view_if_needed()
    press(page, "h")
    expect(cards.nth(3)).to_be_in_viewport()
    cards.nth(5).get_by_role("link").first.focus()
    press(page, "h")
    expect_actions(site, insults[:7], [None, None, Action.KEEP, None, None, Action.HOLD, None])


def test_a_rejection_whose_answer_was_lost_shows_as_saved_and_can_be_undone(site, insults, page):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.goto(QUEUE)
    page.route("**/decisions?*", lose_the_answer)
    press(page, "jr")
    page.get_by_role("dialog").get_by_role("button", name="Reject").press("Enter")
    expect(page.locator("#toast")).to_contain_text("your decision was saved")
    expect(page.locator(".comment.decided")).to_contain_text("Reject pending")
    page.locator(".comment.decided").get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_contain_text("Undid the decision on 2 comments")
    forgive(page, "ERR_FAILED")
