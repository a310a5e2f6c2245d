"""commentThreads.list and comments.list."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import islice

from flask import g, request

from replyguard.standin.api import Api
from replyguard.standin.errors import ApiError
from replyguard.standin.faults import Faults
from replyguard.standin.models import HELD, PUBLISHED, Channel, Comment, Video
from replyguard.standin.request import ids, only_filter, page_size
from replyguard.standin.resources import Resource, Serializer, page


def newest_first(
    comments: list[Comment], wanted: Callable[[Comment], bool], listing: str, faults: Faults
) -> tuple[list[Comment], str | None]:
    """Return the requested page and the next page's token. `comments` run from oldest to newest."""
    end = len(comments)
    token = None if request.endpoint in faults.ignored_tokens else request.values.get("pageToken")
    if token:
        try:
            position = tuple(map(int, token.split("_")))
        except ValueError:
            raise ApiError("invalidPageToken") from None
        end = bisect_left(comments, position, key=lambda comment: comment.position)
        if faults.false_ends:
            faults.false_ends -= 1
            return [], None
    if listing in faults.broken_from and len(comments) - end >= faults.broken_from[listing]:
        raise ApiError("processingFailure")
    size = max(1, page_size(default=20, most=100) - faults.short_pages)
    found = list(islice(filter(wanted, (comments[i] for i in reversed(range(end)))), size + 1))
    return found[:size], "{}_{}".format(*found[size - 1].position) if len(found) > size else None


def _channel_or_video(api: Api, name: str) -> Channel | Video:
    if name != "videoId":
        if channel := api.channels.get(request.values[name]):
            return channel
        raise ApiError("channelNotFound")
    video = api.videos.get(request.values[name])
    if video is None or video.private:
        raise ApiError("videoNotFound")
    if video.comments_off:
        raise ApiError("commentsDisabled")
    return video


def _held_threads(listed: Channel | Video) -> list[Comment]:
    channel = listed.channel if isinstance(listed, Video) else listed
    if g.owner != channel.id:
        raise ApiError("forbidden")
    tops = {held.parent or held for held in channel.held if listed in (channel, held.video)}
    return sorted((top for top in tops if top.status in (PUBLISHED, HELD)), key=lambda top: top.position)


def add_routes(api: Api) -> None:
    def by_id() -> list[Comment]:
        if not api.faults.broken_from.keys().isdisjoint(ids()):
            raise ApiError("processingFailure")
        found = filter(None, map(api.comments.get, ids()))
        return [comment for comment in found if comment.video.readable]

    @api.method("commentThreads.list")
    def list_threads() -> Resource:
        serialize = Serializer(api, api.faults)
        name = only_filter("allThreadsRelatedToChannelId", "videoId", "id")
        if name == "id":
            return page("commentThread", [serialize.thread(c) for c in by_id() if c.visible and not c.parent])
        listed = _channel_or_video(api, name)
        held = request.values.get("moderationStatus") == HELD
        tops, token = newest_first(
            _held_threads(listed) if held else listed.threads.in_order(),
            lambda top: (held or top.status == PUBLISHED) and top.video.readable,
            listed.id,
            api.faults,
        )
        pinned = listed.pinned if isinstance(listed, Video) and not held else None
        if pinned and pinned.visible and "pageToken" not in request.values:
            tops.insert(0, pinned)
        return page("commentThread", [serialize.thread(top, with_held=held) for top in tops], token)

    @api.method("comments.list")
    def list_comments() -> Resource:
        serialize = Serializer(api, api.faults)
        if only_filter("parentId", "id") == "id":
            return page("comment", [serialize.comment(comment) for comment in by_id() if comment.visible])
        top = api.comments.get(request.values["parentId"])
        if top is None or not top.visible or not top.video.readable:
            raise ApiError("commentNotFound")
        replies, token = newest_first(top.replies_that_are(PUBLISHED), lambda _: True, top.id, api.faults)
        return page("comment", [serialize.comment(reply) for reply in replies], token)
