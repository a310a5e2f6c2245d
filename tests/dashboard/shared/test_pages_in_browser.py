"""The other pages in Chromium. Any console error or request to another site fails a test."""

import pytest
from playwright.sync_api import expect

from replyguard_dashboard import owner_setup_path
from replyguard_detector.verdict import Topic
from replyguard_server.tables.comments import Action
from tests.dashboard.browsing import DESKTOP, PHONE, check_page, watched_page
from tests.dashboard.comments import actions_on, add_channel, add_video, comment, connect, save
from tests.dashboard.people import PASSWORD

MARKUP = "<img src=x id=injected onerror=alert(1)>'\"</script></title>{{7*7}}" + "w" * 80


def choose_password(page, password=PASSWORD):
    page.get_by_label("New password", exact=True).fill(password)
    page.get_by_label("New password again").fill(password)


def create_account(page, name):
    page.get_by_label("Name").fill(name)
    choose_password(page)
    page.get_by_label("I accept").check()
    page.keyboard.press("Enter")


def open_from_menu(page, name):
    if page.viewport_size == PHONE:
        page.get_by_role("button", name="Menu").click()
    page.get_by_role("navigation", name="Main").get_by_text(name, exact=True).click()


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_owner_sets_up_invites_and_changes_the_password(site, channel, browser, base_url, viewport):
    # It looks at both widths by itself.
    check = check_page if viewport == DESKTOP else lambda page: None
    with site.app_context():
        link = owner_setup_path()
    with watched_page(browser, base_url, viewport) as page:
        page.goto(link)
        check(page)
        create_account(page, "Olive")
        expect(page.get_by_text("Nothing to review")).to_be_visible()
        open_from_menu(page, "Moderators")
        page.get_by_role("button", name="Create a link").click()
        invitation = page.get_by_label("Invitation link").input_value()
        check(page)

        open_from_menu(page, "Olive")
        page.get_by_label("Current password").fill(PASSWORD)
        choose_password(page, "a brand new phrase")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Your password is changed")).to_be_visible()
        check(page)
        open_from_menu(page, "Sign out")
        page.wait_for_url("**/sign-in")
        check(page)

        page.goto(invitation)
        create_account(page, "Mo")
        page.wait_for_url("**/review")
        expect(page.locator("#menu")).not_to_contain_text("Moderators")


def test_a_click_on_the_chart_opens_those_comments(site, channel, page):
    save(site, comment(channel, "idiot", days_old=3), comment(channel, "idiot", topic=Topic.RELIGION))
    wanted = save(site, comment(channel, "idiot", days_old=3, topic=Topic.RELIGION))
    for viewport in (PHONE, DESKTOP):
        page.set_viewport_size(viewport)
        page.goto("/channels/1/overview?days=7")
        page.locator(".trace.bars").nth(2).locator(".point").first.click(force=True)
        expect(page.locator(".comment")).to_have_attribute("data-id", str(wanted.id))


def test_markup_stays_text_and_every_page_is_accessible(site, page):
    channel = add_channel(site, MARKUP)
    connect(site, channel)
    top = comment(channel, MARKUP, author=MARKUP, author_id="UCx", video=add_video(site, channel, MARKUP))
    save(site, top, comment(channel, MARKUP * 2, author=MARKUP, author_id="UCx", parent=top, spans=[[2, 9]]))
    for path in [
        "overview",
        "videos/1",
        "author?author_id=UCx",
        "evidence?author=UCx",
        "review?video=1&q=img",
    ]:
        page.goto(f"/channels/1/{path}")
        if path in ("overview", "videos/1"):
            page.wait_for_selector(".plot-container")
            expect(page.locator(".ranked").last).to_contain_text(MARKUP)
        expect(page.locator("main")).to_contain_text(MARKUP)
        check_page(page)
        assert page.locator("#injected").count() == 0
    page.keyboard.press("t")
    expect(page.locator(".thread").first).to_contain_text(MARKUP)
    assert page.locator("#injected").count() == 0


def test_the_privacy_and_error_pages_are_accessible(browser, base_url):
    with watched_page(browser, base_url) as page:
        page.goto("/privacy")
        check_page(page)
        page.goto("/no-such-page")
        check_page(page)
        assert "404" in page.problems.pop()


def test_an_authors_comments_are_all_held_and_their_report_prints_unblurred(site, channel, page):
    connect(site, channel)
    comments = save(
        site, comment(channel, "idiot"), comment(channel, "hm", 0.1), comment(channel, "x", author="@b")
    )
    page.goto("/channels/1/author?author_id=UCtroll")
    page.get_by_role("button", name="Hold all").click()
    page.get_by_role("dialog").get_by_role("button", name="Hold").click()
    expect(page.get_by_text("Hold pending")).to_have_count(2)
    assert actions_on(site, *comments) == [Action.HOLD, Action.HOLD, None]

    page.get_by_role("link", name="Evidence report").click()
    words = page.locator(".exhibit .words")
    expect(words).to_have_css("filter", "blur(7px)")
    page.emulate_media(media="print")
    expect(words).to_have_css("filter", "none")
    expect(page.locator(".masthead")).to_be_hidden()
