"""What is sent, and what happens when the server or the service worker is away."""

import socket
from threading import Semaphore
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from werkzeug import Response

from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND


@pytest.fixture
def dead_server_url():
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{never_listening.getsockname()[1]}"


def test_nothing_is_sent_about_the_viewer_or_the_page(viewer, relay):
    viewer.context.add_cookies([{"name": "session", "value": "signed-in", "url": relay.url}])

    viewer.watch([Post(KIND, "UgCommentId", author="@the_viewer")])

    viewer.marks()
    [request] = relay.received
    assert request.json == {
        "comments": [{"text": KIND}],
        "sensitivity": "medium",
    }
    assert not {"Cookie", "Referer", "Authorization"} & set(request.headers.keys())
    assert "youtube" not in str(request.headers)


def test_with_the_server_down_comments_show_as_usual_and_say_so(viewer, relay, dead_server_url):
    viewer.choose(server=dead_server_url, other="hide")
    post = Post(INSULT)

    viewer.watch([post])

    viewer.expect_mark(post, "unchecked")
    expect(viewer.words(post)).to_be_visible()
    viewer.wait_until(lambda: viewer.badge() == "!")
    expect(viewer.popup().get_by_role("status")).to_contain_text("Start it with “replyguard serve”")

    viewer.choose(server=relay.url)
    viewer.expect_mark(post, "abusive")


def test_a_server_that_hangs_does_not_keep_comments_out_of_sight_or_count_as_connected(viewer, relay):
    relay.lets_checks_through = True
    viewer.choose(other="hide")
    post = Post(INSULT)
    relay.gate.clear()

    viewer.watch([post])

    expect(viewer.words(post)).to_be_visible()
    viewer.expect_mark(post, "unchecked")
    status = viewer.popup().get_by_role("status")
    expect(status).to_contain_text("too slow")
    relay.gate.set()
    expect(viewer.words(post)).to_be_hidden()


def test_a_late_answer_does_not_blank_the_comments_that_still_wait_for_theirs(viewer, relay):
    viewer.choose(other="hide")
    relay.failure = Response(status=503)
    first, second = Post(INSULT), Post(KIND)
    viewer.watch([first])
    viewer.expect_mark(first, "unchecked")
    turns = Semaphore(0)
    relay.gate, relay.failure = SimpleNamespace(wait=turns.acquire, set=lambda: turns.release(9)), None
    relay.received.clear()
    viewer.wait_until(lambda: relay.batches)
    viewer.add(markup.thread(second))
    expect(viewer.words(second)).to_be_visible()

    turns.release()

    viewer.expect_mark(first, "abusive")
    assert viewer.words(second).is_visible()
    assert viewer.comment(second).get_attribute("data-replyguard") == "unchecked"


def test_sorting_anew_during_an_outage_keeps_known_abuse_hidden(viewer, relay):
    viewer.choose(other="hide")
    known, new = Post(INSULT), Post(KIND)
    viewer.watch([known])
    viewer.marks()
    relay.failure = Response(status=503)
    viewer.add(markup.thread(new))
    viewer.expect_mark(new, "unchecked")

    for sensitivity in ("medium", "high"):
        viewer.choose(sensitivity=sensitivity)
        viewer.page.locator("ytd-app").evaluate(
            "(app, html) => app.innerHTML = html", markup.watch([new, known])
        )

        assert not viewer.words(known).is_visible()


def test_checking_goes_on_by_itself_after_an_error(viewer, relay):
    post = Post(INSULT)
    relay.failure, relay.lets_checks_through = Response(status=503), True
    viewer.watch([post])
    viewer.expect_mark(post, "unchecked")
    status = viewer.popup().get_by_role("status")
    expect(status).to_contain_text("is failing")

    relay.failure = None

    viewer.expect_mark(post, "abusive")
    expect(status).to_contain_text("Connected")


def test_a_server_that_passes_the_check_and_refuses_real_comments_does_not_count_as_connected(viewer, relay):
    relay.failure, relay.lets_checks_through = Response(status=401), True
    viewer.watch([Post(INSULT)])
    viewer.marks()

    expect(viewer.popup().get_by_role("status")).to_contain_text("not checked yet")


def test_retry_after_is_kept_through_new_pages_and_a_stopped_service_worker(viewer, relay):
    relay.failure = Response(status=429, headers={"Retry-After": "300"})
    viewer.watch([Post(KIND)])
    viewer.marks()
    viewer.page.wait_for_timeout(1500)  # Past the first ordinary retry.
    viewer.stop_service_worker()

    viewer.watch([Post(INSULT, "later")])

    assert viewer.marks() == {"later": ("unchecked", None)}
    expect(viewer.popup().get_by_role("status")).to_contain_text("is busy")
    assert len(relay.received) == 1


def test_a_service_worker_stopped_in_mid_request_loses_nothing(viewer, relay):
    first, second = Post(INSULT), Post(KIND)
    relay.gate.clear()
    viewer.watch([first])
    viewer.wait_until(lambda: relay.batches)

    viewer.stop_service_worker()
    viewer.wait_until(lambda: len(relay.batches) == 2)
    relay.gate.set()
    viewer.add(markup.thread(second))

    viewer.expect_mark(first, "abusive")
    viewer.expect_mark(second, "clean")


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (Response(status=401), "Ask its operator for a connect link"),
        (Response(status=403), "refuses to check comments"),
        (Response(status=500), "is failing"),
        (Response("<html>Welcome to the hotel's network</html>"), "does not answer as a Replyguard server"),
        (Response('{"results": []}'), "does not answer as a Replyguard server"),
        (Response(status=307, headers={"Location": "/elsewhere"}), "does not answer as a Replyguard server"),
    ],
)
def test_a_wrong_answer_leaves_comments_unchecked_and_the_popup_gives_the_remedy(
    viewer, relay, answer, remedy
):
    relay.failure = answer

    viewer.watch([Post(INSULT, "post")])

    assert viewer.marks() == {"post": ("unchecked", None)}
    expect(viewer.popup().get_by_role("status")).to_contain_text(remedy)
    assert {request.path for request in relay.received} == {"/api/v1/score"}


def test_a_server_that_the_browser_has_not_allowed_is_not_asked(viewer, relay):
    viewer.choose(server=relay.url.replace("127.0.0.1", "localhost"))

    viewer.watch([Post(INSULT, "post")])

    assert viewer.marks() == {"post": ("unchecked", None)}
    expect(viewer.popup().get_by_role("status")).to_contain_text("Connect to it again in Settings")
