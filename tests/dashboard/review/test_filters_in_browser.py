from playwright.sync_api import expect

from tests.dashboard.browsing import PHONE, press
from tests.dashboard.comments import add_video, comment, save


def test_the_filter_panel_and_the_tabs_on_a_phone(site, channel, page):
    save(site, comment(channel, "you idiot"))
    page.set_viewport_size(PHONE)
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page.goto("/channels/1/review")
    expect(page.get_by_role("link", name="All 1")).to_be_in_viewport(ratio=1)
    period, since = page.get_by_label("Period"), page.get_by_label("Or from")

    page.get_by_role("searchbox").fill("idiot")
    press(page, "Filters")
    since.fill("2020-01-01")
    expect(period).to_have_value("0")
    period.select_option("30")
    expect(since).to_have_value("")
    page.get_by_placeholder("@name").fill("@somebody")
    press(page, "Cancel")
    press(page, "Search")
    expect(page).to_have_url("/channels/1/review?tab=review&q=idiot&days=7")

    assert "Time zone: Asia/Tokyo" in page.request.get("/channels/1/overview").text()


def test_the_cards_fill_the_screen_in_the_chosen_order_and_leave_once_decided(site, channel, page):
    top = comment(channel, "A long and friendly opening. " * 9, 0.1, video=add_video(site, channel))
    save(site, top, *(comment(channel, f"idiot {n}", parent=top, likes=n) for n in range(8)))
    cards = page.locator(".comment:visible")
    page.set_viewport_size(PHONE)
    page.goto("/channels/1/review")
    assert cards.first.bounding_box()["y"] < PHONE["height"] / 3
    page.set_viewport_size({"width": 1280, "height": 800})
    assert cards.first.bounding_box()["y"] < 200
    rows_when_full = """counts => new Set(counts.map(count => (count.textContent = "500+", count))
        .map(count => count.parentElement.offsetTop)).size"""
    assert page.locator(".tabs span").evaluate_all(rows_when_full) == 1
    expect(cards.nth(5)).to_be_in_viewport(ratio=1)
    words, show = cards.first.locator(".blurred > *").all()
    assert words.bounding_box()["x"] + words.bounding_box()["width"] <= show.bounding_box()["x"]

    press(page, "Show all text")
    page.get_by_label("Order").select_option("Most liked")
    page.wait_for_url("**sort=likes")
    expect(cards.first).to_contain_text("idiot 7")
    expect(page.locator(".blurred")).to_have_count(0)

    for key in "aaa":
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="To review 5")).to_be_visible()
    expect(cards).to_have_count(6)
    for key in "uu":
        page.keyboard.press(key)
    expect(cards.first).to_contain_text("idiot 6")


def test_a_wall_of_text_leaves_the_buttons_in_view(site, channel, page):
    save(site, comment(channel, "you idiot\n" * 300))
    page.set_viewport_size(PHONE)
    page.goto("/channels/1/review")
    page.locator(".blurred > button").click()
    expect(page.locator(".blurred")).to_have_count(0)
    expect(page.locator(".comment").get_by_role("button", name="Keep")).to_be_in_viewport(ratio=1)
