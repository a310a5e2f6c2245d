"""channels.list, playlistItems.list, videos.list and videos.batchGetStats."""

from flask import g, request

from replyguard.standin.api import Api
from replyguard.standin.errors import ApiError
from replyguard.standin.models import Channel, Video
from replyguard.standin.request import ids, listed, only_filter, page_size
from replyguard.standin.resources import Resource, page, timestamp


def _resource(kind: str, id: str, **parts: Resource) -> Resource:
    asked = {name: parts[name] for name in listed("part") if name in parts}
    return {"kind": f"youtube#{kind}", "etag": "etag", "id": id, **asked}


def _channel(channel: Channel) -> Resource:
    return _resource(
        "channel",
        channel.id,
        snippet={"title": channel.title, "customUrl": channel.handle.lower()},
        contentDetails={"relatedPlaylists": {"uploads": "UU" + channel.id[2:]}},
    )


def _upload(video: Video) -> Resource:
    details = {"videoId": video.id, "videoPublishedAt": timestamp(video.published_at.timestamp())}
    return _resource("playlistItem", f"item-{video.id}", contentDetails=details)


def add_routes(api: Api) -> None:
    def videos(kind: str, *parts: str) -> Resource:
        items = []
        for video in filter(None, map(api.videos.get, ids())):
            count = api.faults.counts.get(video.id, None if video.comments_off else video.comment_count)
            known = {
                "statistics": {} if count is None else {"commentCount": str(count)},
                "snippet": {
                    "channelId": video.channel.id,
                    "channelTitle": video.channel.title,
                    "title": video.title,
                    "publishedAt": timestamp(video.published_at.timestamp()),
                },
            }
            if not video.private:
                items.append(_resource(kind, video.id, **{part: known[part] for part in parts}))
        return page(kind, items)

    @api.method("videos.list")
    def list_videos() -> Resource:
        only_filter("id")
        return videos("video", "snippet", "statistics")

    @api.method("videos.batchGetStats", path="videos:batchGetStats")
    def batch_stats() -> Resource:
        if api.faults.no_batch_stats:
            raise ApiError("notFound")
        return videos("videoStats", "statistics")

    @api.method("channels.list")
    def list_channels() -> Resource:
        name = only_filter("mine", "forHandle", "forUsername", "id")
        if name == "mine" and g.owner is None:
            raise ApiError("required")
        handle = "@" + request.values[name].removeprefix("@").lower()
        found = [
            _channel(channel)
            for channel in api.channels.values()
            if channel.id in ([g.owner] if name == "mine" else ids())
            or (name.startswith("for") and channel.handle.lower() == handle)
        ]
        return {key: value for key, value in page("channel", found).items() if found or key != "items"}

    @api.method("playlistItems.list")
    def list_uploads() -> Resource:
        only_filter("playlistId")
        channel = api.channels.get("UC" + request.values["playlistId"].removeprefix("UU"))
        if channel is None or not channel.videos or api.faults.no_uploads_playlist:
            raise ApiError("playlistNotFound")
        public = [video for video in channel.videos if not video.private]
        uploads = sorted(public, key=lambda video: video.published_at)[::-1]
        start = request.values.get("pageToken", 0, type=int)
        end = start + page_size(default=5, most=50)
        token = str(end) if end < len(uploads) else None
        return page("playlistItem", [_upload(video) for video in uploads[start:end]], token)
