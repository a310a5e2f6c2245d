import requests

from tests.support.services import Redis

SCORE = "/api/v1/score"
BODY = {"comments": [{"text": "Lovely video"}]}


def score(app, address, body=BODY, **options):
    return app.test_client().post(SCORE, json=body, environ_base={"REMOTE_ADDR": address}, **options)


def test_a_caller_past_the_limit_is_told_how_long_to_wait_and_others_go_on(make_app):
    app = make_app(open_api=True, api_requests_per_minute=2)

    *allowed, refused = (score(app, "192.0.2.1") for _ in range(3))

    assert [answer.status_code for answer in allowed] == [200, 200]
    assert (refused.status_code, refused.json["error"]["code"]) == (429, "too_many_requests")
    assert 1 <= int(refused.headers["Retry-After"]) <= 61
    assert score(app, "192.0.2.2").status_code == 200


def test_one_ipv6_network_is_one_caller(make_app):
    app = make_app(open_api=True, api_requests_per_minute=1)
    addresses = [
        "2001:db8:0:1::1",
        "2001:db8:0:1::2",
        "2001:db8:0:2::1",
        "::ffff:192.0.2.1",
        "::ffff:192.0.2.2",
    ]

    assert [score(app, address).status_code for address in addresses] == [200, 429, 200, 200, 200]


def test_a_large_body_counts_as_several_requests(make_app):
    app = make_app(open_api=True, api_requests_per_minute=5)
    large = BODY | {"padding": " " * 20_000}

    assert [score(app, "192.0.2.1", large).status_code for _ in range(2)] == [200, 429]


def test_wrong_tokens_count_too(make_app):
    app = make_app(api_requests_per_minute=1)

    assert [score(app, "192.0.2.1").status_code for _ in range(2)] == [401, 429]


def test_loopback_has_ten_times_the_allowance_and_a_web_page_cannot_spend_it(make_app):
    app = make_app(api_requests_per_minute=1)
    for _ in range(10):
        score(app, "127.0.0.1", headers={"Origin": "https://elsewhere.example"})

    assert [score(app, "127.0.0.1").status_code for _ in range(11)] == [200] * 10 + [429]


def test_the_limit_holds_across_processes_behind_a_proxy_and_outlasts_redis(serve):
    def status(server, forwarded_for):
        headers = {"X-Forwarded-For": forwarded_for}
        return requests.post(server.url + SCORE, json=BODY, headers=headers).status_code

    with Redis() as redis:
        shared = {"broker_url": redis.url, "public_url": "https://replyguard.example", "open_api": True}
        one, other = (serve("web", api_requests_per_minute=2, **shared) for _ in range(2))

        # The proxy adds the last address. Those before it are the caller's own claim.
        same_caller = [status(server, f"10.0.0.{n}, 192.0.2.1") for n, server in enumerate([one, other, one])]
        assert same_caller == [200, 200, 429]
        assert status(other, "192.0.2.2") == 200

    assert [status(one, "192.0.2.3") for _ in range(3)] == [200, 200, 429]
