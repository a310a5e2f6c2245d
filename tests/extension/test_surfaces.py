"""Every kind of YouTube page."""

from functools import partial

import pytest

from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import ALSO_KIND, INSULT, KIND, POLISH, POLITICAL_INSULT, RELIGIOUS_INSULT
from tests.extension.viewer import MOBILE_URL, WATCH_URL

SURFACES = {
    "watch page": (markup.watch, WATCH_URL),
    "flat replies": (partial(markup.watch, draw=markup.flat_thread), WATCH_URL),
    "markup of 2024": (partial(markup.watch, draw=markup.thread_of_2024), WATCH_URL),
    "Shorts": (markup.shorts, "https://www.youtube.com/shorts/video"),
    "community post": (markup.community_post, "https://www.youtube.com/post/Ugkx"),
    "mobile": (markup.mobile, MOBILE_URL),
    "older mobile": (partial(markup.mobile, text_class="comment-text"), MOBILE_URL),
}


@pytest.mark.parametrize("surface", SURFACES)
def test_the_abusive_reply_is_marked_and_its_victim_is_not(viewer, surface):
    draw, url = SURFACES[surface]
    victim = Post(KIND, "top", replies=[Post(INSULT, "top.reply")])

    viewer.visit(draw([victim]), url)

    assert viewer.marks() == {"top": ("clean", "other"), "top.reply": ("abusive", "other")}


def test_abuse_is_marked_by_topic_and_another_language_is_unchecked(viewer):
    viewer.watch([Post(POLITICAL_INSULT, "a"), Post(RELIGIOUS_INSULT, "b"), Post(POLISH, "c")])

    marks = viewer.marks()

    assert (marks["a"], marks["b"]) == (("abusive", "politics"), ("abusive", "religion"))
    assert marks["c"][0] == "unchecked"
    assert viewer.page.locator(".replyguard-label").all_inner_texts() == [
        "Abusive · Politics",
        "Abusive · Religion",
        "Not checked",
    ]


def test_emoji_links_and_line_breaks_are_read_with_the_text(viewer, relay):
    html = (
        '<a class="ytAttributedStringLink" href="/channel/UC1">@bo</a> you\nclown <span><img alt="🤡"></span>'
    )

    viewer.watch([Post("", html=html)])

    viewer.marks()
    assert relay.texts == ["@bo you\nclown 🤡"]


def test_a_comment_without_text_is_unchecked_and_its_reply_is_still_scored(viewer):
    viewer.watch([Post("", "picture", replies=[Post(ALSO_KIND, "reply")])])

    assert viewer.marks() == {"picture": ("unchecked", None), "reply": ("clean", "other")}


def test_youtubes_own_nodes_are_left_as_they_were(viewer, relay):
    post = Post(INSULT)
    relay.gate.clear()
    viewer.watch([post])
    body = viewer.comment(post).locator("#body")
    before = body.inner_html()
    text_node = viewer.words(post).evaluate_handle("words => words.firstChild.firstChild")

    relay.gate.set()

    viewer.expect_mark(post, "abusive")
    assert body.inner_html() == before
    assert text_node.evaluate("node => node.isConnected")
