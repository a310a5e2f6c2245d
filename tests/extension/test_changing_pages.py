"""YouTube loads, sorts, reuses and translates comments without ever loading a new page."""

from playwright.sync_api import expect

from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import ALSO_KIND, INSULT, KIND, POLISH

SET_TEXT = "(words, text) => { words.firstChild.firstChild.data = text; }"
NAVIGATE = """([path, title, body]) => {
    history.pushState(null, "", path);
    document.title = title;
    document.querySelector("ytd-app").innerHTML = body;
}"""


def test_comments_that_load_later_are_marked_and_the_earlier_ones_are_not_sent_again(viewer, relay):
    viewer.watch([Post(KIND)])
    viewer.marks()
    later = Post(INSULT)

    viewer.add(markup.thread(later))

    viewer.expect_mark(later, "abusive")
    assert relay.texts == [KIND, INSULT]


def test_a_section_rebuilt_in_another_order_is_marked_from_the_cache(viewer, relay):
    posts = [Post(KIND), Post(INSULT)]
    viewer.watch(posts)
    before = viewer.marks()

    viewer.page.locator("ytd-app").evaluate("(app, html) => app.innerHTML = html", markup.watch(posts[::-1]))

    assert viewer.marks() == before
    assert relay.texts == [KIND, INSULT]


def test_the_next_video_is_marked_without_a_new_page(viewer):
    viewer.watch([Post(KIND)])
    viewer.marks()
    post = Post(INSULT)

    viewer.page.evaluate(NAVIGATE, ["/shorts/next", "(3) Sourdough - YouTube", markup.shorts([post])])

    viewer.expect_mark(post, "abusive")


def test_a_reused_element_loses_its_mark_before_the_new_verdict_comes(viewer, relay):
    post = Post(INSULT)
    viewer.watch([post])
    viewer.expect_mark(post, "abusive")
    relay.gate.clear()

    viewer.words(post).evaluate(SET_TEXT, KIND)

    assert viewer.comment(post).get_attribute("data-replyguard") is None
    assert viewer.page.locator(".replyguard-mark").count() == 0
    relay.gate.set()
    viewer.expect_mark(post, "clean")


def test_a_late_verdict_does_not_land_on_the_comment_that_took_the_element(viewer, relay):
    post = Post(INSULT)
    relay.gate.clear()
    viewer.watch([post])
    viewer.wait_until(lambda: relay.batches)
    viewer.comment(post).evaluate(
        """comment => {
            window.states = [];
            new MutationObserver(() => states.push(comment.dataset.replyguard))
                .observe(comment, {attributeFilter: ["data-replyguard"]});
        }"""
    )

    viewer.words(post).evaluate(SET_TEXT, ALSO_KIND)
    relay.gate.set()

    viewer.expect_mark(post, "clean")
    assert viewer.page.evaluate("states") == ["clean"]


def test_a_translation_is_scored_and_the_original_gets_its_verdict_back(viewer):
    post = Post(POLISH)
    viewer.watch([post])
    viewer.expect_mark(post, "unchecked")

    viewer.words(post).evaluate(SET_TEXT, INSULT)
    viewer.expect_mark(post, "abusive")
    viewer.words(post).evaluate(SET_TEXT, POLISH)

    viewer.expect_mark(post, "unchecked")


def test_a_revealed_element_is_concealed_again_when_it_is_reused(viewer):
    viewer.choose(other="hide")
    post = Post(INSULT)
    viewer.watch([post])
    viewer.page.get_by_role("button", name="Show").click()
    expect(viewer.words(post)).to_be_visible()

    viewer.page.locator("#published-time-text a").evaluate("link => link.href = '/watch?v=video&lc=other'")

    expect(viewer.comment(post)).to_have_attribute("data-replyguard-view", "hide")


def test_a_long_page_is_sent_in_batches_starting_with_what_is_in_view(viewer, relay):
    viewer.watch([])
    html = markup.threads([Post(f"Nice loaf number {number}") for number in range(150)])

    viewer.page.locator("[data-threads]").evaluate(
        "(list, html) => { list.innerHTML = html; list.lastElementChild.scrollIntoView(); }", html
    )

    assert len(viewer.marks()) == 150
    assert "Nice loaf number 149" in [comment["text"] for comment in relay.batches[0]]
    assert len(relay.texts) == 150
    assert 3 <= len(relay.batches) <= 10


def test_a_reply_is_sent_alone_and_leaves_the_mark_above_it_as_it_was(viewer, relay):
    top = Post(KIND, "top")
    viewer.watch([top])
    viewer.marks()

    viewer.add(markup.reply(Post(INSULT, "reply")), into='[data-replies="top"]')

    assert viewer.marks() == {"top": ("clean", "other"), "reply": ("abusive", "other")}
    assert relay.batches == [[{"text": KIND}], [{"text": INSULT}]]


def test_the_cache_forgets_the_oldest_comments(viewer, relay):
    long_posts = [Post(f"Loaf {' ' * 19_000} {number}") for number in range(33)]
    viewer.watch([Post(KIND)])
    viewer.marks()

    for posts in (long_posts, [Post(KIND)]):
        viewer.page.locator("ytd-app").evaluate("(app, html) => app.innerHTML = html", markup.watch(posts))
        viewer.marks()

    assert relay.texts.count(KIND) == 2
