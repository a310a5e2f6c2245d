from playwright.sync_api import expect
from werkzeug import Response

from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND, POLITICAL_INSULT, SPAM
from tests.extension.viewer import CHAT_URL

# Ten messages in each frame, noting the texts that the frame then shows.
FLOOD = f"""async (messages) => {{
    const seen = new Set();
    while (messages.length) {{
        for (const html of messages.splice(0, 10)) ({markup.POST_TO_CHAT})(html, 40);
        await new Promise(requestAnimationFrame);
        for (const words of document.querySelectorAll("#message")) {{
            if (words.checkVisibility({{visibilityProperty: true}})) seen.add(words.textContent);
        }}
    }}
    return [...seen];
}}"""


def test_a_replay_is_marked_in_its_frame_and_counted_with_the_comments_until_it_is_closed(viewer):
    rows = markup.threads([Post(KIND), Post(INSULT, author="@friend"), Post(SPAM)], markup.chat_message)
    rows += markup.threads([Post(""), Post(POLITICAL_INSULT)], markup.super_chat)
    viewer.choose(trustedAuthors="@friend")

    viewer.visit(markup.chat_frame("live_chat_replay") + markup.watch([Post(KIND)]), frame=markup.chat(rows))

    labels = viewer.page.frame_locator("#chatframe").get_by_role("note")
    expect(labels).to_have_text(["Spam", "Abusive · Politics"])
    popup = viewer.popup()
    expect(popup.locator("#page")).to_have_text("6 comments loaded.")
    viewer.wait_until(lambda: viewer.badge() == "2")
    popup.get_by_role("button", name="Jump to next").click()
    expect(labels.first).to_be_focused()

    viewer.page.locator("ytd-live-chat-frame").evaluate("chat => chat.hidden = true")
    viewer.wait_until(lambda: viewer.badge() == "")


def test_jump_goes_through_the_comments_then_the_chat_and_round_again(viewer):
    rows = markup.threads([Post(SPAM), Post(KIND), Post(INSULT)], markup.chat_message)
    viewer.visit(markup.chat_frame() + markup.watch([Post(INSULT), Post(SPAM)]), frame=markup.chat(rows))
    viewer.wait_until(lambda: viewer.badge() == "4")
    in_page = viewer.page.get_by_role("note").all()
    in_chat = viewer.page.frame_locator("#chatframe").get_by_role("note").all()
    popup = viewer.popup()

    for label in [*in_page, *in_chat, *in_page, in_chat[0]]:
        popup.get_by_role("button", name="Jump to next").click()
        expect(label).to_be_focused()


def test_an_outage_in_the_chat_reaches_the_icon(viewer, relay):
    relay.failure = Response(status=503)

    viewer.visit(markup.chat_frame(), frame=markup.chat(markup.chat_message(Post(INSULT))))

    expect(viewer.page.frame_locator("#chatframe").get_by_role("note")).to_have_text("Not checked")
    viewer.wait_until(lambda: viewer.badge() == "!")


def test_a_flood_through_reused_rows_shows_no_abuse_and_leaves_each_row_its_own_mark(viewer):
    viewer.choose(other="hide")
    revealed = Post(INSULT)
    viewer.visit(markup.chat(markup.chat_message(revealed)), CHAT_URL)
    viewer.page.get_by_role("button", name="Show").click()
    expect(viewer.words(revealed)).to_be_visible()
    viewer.comment(revealed).evaluate("row => { row.id = 'the same words again'; }")
    expect(viewer.words(revealed)).to_be_hidden()
    posts = [Post(f"{KIND if number % 7 else INSULT} {number % 21}") for number in range(300)]

    seen = viewer.page.evaluate(FLOOD, [markup.chat_message(post) for post in posts])

    assert not any(INSULT in text for text in seen)
    assert {key: state for key, (state, _) in viewer.marks().items()} == {
        post.id: "abusive" if INSULT in post.text else "clean" for post in posts[-40:]
    }
