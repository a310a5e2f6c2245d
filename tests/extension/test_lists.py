import subprocess
from pathlib import Path

from playwright.sync_api import expect

from tests.extension.markup import Post
from tests.extension.samples import INSULT


def blocked_texts(viewer):
    viewer.marks()
    marked = viewer.page.locator("[data-test]", has_text="Blocked word")
    return marked.locator("#content-text").all_text_contents()


def test_blocked_words_follow_the_cases_that_the_server_follows():
    run = subprocess.run(["node", Path(__file__).with_name("blocked-words.test.js")], capture_output=True)

    assert run.returncode == 0, run.stdout + run.stderr


def test_a_list_saved_with_commas_by_0_1_0_opens_whole_and_then_takes_phrases_with_commas(viewer):
    viewer.choose(blockedWords="rye, hot sauce\n❤️", trustedAuthors="@ana, @bo")
    blocked = ["Nice rye", "Nice hot sauce", "Nice \u2764"]
    viewer.watch([Post(text) for text in blocked])
    assert blocked_texts(viewer) == blocked

    options = viewer.open_own_page("pages/options.html")
    words = options.get_by_label("Blocked words Always marked")
    expect(words).to_have_value("rye\nhot sauce\n❤️")
    expect(options.get_by_label("Trusted authors")).to_have_value("@ana, @bo")
    words.fill("well, actually\ncrypto*")
    options.get_by_label("Allowed phrases").fill("cryptography")
    options.get_by_label("Allowed phrases").blur()
    options.reload()
    expect(words).to_have_value("well, actually\ncrypto*")

    blocked = ["Well, actually it is nice", "Nice crypt0s"]
    viewer.watch([Post(text) for text in [*blocked, "Well done, nice", "Nice cryptography"]])
    assert blocked_texts(viewer) == blocked


def test_trusting_a_name_trusts_none_of_its_words(viewer):
    viewer.choose(trustedAuthors="John Smith\n@ana @bo\nTom&Co\nAC/DC")
    strangers, trusted = ["@john", "@smith", "@tom", "@ac", "Fan of @ana"], ["John Smith", "@ana", "@bo"]

    viewer.watch([Post(INSULT, author=author) for author in strangers + trusted])

    assert [state for state, _ in viewer.marks().values()] == ["abusive"] * 5 + ["clean"] * 3


def test_invisible_characters_or_a_full_stop_around_a_handle_do_not_count(viewer):
    viewer.choose(trustedAuthors="\u200b@ana.\n\u202a@bo\u202c")

    viewer.watch([Post(INSULT, author=author) for author in ("@ana", "@bo", "@cy")])

    assert [state for state, _ in viewer.marks().values()] == ["clean", "clean", "abusive"]


def test_abuse_with_a_blocked_word_gets_the_stronger_of_the_two_choices(viewer):
    post = Post(INSULT)
    viewer.watch([post])
    viewer.expect_mark(post, "abusive")

    for other, blocked, view in [
        ("hide", "blur", "hide"),
        ("highlight", "blur", "blur"),
        ("blur", "hide", "hide"),
        ("highlight", "off", "highlight"),
        ("hide", "highlight", "hide"),
    ]:
        viewer.choose(other=other, blocked=blocked, blockedWords="idiot")
        expect(viewer.comment(post)).to_have_attribute("data-replyguard-view", view)
