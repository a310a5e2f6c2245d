import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from replyguard_server.api import tokens
from tests.dashboard.browsing import check_page, served, watched_page
from tests.dashboard.people import client_of

PUBLIC_URL = "https://replyguard.example"


def api_status(app, token):
    headers = {"Authorization": f"Bearer {token}", "X-Forwarded-For": "192.0.2.7"}
    return app.test_client().get("/api/v1/status", headers=headers).status_code


def test_anyone_can_read_the_steps_and_what_the_server_receives(site, owner):
    page = site.test_client().get("/viewers").text

    assert "server then receives the comments and chat messages that you view" in page
    assert "Invite viewers" not in page
    assert "Invite viewers" in owner.get("/viewers").text


@pytest.mark.parametrize(("browser_name", "key"), [("chrome", b"service_worker"), ("firefox", b"gecko")])
def test_anyone_can_download_the_extension(site, browser_name, key):
    answer = site.test_client().get(f"/viewers/replyguard-{browser_name}.zip")

    assert answer.headers["Content-Disposition"] == f"attachment; filename=replyguard-{browser_name}.zip"
    archive = ZipFile(BytesIO(answer.data))
    assert key in archive.read("manifest.json")
    assert {"model/screener.onnx", "libraries/ort-wasm-simd-threaded.wasm"} <= set(archive.namelist())
    # The tag follows the file's date, so the zip was not written again.
    assert site.test_client().head(answer.request.path).get_etag() == answer.get_etag()


def test_a_remote_server_without_https_says_that_the_extension_refuses_it(make_app):
    owner = client_of(make_app(public_url="http://replyguard.example"))

    assert "the extension will not connect" in owner.get("/viewers").text
    assert "only over https" in owner.get("/viewers/links").text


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
    app = make_app(public_url=PUBLIC_URL)
    with app.app_context(), served(app) as url, watched_page(browser, url) as page:
        page.goto("/viewers")
        expect(page.get_by_text("This server needs a connect link")).to_be_visible()
        expect(page.get_by_label("Connect link")).to_be_hidden()

        token = tokens.issue_token("Fans")
        page.goto(f"/viewers#token={token}")

        expect(page.get_by_label("Connect link")).to_have_value(f"{PUBLIC_URL}/viewers#token={token}")
        expect(page.get_by_text("This server needs a connect link")).to_be_hidden()
        expect(page.get_by_text("no longer works")).to_be_hidden()
        check_page(page)

        tokens.revoke(tokens.connect_links()[0].id)
        page.reload()

        expect(page.get_by_text("This connect link no longer works")).to_be_visible()
        expect(page.get_by_label("Connect link")).to_be_hidden()
        assert "401" in page.problems.pop()
