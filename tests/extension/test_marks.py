"""Highlight, blur, hide and off, and the viewer's own lists."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import AXE
from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND, POLISH, POLITICAL_INSULT, RELIGIOUS_INSULT, SPAM

IS_READABLE = """words => words.checkVisibility({visibilityProperty: true})
    && getComputedStyle(words.closest("#body")).filter === "none" """
WATCH_EVERY_FRAME = f"""() => {{
    window.seen = new Set();
    (function look() {{
        for (const words of document.querySelectorAll("#content-text")) {{
            if (({IS_READABLE})(words)) seen.add(words.textContent);
        }}
        requestAnimationFrame(look);
    }})();
}}"""


def is_readable(viewer, post):
    return viewer.words(post).evaluate(IS_READABLE)


@pytest.mark.parametrize("gesture", ["hover", "focus"])
def test_a_mark_tells_why_with_the_words_that_drove_it(viewer, relay, gesture):
    post = Post("😀😀 you <b>idiot</b>")
    relay.overrides[post.text] = {"review": True, "kinds": ["insult"], "spans": [[7, 19]]}
    viewer.watch([post])
    viewer.expect_mark(post, "abusive")
    tooltip = viewer.page.get_by_role("tooltip")
    expect(tooltip).to_be_hidden()

    getattr(viewer.page.locator(".replyguard-label"), gesture)()

    expect(tooltip).to_have_text("Reads as an insult: “<b>idiot</b>”")


def test_each_topic_follows_its_own_choice_at_once(viewer):
    posts = politics, religion, other = [Post(POLITICAL_INSULT), Post(RELIGIOUS_INSULT), Post(INSULT)]
    viewer.watch(posts)
    viewer.marks()
    assert all(is_readable(viewer, post) for post in posts)

    viewer.choose(politics="blur", religion="hide", other="off")

    expect(viewer.words(religion)).to_be_hidden()
    expect(viewer.words(politics)).to_be_visible()
    expect(viewer.comment(other).locator(".replyguard-mark")).to_have_count(0)
    assert [is_readable(viewer, post) for post in posts] == [False, False, True]


def test_spam_has_its_own_choice_and_abusive_spam_gets_the_stronger(viewer, relay):
    spam, both = Post(SPAM), Post(INSULT)
    relay.overrides[INSULT] = {"spam": True}
    viewer.watch([spam, both])
    viewer.expect_mark(spam, "spam")
    labels = viewer.page.locator(".replyguard-label")
    expect(labels).to_have_text(["Spam", "Abusive · Other"])
    viewer.wait_until(lambda: viewer.badge() == "2")

    viewer.choose(spam="hide")
    expect(labels).to_have_text(["Spam", "Spam"])
    assert not any(is_readable(viewer, post) for post in (spam, both))

    viewer.choose(spam="off")
    expect(labels).to_have_text(["Abusive · Other"])


def test_with_everything_off_nothing_is_marked_or_sent_but_blocked_words_can_work_alone(viewer, relay):
    viewer.watch([Post(POLISH), Post("")])
    labels = viewer.page.locator(".replyguard-label")
    expect(labels).to_have_text(["Not checked"] * 2)

    viewer.choose(**dict.fromkeys(["politics", "religion", "other", "spam", "blocked"], "off"))
    expect(labels).to_have_count(0)

    viewer.add(markup.threads([Post(INSULT), Post(KIND)]))
    viewer.choose(blocked="hide", blockedWords="lovely")
    expect(labels).to_have_text(["Blocked word"])
    expect(viewer.popup().locator("#page")).to_contain_text("comments are not checked")
    assert relay.texts == [POLISH]


@pytest.mark.parametrize("mode", ["blur", "hide"])
def test_one_click_reveals_a_comment_whose_innocent_reply_was_readable_all_along(viewer, mode):
    viewer.choose(other=mode)
    reply = Post(KIND)
    post = Post(INSULT, replies=[reply])
    viewer.watch([post])
    viewer.marks()
    assert (is_readable(viewer, post), is_readable(viewer, reply)) == (False, True)
    assert "idiot" not in viewer.page.locator(".replyguard-mark").text_content()

    viewer.comment(post).click()
    assert is_readable(viewer, post)

    viewer.page.get_by_role("button", name="Hide again").press("Enter")
    assert not is_readable(viewer, post)


def test_a_double_click_only_reveals(viewer):
    viewer.choose(other="blur")
    on_like, on_show = Post(INSULT), Post(INSULT)
    viewer.watch([on_like, on_show])
    viewer.marks()
    like = viewer.comment(on_like).get_by_role("button", name="Like")
    like.evaluate("like => { window.likes = 0; like.onclick = () => likes++; }")

    like.dblclick(force=True)
    viewer.comment(on_show).get_by_role("button", name="Show").dblclick()

    assert all(is_readable(viewer, post) for post in (on_like, on_show))
    assert viewer.page.evaluate("[likes, String(getSelection())]") == [0, ""]
    like.dblclick()
    assert viewer.page.evaluate("likes") == 2


@pytest.mark.parametrize("mode", ["blur", "hide"])
def test_abuse_is_in_no_frame_whether_it_came_with_the_page_later_or_in_a_reused_element(viewer, relay, mode):
    viewer.choose(other=mode)
    viewer.page.add_init_script(f"({WATCH_EVERY_FRAME})()")
    reused = Post(KIND)
    relay.gate.clear()
    viewer.watch([Post(INSULT), reused])
    viewer.wait_until(lambda: relay.batches)
    relay.gate.set()
    viewer.wait_until(lambda: viewer.page.evaluate("seen.size"))

    viewer.add(markup.threads([Post(f"{INSULT} {number}") for number in range(60)]))
    viewer.words(reused).evaluate("(words, text) => words.firstChild.textContent = text", f"{INSULT}!")

    viewer.marks()
    assert viewer.page.evaluate("[...seen]") == [KIND]


def test_with_highlighting_alone_comments_do_not_wait_for_their_verdict(viewer, relay):
    post = Post(KIND)
    relay.gate.clear()

    viewer.watch([post])

    viewer.wait_until(lambda: relay.batches)
    assert is_readable(viewer, post)


def test_a_highlight_does_not_move_the_comments_below_it(viewer, relay):
    below = Post(KIND)
    relay.gate.clear()
    viewer.watch([Post(INSULT), Post(POLISH), below])
    before = viewer.words(below).bounding_box()

    relay.gate.set()

    viewer.marks()
    assert viewer.words(below).bounding_box() == before


def test_a_new_sensitivity_is_asked_of_the_server_at_once(viewer, relay):
    post = Post(KIND)
    viewer.watch([post])
    viewer.expect_mark(post, "clean")
    relay.overrides[KIND] = {"review": True}

    viewer.choose(sensitivity="high")

    viewer.expect_mark(post, "abusive")
    assert [request.json["sensitivity"] for request in relay.received] == ["medium", "high"]


def test_trusted_authors_are_never_marked_however_their_handle_was_typed(viewer):
    viewer.choose(trustedAuthors="@Ana\nbo, https://www.youtube.com/@ren%C3%A9e/videos")
    authors = ["@ana", "@Bo", "@renée", "@anastasia"]

    viewer.watch([Post(INSULT, author=author) for author in authors])

    assert [state for state, _ in viewer.marks().values()] == ["clean", "clean", "clean", "abusive"]


def test_blocked_words_match_whole_words_in_any_case_and_stay_in_the_browser(viewer, relay):
    viewer.choose(blockedWords="rye\nfirst   try, c++\n🍞\n面包\n(secret")
    blocked = [
        "Nice RYE!",
        "nice on my first\ntry",
        "nice c++ demo",
        "nice🍞loaf",
        "好面包啊",
        "nice \uff52ye",
    ]
    allowed = ["Nice ryegrass", "Nice fryer", "Nice first loaf"]

    viewer.watch([Post(text) for text in blocked + allowed])

    viewer.marks()
    marked = viewer.page.locator("[data-test]", has_text="Blocked word")
    assert marked.locator("#content-text").all_text_contents() == blocked
    assert not any(b"secret" in request.data for request in relay.received)


def test_a_highlighted_blocked_word_does_not_uncover_hidden_abuse(viewer):
    viewer.choose(other="hide", blockedWords="idiot")
    post = Post(INSULT)

    viewer.watch([post])

    viewer.expect_mark(post, "abusive")
    assert not is_readable(viewer, post)


@pytest.mark.parametrize("dark", [False, True])
def test_marks_are_accessible_in_both_themes(viewer, dark):
    viewer.choose(religion="hide")
    viewer.watch(
        [Post(text) for text in (POLITICAL_INSULT, RELIGIOUS_INSULT, INSULT, POLISH, SPAM)], dark=dark
    )
    viewer.marks()
    viewer.page.locator(".replyguard-label").first.focus()

    viewer.page.evaluate(AXE.read_text())

    findings = viewer.page.evaluate("async () => (await axe.run('.replyguard-mark')).violations")
    assert findings == []
    label = viewer.page.locator(".replyguard-label").first
    expect(label).to_have_css("color", "rgb(170, 170, 170)" if dark else "rgb(96, 96, 96)")
