import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from flask import Flask, Response, request

from replyguard_server.database import encryption
from replyguard_server.youtube import errors, keys, quota
from replyguard_server.youtube.client import YouTube
from tests.dashboard.browsing import served
from tests.support.simulation import simulation


@pytest.fixture
def youtube(standin, app):
    with app.app_context():
        yield YouTube()


def test_each_failure_becomes_an_error_that_says_what_to_do_and_hides_the_key(standin, youtube):
    kinds = {
        errors.PassingError: "backendError tooManyRequests rateLimitExceeded processingFailure",
        errors.SetupError: "keyInvalid accessNotConfigured",
        errors.AuthError: "authError insufficientPermissions authenticatedUserAccountClosed",
        errors.NotFoundError: "commentNotFound",
        errors.RefusedError: "forbidden commentsDisabled operationNotSupported",
        errors.QuotaError: "quotaExceeded",
    }
    for kind, reasons in kinds.items():
        for reason in reasons.split():
            standin.fail_next(reason)
            with pytest.raises(errors.YouTubeError) as caught:
                youtube.comments(["a"])
            assert (type(caught.value), caught.value.reason) == (kind, reason)
            assert standin.api_key not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(("status", "body"), [(200, "<html>Sign in</html>"), (403, "Blocked"), (200, "[1]")])
def test_a_page_from_a_proxy_is_no_answer(standin, youtube, status, body):
    standin.app.view_functions["comments.list"] = lambda: Response(body, status)
    with pytest.raises(errors.UnreachableError):
        youtube.comments(["a"])


def test_calls_go_through_the_proxy_unless_it_is_ruled_out(standin, make_app, monkeypatch, cleanup):
    asked, proxy = [], Flask(__name__)

    @proxy.before_request
    def refuse():
        asked.append((request.method, request.environ["RAW_URI"]))
        return "", 403

    host = standin.url.removeprefix("http://")
    address = cleanup.enter_context(served(proxy))
    for name, value in {"https_proxy": address, "http_proxy": address, "no_proxy": ""}.items():
        monkeypatch.setenv(name.upper(), value)
        monkeypatch.delenv(name, raising=False)
    with (
        make_app(youtube_api_url=f"https://{host}").app_context(),
        pytest.raises(errors.UnreachableError, match="proxy"),
    ):
        YouTube().check()
    monkeypatch.setenv("NO_PROXY", "127.0.0.0/8")
    with make_app().app_context():
        YouTube().check()
    assert asked == [("CONNECT", host)]


def test_half_an_emoji_does_not_spoil_its_page(standin, youtube):
    body = r'{"items": [{"id": "a", "snippet": {"textDisplay": "hi \ud83d", "publishedAt": "2016-01-02T03:04:55.000Z"}}]}'  # noqa: E501
    standin.app.view_functions["comments.list"] = lambda: body
    assert youtube.comments(["a"])[0].text == "hi \ufffd"


def test_fifty_reply_ids_go_in_one_long_request(standin, youtube):
    thread = standin.add_comment(standin.add_video(standin.add_channel()), "Hello")
    replies = [standin.add_reply(thread, "Hi") for _ in range(50)]
    assert [(reply.id, reply.thread_id) for reply in youtube.comments(replies)] == [
        (id, thread) for id in replies
    ]


def test_the_key_from_the_dashboard_serves_where_none_is_set(standin, make_app):
    with make_app(youtube_api_key=None).app_context():
        encryption.write_secret(keys.SECRET_NAME, standin.api_key)
        YouTube().check()
        with pytest.raises(errors.SetupError, match="API_KEY_INVALID"):
            YouTube(api_key="wrong").check()


def test_workers_together_never_overspend_and_leave_the_reserve_to_moderation(standin, any_app):
    any_app.config["SETTINGS"].youtube_daily_quota = 200

    def spend(moderating, units):
        with any_app.app_context(), pytest.raises(errors.QuotaError):
            while True:
                quota.charge(units, moderating)

    with ThreadPoolExecutor() as pool:
        list(pool.map(spend, [False] * 4, [1] * 4))
    spend(True, 50)
    with any_app.app_context():
        usage = quota.usage()
    assert (usage.reading, usage.moderating, usage.left, usage.left_for_reading) == (140, 50, 10, 0)


@pytest.mark.parametrize(
    "midnight", [datetime(2030, 1, 15, 8, tzinfo=UTC), datetime(2030, 7, 15, 7, tzinfo=UTC)]
)
def test_the_ledger_counts_failures_too_and_resets_at_pacific_midnight(standin, youtube, midnight):
    with simulation(midnight) as clock:
        clock.sleep(seconds=-1)
        youtube.comment_counts(["a"])
        standin.fail_next("backendError")
        with pytest.raises(errors.PassingError):
            youtube.videos(["a"])
        assert (quota.usage().used, standin.quota_used, quota.usage().resets_at) == (1, 1, midnight)
        clock.sleep(seconds=1)
        assert quota.usage().used == 0
