"""A mark covers nothing that its comment says, however narrow that is."""

from playwright.sync_api import expect

from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import POLISH, POLITICAL_INSULT

AUTHOR = "@a_handle_of_thirty_characters_"
# All in one wide window: the comment's width is what counts.
COLUMNS = [
    (800, markup.watch),
    (640, markup.watch),
    (420, markup.shorts),
    (320, markup.mobile),
    (300, lambda posts: markup.chat(markup.threads(posts, markup.chat_message))),
    (300, lambda posts: markup.chat(markup.threads(posts, markup.super_chat))),
]
FAULTS = """comment => {
    const parts = [...comment.firstElementChild.children].filter((part) => part.checkVisibility());
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const {left, right} = comment.getBoundingClientRect();
    const texts = document.createTreeWalker(comment.lastElementChild, NodeFilter.SHOW_TEXT);
    return parts.flatMap((part) => {
        const box = part.getBoundingClientRect();
        const faults = box.left < left || box.right > right ? [`${part.textContent} sticks out`] : [];
        for (texts.currentNode = texts.root; texts.nextNode();) {
            const range = document.createRange();
            range.selectNode(texts.currentNode);
            if ([...range.getClientRects()].some((line) => overlap(line, box))) {
                faults.push(`${part.textContent} covers ${range}`);
            }
        }
        return faults;
    });
}"""


def test_no_label_or_explanation_covers_a_name_a_time_or_revealed_words(viewer):
    viewer.choose(politics="blur")
    viewer.watch([])

    for width, draw in COLUMNS:
        posts = abusive, _ = [Post(POLITICAL_INSULT, author=AUTHOR), Post(POLISH, author=AUTHOR)]
        column = f'<div style="width: {width}px">{draw(posts)}</div>'
        viewer.page.locator("ytd-app").evaluate("(app, html) => app.innerHTML = html", column)
        viewer.page.get_by_role("button", name="Show").click()
        expect(viewer.comment(abusive).get_by_role("tooltip")).to_be_hidden()

        for comment in map(viewer.comment, posts):
            comment.get_by_role("note").focus()
            expect(comment.get_by_role("tooltip")).to_be_visible()
            assert comment.evaluate(FAULTS) == [], width
