import pytest
from playwright.sync_api import expect
from werkzeug import Response

from replyguard_server.api import tokens
from tests.dashboard.browsing import check_page, served
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND

ADDRESS = "Server address or connect link"


@pytest.fixture
def options(viewer):
    page = viewer.open_own_page("pages/options.html")
    expect(page.get_by_role("status")).not_to_have_text("Checking…")
    return page


def connect(options, pasted, agree=True):
    options.get_by_label(ADDRESS).fill(pasted)
    options.get_by_label("Send the text of every comment").set_checked(agree)
    press(options, "Connect")


def press(options, name):
    options.get_by_role("button", name=name, exact=True).click()


def saved_connection(options):
    return options.evaluate(
        "async () => { const {server, token} = await loadSettings(); return [server, token]; }"
    )


def test_a_connect_link_sets_address_and_token_until_it_is_revoked(viewer, options, make_app):
    app = make_app(public_url="https://replyguard.example")
    status = options.get_by_role("status")
    expect(status).to_contain_text("Checked in this browser")
    with app.app_context(), served(app) as url:
        connect(options, url)
        expect(options.get_by_role("alert")).to_contain_text("needs a token")

        token = tokens.issue_token("Fans")
        connect(options, f" {url}/viewers#token={token}. ")
        expect(status).to_have_text(f"Connected to {url.removeprefix('http://')}.")
        connect(options, url)
        expect(options.get_by_label(ADDRESS)).to_have_value("")
        assert saved_connection(options) == [url, token]
        viewer.watch([Post(INSULT, "post")])
        assert viewer.marks()["post"][0] == "abusive"

        tokens.revoke(tokens.connect_links()[0].id)
        viewer.watch([post := Post(INSULT, "post")])
        assert viewer.marks()["post"][0] == "unchecked"
        expect(status).to_contain_text("refused the token")
        expect(viewer.popup().get_by_role("status")).to_contain_text("refused the token")

    press(options, "Disconnect")
    viewer.expect_mark(post, "abusive")
    expect(status).to_contain_text("Checked in this browser")
    assert saved_connection(options) == ["", ""]


def test_a_working_server_is_not_replaced_by_one_that_cannot_be_used(viewer, options, relay):
    viewer.choose(token="for-the-first")
    refusal, other = options.get_by_role("alert"), f"{relay.url}/other"

    connect(options, other, agree=False)
    expect(refusal).to_contain_text("Tick the box")
    connect(options, "http://replyguard.example:8740")
    expect(refusal).to_contain_text("not https")
    assert not any(request.path.startswith("/other") for request in relay.received)

    relay.failure = Response(status=404)
    relay.gate.clear()
    connect(options, other)
    press(options, "Connecting…")
    expect(options.get_by_role("button", name="Disconnect")).to_be_disabled()
    relay.gate.set()
    expect(refusal).to_contain_text("does not answer as a Replyguard server")
    [asked] = [request for request in relay.received if request.path.startswith("/other")]
    assert "Authorization" not in asked.headers

    # No test can press the browser's own prompt, so this plays a viewer who refuses.
    options.evaluate("() => { chrome.permissions.request = async (asked) => !(window.asked = asked); }")
    connect(options, "replyguard.example:8740")
    expect(refusal).to_contain_text("did not allow")
    assert options.evaluate("asked") == {"origins": ["https://replyguard.example/*"]}

    assert saved_connection(options) == [relay.url, "for-the-first"]
    check_page(options)


def test_a_pasted_link_replaces_what_was_in_the_field_and_needs_consent_anew(options):
    address, consent = options.get_by_label(ADDRESS), options.locator("#consent")
    address.fill("https://second.example/viewers#token=abc")
    address.select_text()
    address.press("ControlOrMeta+c")
    address.fill("https://first.example")
    consent.check()

    address.press("End")
    address.press("ControlOrMeta+v")

    expect(address).to_have_value("https://second.example/viewers#token=abc")
    expect(options.get_by_label("I load on YouTube to second.example")).not_to_be_checked()


def test_settings_stored_by_0_1_0_open_whole_and_its_server_stays_connected(viewer, relay):
    modes = {"politics": "blur", "religion": "off", "other": "hide", "blocked": "blur", "sensitivity": "high"}
    stored = modes | {"trustedAuthors": "@ana", "blockedWords": "rye"}
    viewer.choose(**stored, token="kept", paused=False)

    options = viewer.open_own_page("pages/options.html")
    viewer.watch([post := Post(INSULT)])

    for name, value in stored.items():
        expect(options.locator(f"[data-setting={name}]")).to_have_value(value)
    expect(options.get_by_role("status")).to_contain_text("Connected")
    expect(viewer.comment(post)).to_have_attribute("data-replyguard-view", "hide")
    assert relay.texts == [INSULT]
    assert {request.headers["Authorization"] for request in relay.received} == {"Bearer kept"}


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
        "https://first.examplehttps://second.example/viewers": None,
        "https://first.example/viewershttps://second.example/viewers#token=abc": None,
    }

    read = options.evaluate(
        """async (pasted) => {
            const { readConnection } = await import("../connection.js");
            return Object.fromEntries(pasted.map((text) => [text, readConnection(text)?.server]));
        }""",
        list(servers),
    )

    assert read == servers


def test_a_blocked_word_applies_as_it_is_typed_and_is_remembered(viewer, options):
    post = Post(KIND)
    viewer.watch([post])
    viewer.expect_mark(post, "clean")

    options.locator("[data-setting=blockedWords]").press_sequentially("lovely")
    options.close()

    expect(viewer.comment(post).locator(".replyguard-label")).to_have_text("Blocked word")
    options = viewer.open_own_page("pages/options.html")
    expect(options.locator("[data-setting=blockedWords]")).to_have_value("lovely")
    check_page(options)


def test_the_settings_say_when_all_is_paused_and_can_lift_that(viewer, options):
    notice = options.get_by_text("Nothing is checked or marked")
    expect(notice).to_be_hidden()

    viewer.choose(paused=True)
    viewer.watch([post := Post(INSULT)])

    expect(notice).to_be_visible()
    options.get_by_label("Pause").uncheck()
    expect(notice).to_be_hidden()
    viewer.expect_mark(post, "abusive")
