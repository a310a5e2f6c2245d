import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import check_page, served, watched_page
from tests.dashboard.people import client_of

PUBLIC_URL = "https://replyguard.example"


def api_status(app, token):
    headers = {"Authorization": f"Bearer {token}", "X-Forwarded-For": "192.0.2.7"}
    return app.test_client().get("/api/v1/status", headers=headers).status_code


def test_anyone_can_read_the_steps_and_what_the_server_receives(site, owner):
    page = site.test_client().get("/viewers").text

    assert "server receives the comments and video titles that you view" in page
    assert "Invite viewers" not in page
    assert "Invite viewers" in owner.get("/viewers").text


@pytest.mark.parametrize(("browser_name", "key"), [("chrome", b"service_worker"), ("firefox", b"gecko")])
def test_anyone_can_download_the_extension(site, browser_name, key):
    answer = site.test_client().get(f"/viewers/replyguard-{browser_name}.zip")

    assert answer.headers["Content-Disposition"] == f"attachment; filename=replyguard-{browser_name}.zip"
    assert key in ZipFile(BytesIO(answer.data)).read("manifest.json")


def test_a_link_has_the_public_address_and_its_token_is_not_kept(make_app, home):
    app = make_app(public_url=PUBLIC_URL)
    app.config["WTF_CSRF_ENABLED"] = False
    owner = client_of(app)

    made = owner.post("/viewers/links", data={"name": "Fans"}, follow_redirects=True).text

    token = re.search(rf'value="{PUBLIC_URL}/viewers#token=([\w-]+)"', made)[1]
    assert api_status(app, token) == 200
    assert token not in owner.get("/viewers/links").text
    assert not any(token.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_a_link_needs_a_name(owner):
    page = owner.post("/viewers/links", data={"name": "  "}).text

    assert "Give the link a name" in page
    assert "#token=" not in page


def test_the_owner_makes_a_link_and_revokes_it(page, site):
    name = "<b>Fans</b> " + "x" * 60
    page.goto("/viewers")
    page.get_by_role("link", name="Invite viewers").click()
    page.get_by_label("Who is it for?").fill(name)
    page.get_by_role("button", name="Make link").click()
    token = page.get_by_label("New connect link").input_value().split("#token=")[1]
    assert api_status(site, token) == 200
    check_page(page)

    page.get_by_role("row", name=name).get_by_role("button", name="Revoke").click()

    expect(page.get_by_text("The link is revoked")).to_be_visible()
    assert api_status(site, token) == 401


def test_a_viewer_is_shown_the_link_that_they_opened_or_told_to_ask_for_one(make_app, browser):
    with served(make_app(public_url=PUBLIC_URL)) as url, watched_page(browser, url) as page:
        page.goto("/viewers")
        expect(page.get_by_text("This server needs a connect link")).to_be_visible()
        expect(page.get_by_label("Connect link")).to_be_hidden()

        page.goto("/viewers#token=abc")

        expect(page.get_by_label("Connect link")).to_have_value(f"{PUBLIC_URL}/viewers#token=abc")
        expect(page.get_by_text("This server needs a connect link")).to_be_hidden()
        check_page(page)
