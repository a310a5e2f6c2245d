import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from replyguard_server.channels.removal import remove_due
from replyguard_server.database import db
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from tests.dashboard.browsing import check_page


@pytest.fixture
def settings(standin):
    """No API key, as on a first start."""
    standin.add_comment(standin.add_video(standin.add_channel("<b>Kitchen</b>", "@kitchen")), "Lovely bread")
    standin.add_channel("My other channel")
    return {"youtube_api_url": standin.url}


def submit(page, button, **fields):
    for label, text in fields.items():
        page.get_by_label(label.replace("_", " ")).fill(text)
    page.get_by_role("button", name=button).click()


def enter_client(page, standin):
    submit(
        page, "Test and save", Client_ID=standin.oauth.client_id, Client_secret=standin.oauth.client_secret
    )


def sign_in_at_google(page, choice):
    page.get_by_role("button", name="Connect with Google").click()
    page.get_by_role("link", name=choice).click()


def scanned_texts(site):
    with site.app_context():
        while scan_due() | remove_due():
            pass
        return db.session.scalars(select(StoredComment.text)).all()


def test_the_steps_lead_from_nothing_to_a_scanned_connected_channel_and_back(page, standin, site):
    page.goto("/")
    submit(page, "Test and save", API_key="AIza-mistyped")
    expect(page.get_by_role("alert")).to_contain_text("does not accept the API key")
    check_page(page)
    submit(page, "Test and save", API_key=f" {standin.api_key} ")

    page.get_by_role("textbox").fill("@nobody")
    submit(page, "Add the channel")
    expect(page.get_by_role("alert")).to_contain_text("@nobody")
    check_page(page)
    page.get_by_role("textbox").fill("https://www.youtube.com/@kitchen/videos")
    submit(page, "Add the channel")
    expect(page.get_by_role("status")).to_contain_text("“<b>Kitchen</b>”")
    check_page(page)
    assert scanned_texts(site) == ["Lovely bread"]

    page.get_by_role("link", name="Set up Google sign-in").click()
    expect(page.get_by_text("dies every 7 days")).to_be_visible()
    assert page.get_by_label("Redirect URI").input_value().endswith("/oauth/callback")
    check_page(page)
    enter_client(page, standin)
    for choice, trouble in [("Cancel", "not allowed"), ("My other channel", "pick that channel")]:
        sign_in_at_google(page, choice)
        expect(page.get_by_role("alert")).to_contain_text(trouble)
    sign_in_at_google(page, "Kitchen")
    submit(page, "Test the connection")
    expect(page.get_by_role("status")).to_have_text("The connection works.")

    page.get_by_role("link", name="Disconnect and delete").click()
    page.get_by_label("cannot be undone").check()
    check_page(page)
    submit(page, "Delete everything")
    expect(page.get_by_role("status")).to_contain_text("is being deleted")
    assert standin.author_id("@kitchen") not in standin.oauth.refresh_tokens.values()
    assert scanned_texts(site) == []


def test_connecting_with_google_needs_no_api_key(page, standin, site):
    page.goto("/")
    page.get_by_role("link", name="connect it with Google").click()
    enter_client(page, standin)
    sign_in_at_google(page, "Kitchen")
    expect(page.get_by_role("status")).to_contain_text("is connected")
    assert scanned_texts(site) == ["Lovely bread"]


def test_a_saved_key_can_be_tested_and_is_never_shown(owner, standin):
    owner.post("/start/key", data={"key": standin.api_key})
    standin.fail_next("accessNotConfigured")
    page = owner.post("/start/key/test", follow_redirects=True).text
    assert "is not enabled" in page
    assert standin.api_key not in page


def test_an_address_that_google_refuses_is_warned_of(site, owner):
    cookie = owner.get_cookie("replyguard")
    owner.set_cookie(cookie.key, cookie.value, domain="192.168.1.20")
    assert "will not send you back" in owner.get("/start/oauth", base_url="http://192.168.1.20:8740").text
    assert "will not send you back" not in owner.get("/start/oauth").text


def test_a_callback_that_this_browser_did_not_start_is_refused(owner):
    answer = owner.get("/oauth/callback?state=x&code=y")
    assert (answer.status_code, "not started in this browser" in answer.text) == (400, True)


def test_nothing_is_deleted_without_the_confirmation(site, owner, channel):
    assert "Tick the box" in owner.post(f"/channels/{channel.id}/remove").text
    with site.app_context():
        assert db.session.get(Channel, channel.id)
