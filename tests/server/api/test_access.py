import pytest
import requests

from replyguard_server.api import tokens

SCORE = "/api/v1/score"
BODY = {"comments": [{"text": "Lovely video"}]}
PUBLIC_URL = "https://replyguard.example"
NOT_DIRECT = {
    "another machine": {"environ_base": {"REMOTE_ADDR": "192.0.2.7"}},
    "a proxy": {"headers": {"X-Forwarded-For": "127.0.0.1"}},
    "a standard proxy": {"headers": {"Forwarded": "for=192.0.2.7"}},
    "another host name": {"headers": {"Host": "rebound.localhost"}},
}


def score(app, token=None, **options):
    client = app.test_client()
    if token:
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return client.post(SCORE, json=BODY, **options)


def new_token(app):
    with app.app_context():
        return tokens.issue_token("Fans")


@pytest.mark.parametrize("host", ["127.0.0.1:8740", "localhost:8740", "[::1]:8740"])
def test_direct_use_on_loopback_needs_no_token(app, host):
    assert score(app, headers={"Host": host}).status_code == 200
    assert score(app, "left over from another server", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("way", NOT_DIRECT)
def test_any_other_use_needs_a_token(app, way):
    refused = score(app, **NOT_DIRECT[way])

    assert (refused.status_code, refused.headers["WWW-Authenticate"].strip()) == (401, "Bearer")
    assert "connect link" in refused.json["error"]["message"]
    assert score(app, new_token(app), **NOT_DIRECT[way]).status_code == 200


def test_an_unknown_host_name_is_refused_in_the_shape_of_every_error(app):
    refused = score(app, new_token(app), headers={"Host": "rebound.example"})

    assert (refused.status_code, refused.json["error"]["code"]) == (400, "bad_request")
    assert "REPLYGUARD_PUBLIC_URL" in refused.json["error"]["message"]


def test_a_server_on_every_address_needs_a_token_even_from_loopback(app):
    app.config["LISTEN_HOST"] = "0.0.0.0"

    assert score(app).status_code == 401


def test_a_public_url_needs_a_token_even_from_loopback_unless_the_operator_opens_the_api(make_app):
    closed = make_app(public_url=PUBLIC_URL)
    assert score(closed).status_code == 401
    assert closed.test_client().get("/api/v1/status").status_code == 401
    assert closed.test_client().get("/api/v1/openapi.json").status_code == 200

    assert score(make_app(public_url=PUBLIC_URL, open_api=True)).status_code == 200


def test_revoking_a_token_ends_it_and_no_other(any_app):
    any_app.config["LISTEN_HOST"] = "0.0.0.0"
    kept, revoked = new_token(any_app), new_token(any_app)

    with any_app.app_context():
        tokens.revoke(tokens.connect_links()[0].id)

    assert [score(any_app, token).status_code for token in (kept, revoked, "é")] == [200, 401, 401]


@pytest.mark.parametrize("open_api", [False, True])
def test_extensions_may_use_it_and_web_pages_of_other_origins_may_not(make_app, open_api):
    app = make_app(open_api=open_api)
    statuses = {
        "chrome-extension://abcdefghijklmnop": 200,
        "moz-extension://0f6f0a3c": 200,
        "http://localhost": 200,
        "http://localhost:3000": 403,
        "https://www.youtube.com": 403,
        "null": 403,
    }

    assert {origin: score(app, headers={"Origin": origin}).status_code for origin in statuses} == statuses
    preflight = app.test_client().options(SCORE, headers={"Origin": "https://www.youtube.com"})
    assert "Access-Control-Allow-Origin" not in preflight.headers


def test_the_real_server_sees_a_proxy_and_logs_neither_text_nor_token(app, serve):
    server, token = serve("web"), new_token(app)
    proxied = {"X-Forwarded-For": "192.0.2.7"}

    answers = [
        requests.post(server.url + SCORE, json=BODY, headers=headers)
        for headers in ({}, proxied, proxied | {"Authorization": f"Bearer {token}"})
    ]

    assert [answer.status_code for answer in answers] == [200, 401, 200]
    assert "Lovely" not in server.output
    assert token not in server.output
