import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import check_page
from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND, POLISH, POLITICAL_INSULT


def test_the_popup_and_the_icon_count_each_comment_once(viewer):
    posts = [Post(POLITICAL_INSULT), Post(INSULT), Post(INSULT), Post(KIND), Post(POLISH)]
    left_behind = f"<div hidden>{markup.thread(Post(INSULT))}</div>"
    viewer.visit(markup.watch(posts) + markup.panel(posts) + left_behind)
    viewer.marks()

    popup = viewer.popup()

    expect(popup.locator(".category b")).to_have_text(["1", "0", "2", "0", "0"])
    expect(popup.locator("#page")).to_have_text("5 comments loaded, 1 not checked.")
    expect(popup.get_by_role("status")).to_contain_text("Checked in this browser")
    viewer.wait_until(lambda: viewer.badge() == "3")
    check_page(popup)

    viewer.page.locator("ytd-app").evaluate("app => app.replaceChildren()")
    viewer.wait_until(lambda: viewer.badge() == "")


def test_the_icon_follows_replies_as_they_collapse_and_open(viewer):
    viewer.watch([Post(INSULT, "top", replies=[Post(POLITICAL_INSULT)])])
    replies = viewer.page.locator('[data-replies="top"]')

    for change, badge in [("hidden = false", "2"), ("hidden = true", "1"), ("hidden = false", "2")]:
        replies.evaluate(f"replies => replies.{change}")
        viewer.wait_until(lambda badge=badge: viewer.badge() == badge)


def test_jump_goes_from_one_abusive_comment_to_the_next_and_round_again(viewer):
    first, second = Post(INSULT), Post(POLITICAL_INSULT)
    viewer.watch([first, *(Post(KIND) for _ in range(20)), second])
    viewer.marks()
    popup = viewer.popup()

    for post in (first, second, first):
        popup.get_by_role("button", name="Jump to next").click()
        expect(viewer.comment(post).locator(".replyguard-label")).to_be_focused()
        expect(viewer.comment(post)).to_be_in_viewport()


def test_pause_takes_the_marks_away_and_sends_nothing_until_it_is_lifted(viewer, relay):
    first, second = Post(INSULT), Post(POLITICAL_INSULT)
    viewer.watch([first])
    popup = viewer.popup()
    popup.get_by_label("Other: what to do").select_option("hide")
    expect(viewer.comment(first)).to_have_attribute("data-replyguard-view", "hide")

    popup.get_by_label("Pause").check()
    expect(viewer.page.locator("[data-replyguard], .replyguard-mark")).to_have_count(0)
    viewer.add(markup.thread(second))
    expect(popup.locator("#page")).to_contain_text("Paused")
    viewer.page.wait_for_timeout(300)
    assert viewer.words(first).is_visible()
    assert viewer.words(second).is_visible()
    assert relay.texts == [INSULT]

    popup.get_by_label("Pause").uncheck()
    viewer.expect_mark(second, "abusive")


@pytest.mark.parametrize(
    "body",
    [
        markup.section("<yt-new-comment>Hello</yt-new-comment>"),
        markup.section("<ytd-comment-view-model><new-text>Hello</new-text></ytd-comment-view-model>"),
        f"<ytd-comments><new-list>{KIND}</new-list></ytd-comments>",
        markup.chat("<yt-new-message>Hello</yt-new-message>" * 30),
    ],
    ids=["new comment", "new text", "new list", "new chat"],
)
def test_the_popup_says_when_it_cannot_read_a_comment_section(viewer, body):
    viewer.visit(body)

    expect(viewer.popup().get_by_text("cannot read the comments")).to_be_visible()
    viewer.wait_until(lambda: viewer.badge() == "!")


def test_a_section_that_is_loading_or_turned_off_is_not_called_unreadable(viewer):
    turned_off = "<ytd-message-renderer>Comments are turned off. Learn more</ytd-message-renderer>"
    loading = "<ytd-continuation-item-renderer></ytd-continuation-item-renderer>"
    viewer.visit(markup.section(turned_off) + markup.section(loading) + markup.shorts([]))

    popup = viewer.popup()

    expect(popup.get_by_text("No comments yet")).to_be_visible()
    expect(popup.get_by_text("cannot read the comments")).to_be_hidden()
