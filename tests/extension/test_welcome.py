from playwright.sync_api import expect

from tests.dashboard.browsing import check_page
from tests.extension.markup import Post
from tests.extension.samples import POLITICAL_INSULT, SPAM


def test_the_first_run_page_shows_each_choice_on_its_sample_and_youtube_follows(viewer):
    assert viewer.welcome.url.endswith("/pages/welcome.html")
    welcome = viewer.open_own_page("pages/welcome.html")
    insult = welcome.get_by_text("Nobody asked you")
    expect(welcome.get_by_label("Highlight")).to_be_checked()
    expect(welcome.get_by_role("note")).to_have_text(["Abusive · Other", "Spam"])
    expect(welcome.get_by_role("heading", name="Pin the icon")).to_be_visible()
    check_page(welcome)

    welcome.get_by_label("Hide").check()
    expect(insult).to_be_hidden()
    expect(welcome.get_by_text("far too salty")).to_be_visible()
    welcome.get_by_role("button", name="Show").first.click()
    expect(insult).to_be_visible()

    viewer.watch([Post(POLITICAL_INSULT), Post(SPAM)])
    expect(viewer.page.locator("[data-replyguard-view=hide]")).to_have_count(2)
