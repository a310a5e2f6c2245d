import gzip

import pytest

from tests.dashboard.comments import add_channel
from tests.dashboard.people import PASSWORD, add_account


def test_only_known_host_names_are_answered(make_app):
    client = make_app(public_url="https://guard.example").test_client()
    for host in ["localhost:8740", "127.0.0.1", "[::1]:8740", "[::1]", "192.168.1.20:8740", "GUARD.example"]:
        assert client.get("/privacy", headers={"Host": host}).status_code == 200
    for host in [
        "evil.example",
        "guard.example.evil.example",
        "127.0.0.1.evil.example",
        "localhost.evil.example",
    ]:
        for path in ["/privacy", "/api/v1/status"]:
            refusal = client.get(path, headers={"Host": host})
            assert (refusal.status_code, "REPLYGUARD_PUBLIC_URL" in refusal.text) == (400, True)
    assert client.get("/healthz", headers={"Host": "web:8740"}).status_code == 200
    assert client.get("/healthz/worker", headers={"Host": "web:8740"}).status_code != 400


@pytest.mark.parametrize("public_url", [None, "https://guard.example"])
def test_the_cookie_is_secure_behind_https(make_app, public_url):
    app = make_app(public_url=public_url)
    app.config["WTF_CSRF_ENABLED"] = False
    add_account(app, "Olive", is_owner=True)
    headers = app.test_client().post("/sign-in", data={"name": "Olive", "password": PASSWORD}).headers
    assert "HttpOnly" in headers["Set-Cookie"] and "SameSite=Lax" in headers["Set-Cookie"]
    assert ("Secure" in headers["Set-Cookie"]) is ("Strict-Transport-Security" in headers) is bool(public_url)


def test_pages_allow_nothing_inline_or_foreign_and_are_not_cached(owner):
    for path in ["/account", "/no-such-page"]:
        headers = owner.get(path).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'; script-src 'self';" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert headers["Cache-Control"] == "no-store"


def test_an_oversized_form_is_refused(site):
    assert site.test_client().post("/sign-in", data={"name": "x" * 2_000_000}).status_code == 413


def test_a_crash_shows_a_page_that_gives_nothing_away(site, monkeypatch, owner):
    channel = add_channel(site)
    monkeypatch.setitem(site.view_functions, "review.queue", lambda channel_id: {}["a secret"])
    response = owner.get(f"/channels/{channel.id}/review")
    assert response.status_code == 500
    assert "Something went wrong" in response.text and "a secret" not in response.text


def test_a_script_is_told_that_it_was_signed_out(site, channel):
    response = site.test_client().get(
        f"/channels/{channel.id}/comments", headers={"Accept": "application/json"}
    )
    assert (response.status_code, "signed out" in response.json["error"]) == (401, True)


def test_plotly_is_served_from_here_compressed_and_cached(site):
    response = site.test_client().get("/static/plotly.min.js", headers={"Accept-Encoding": "gzip"})
    assert b"plotly.js" in gzip.decompress(response.data)[:100]
    assert "immutable" in response.headers["Cache-Control"]


def test_the_privacy_page_has_what_youtube_requires(site):
    page = site.test_client().get("/privacy").text
    for required in [
        "YouTube API Services",
        "youtube.com/t/terms",
        "google.com/policies/privacy",
        "not from YouTube",
    ]:
        assert required in page
    assert "security.google.com/settings/security/permissions" in page
