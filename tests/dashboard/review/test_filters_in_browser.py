from playwright.sync_api import expect

from tests.dashboard.browsing import PHONE, press
from tests.dashboard.comments import comment, save


def test_the_filter_panel_and_the_tabs_on_a_phone(site, channel, page):
    save(site, comment(channel, "you idiot"))
    page.set_viewport_size(PHONE)
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page.goto("/channels/1/review")
    expect(page.get_by_role("link", name="All", exact=True)).to_be_in_viewport(ratio=1)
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
