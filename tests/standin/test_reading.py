"""The stand-in as Google's own client sees it, with none of Replyguard's code between."""

from datetime import UTC, datetime, timedelta

import pytest
from googleapiclient.discovery import build
from googleapiclient.errors import HttpError


@pytest.fixture
def api(standin):
    options = {"api_endpoint": standin.url}
    with build("youtube", "v3", developerKey=standin.api_key, client_options=options) as api:
        yield api


@pytest.fixture
def video(standin):
    return standin.add_video(standin.add_channel())


def test_threads_come_newest_first_after_the_pinned_one_and_a_reply_moves_none(standin, api, video):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    ids = {n: standin.add_comment(video, "Hi", published_at=start + timedelta(n)) for n in (2, 0, 3, 1)}
    standin.pin(ids[0])
    for _ in range(7):
        standin.add_reply(ids[1], "Hello")
    threads = api.commentThreads()
    request, items = threads.list(part="snippet,replies", videoId=video, maxResults=2), []
    while request:
        items += (page := request.execute())["items"]
        standin.add_comment(video, "Arrives between pages")
        request = threads.list_next(request, page)
    assert [item["id"] for item in items] == [ids[n] for n in (0, 3, 2, 1, 0)]
    assert (items[3]["snippet"]["totalReplyCount"], len(items[3]["replies"]["comments"])) == (7, 5)


def test_comments_by_id_are_html_without_a_video_and_leave_out_hidden_ones(standin, api, video):
    shown = standin.add_comment(video, "<3\nyou", author=None)
    held = standin.add_comment(video, "Hi", held=True)
    (item,) = api.comments().list(part="snippet", id=[shown, held, "unknown"]).execute()["items"]
    assert item["snippet"]["textDisplay"] == "&lt;3<br>you"
    assert not {"videoId", "authorChannelId", "moderationStatus"} & set(item["snippet"])


def test_the_count_is_a_string_that_takes_in_visible_replies(standin, api, video):
    def statistics():
        return api.videos().list(part="statistics", id=video).execute()["items"][0]["statistics"]

    kept, removed = standin.add_comment(video, "Hi"), standin.add_comment(video, "Hi")
    for thread in (kept, removed):
        standin.add_reply(thread, "Hello")
    standin.delete(removed)
    assert statistics() == {"commentCount": "2"}
    standin.videos[video].comments_off = True
    assert statistics() == {}


def test_requests_that_youtube_refuses_are_refused_and_charged(standin, api, video):
    threads = api.commentThreads()
    refusals = [
        (threads.list(part="id"), "missingRequiredParameter"),
        (threads.list(part="id", id="a", maxResults=5), "incompatibleParameters"),
        (threads.list(part="id", videoId=video, pageToken="nonsense"), "invalidPageToken"),
        (threads.list(part="id", videoId=video, moderationStatus="heldForReview"), "forbidden"),
        (threads.list(part="id", videoId="unknown"), "videoNotFound"),
    ]
    for request, reason in refusals:
        with pytest.raises(HttpError) as caught:
            request.execute()
        assert caught.value.error_details[0]["reason"] == reason
    assert "items" not in api.channels().list(part="id", forHandle="nobody").execute()
    assert standin.quota_used == len(refusals) + 1
