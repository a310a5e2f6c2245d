"""commentThreads.list and comments.list."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from flask import g, request

from replyguard.standin.content import HELD, PUBLISHED, Channel, Comment, Video
from replyguard.standin.errors import ApiError
from replyguard.standin.request import ids, only_filter, page_size
from replyguard.standin.resources import Presenter, Resource, page
from replyguard.standin.traps import Traps

if TYPE_CHECKING:
    from replyguard.standin.server import StandIn


def newest_first(
    comments: list[Comment], wanted: Callable[[Comment], bool], listing: str, traps: Traps
) -> tuple[list[Comment], str | None]:
    """Cut the requested page out of comments sorted from oldest to newest, and give the next token."""
    end = len(comments)
    token = None if request.endpoint in traps.ignored_tokens else request.values.get("pageToken")
    if token:
        try:
            position = tuple(map(int, token.split("_")))
        except ValueError:
            raise ApiError("invalidPageToken") from None
        end = bisect_left(comments, position, key=lambda comment: comment.position)
        if traps.false_ends:
            traps.false_ends -= 1
            return [], None
    if listing in traps.broken_from and len(comments) - end >= traps.broken_from[listing]:
        raise ApiError("processingFailure")
    size = max(1, page_size(default=20, most=100) - traps.short_pages)
    found = list(islice(filter(wanted, (comments[i] for i in reversed(range(end)))), size + 1))
    return found[:size], "{}_{}".format(*found[size - 1].position) if len(found) > size else None


def _listed_place(standin: "StandIn", name: str) -> Channel | Video:
    if name != "videoId":
        if channel := standin.channels.get(request.values[name]):
            return channel
        raise ApiError("channelNotFound")
    video = standin.videos.get(request.values[name])
    if video is None or video.private:
        raise ApiError("videoNotFound")
    if video.comments_off:
        raise ApiError("commentsDisabled")
    return video


def _held_threads(place: Channel | Video) -> list[Comment]:
    channel = place.channel if isinstance(place, Video) else place
    if g.owner != channel.id:
        raise ApiError("forbidden")
    tops = {held.parent or held for held in channel.held if place in (channel, held.video)}
    return sorted((top for top in tops if top.status in (PUBLISHED, HELD)), key=lambda top: top.position)


def mount(standin: "StandIn") -> None:
    def by_id() -> list[Comment]:
        if not standin.traps.broken_from.keys().isdisjoint(ids()):
            raise ApiError("processingFailure")
        found = filter(None, map(standin.comments.get, ids()))
        return [comment for comment in found if comment.video.readable]

    @standin.method("commentThreads.list")
    def list_threads() -> Resource:
        present = Presenter(standin, standin.traps)
        name = only_filter("allThreadsRelatedToChannelId", "videoId", "id")
        if name == "id":
            return page("commentThread", [present.thread(c) for c in by_id() if c.visible and not c.parent])
        place = _listed_place(standin, name)
        held = request.values.get("moderationStatus") == HELD
        tops, token = newest_first(
            _held_threads(place) if held else place.threads.in_order(),
            lambda top: (held or top.status == PUBLISHED) and top.video.readable,
            place.id,
            standin.traps,
        )
        pinned = place.pinned if isinstance(place, Video) and not held else None
        if pinned and pinned.visible and "pageToken" not in request.values:
            tops.insert(0, pinned)
        return page("commentThread", [present.thread(top, with_held=held) for top in tops], token)

    @standin.method("comments.list")
    def list_comments() -> Resource:
        present = Presenter(standin, standin.traps)
        if only_filter("parentId", "id") == "id":
            return page("comment", [present.comment(comment) for comment in by_id() if comment.visible])
        top = standin.comments.get(request.values["parentId"])
        if top is None or not top.visible or not top.video.readable:
            raise ApiError("commentNotFound")
        replies, token = newest_first(top.replies_that_are(PUBLISHED), lambda _: True, top.id, standin.traps)
        return page("comment", [present.comment(reply) for reply in replies], token)
