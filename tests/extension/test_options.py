import pytest
from playwright.sync_api import expect

from replyguard.commands import serve
from replyguard_server.api import tokens
from tests.dashboard.browsing import check_page, served
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND


@pytest.fixture
def options(viewer):
    page = viewer.open_own_page("pages/options.html")
    expect(page.get_by_role("status")).to_contain_text("Connected")
    return page


def connect(options, pasted):
    options.get_by_label("Server address or connect link").fill(pasted)
    options.get_by_role("button", name="Connect").click()


def test_the_default_address_is_where_serve_listens(options):
    defaults = {parameter.name: parameter.default for parameter in serve.command.params}

    assert options.evaluate("DEFAULT_SETTINGS.server") == f"http://{defaults['host']}:{defaults['port']}"


def test_a_connect_link_sets_address_and_token_until_it_is_revoked(viewer, options, make_app):
    app = make_app(public_url="https://replyguard.example")
    with app.app_context(), served(app) as url:
        connect(options, url)
        expect(options.get_by_role("status")).to_contain_text("needs a token")

        connect(options, f" {url}/viewers#token={tokens.issue_token('Fans')} ")
        expect(options.get_by_role("status")).to_contain_text("Connected")
        expect(options.get_by_label("Server address or connect link")).to_have_value(url)
        viewer.watch([Post(INSULT, "post")])
        assert viewer.marks()["post"][0] == "abusive"

        tokens.revoke(tokens.connect_links()[0].id)
        viewer.watch([Post(INSULT, "post")])
        assert viewer.marks()["post"][0] == "unchecked"
        expect(viewer.popup().get_by_role("status")).to_contain_text("refused the token")


def test_a_new_server_is_kept_only_if_the_browser_allows_it(options, relay):
    # No test can press the browser's own prompt, so this plays a viewer who refuses.
    options.evaluate("() => { chrome.permissions.request = async (asked) => !(window.asked = asked); }")

    connect(options, "http://replyguard.example:8740")

    expect(options.get_by_role("status")).to_contain_text("did not allow")
    expect(options.get_by_text("not https")).to_be_visible()
    assert options.evaluate("asked") == {"origins": ["http://replyguard.example/*"]}
    assert options.evaluate("loadSettings()")["server"] == relay.url


def test_one_servers_token_is_not_offered_to_another(viewer):
    viewer.choose(token="for-the-first")
    options = viewer.open_own_page("pages/options.html")
    token = options.locator("#token")
    expect(token).to_have_value("for-the-first")

    options.get_by_label("Server address or connect link").fill("replyguard.example")

    expect(token).to_have_value("")


def test_addresses_are_read_as_people_paste_them(options):
    servers = {
        "localhost:8740": "http://localhost:8740",
        "127.0.0.1:8740/": "http://127.0.0.1:8740",
        "Replyguard.example": "https://replyguard.example",
        "https://replyguard.example/channels/1/review?tab=all": "https://replyguard.example",
        "https://replyguard.example/api/v1/score": "https://replyguard.example",
        "https://home.example/replyguard/viewers#token=abc": "https://home.example/replyguard",
        "not an address": None,
        "ftp://replyguard.example": None,
        "https://*": None,
    }

    read = options.evaluate(
        """async (pasted) => {
            const { readConnection } = await import("./connection.js");
            return Object.fromEntries(pasted.map((text) => [text, readConnection(text)?.server]));
        }""",
        list(servers),
    )

    assert read == servers


def test_a_blocked_word_applies_as_it_is_typed_and_is_remembered(viewer, options):
    post = Post(KIND)
    viewer.watch([post])
    viewer.expect_mark(post, "clean")

    options.locator("[data-setting=blockedWords]").fill("lovely")

    expect(viewer.comment(post).locator(".replyguard-label")).to_have_text("Blocked word")
    options.reload()
    expect(options.locator("[data-setting=blockedWords]")).to_have_value("lovely")
    check_page(options)
