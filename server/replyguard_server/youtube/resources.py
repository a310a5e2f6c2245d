"""What Replyguard keeps of YouTube's answers."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

import structlog

from replyguard_server.database import storable

log = structlog.get_logger()

Resource = dict[str, Any]
Item = TypeVar("Item")


@dataclass(slots=True)
class RemoteChannel:
    id: str
    title: str
    handle: str | None


@dataclass(slots=True)
class RemoteVideo:
    id: str
    channel_id: str
    title: str
    published_at: datetime
    comment_count: int | None


@dataclass(slots=True)
class RemoteComment:
    id: str
    thread_id: str
    text: str
    author_id: str | None
    author_name: str | None
    published_at: datetime
    updated_at: datetime
    held: bool
    likes: int


@dataclass(slots=True)
class RemoteThread:
    id: str
    video_id: str | None
    top: RemoteComment
    # At most five of them.
    replies: list[RemoteComment]
    reply_count: int


@dataclass(slots=True)
class Page(Generic[Item]):
    items: list[Item]
    token: str | None


def parse_page(body: Resource, parse: Callable[[Resource], Item], key: str = "items") -> Page[Item]:
    """Parse a listing, leaving out what is malformed so that it cannot block the rest."""
    items = []
    for resource in body.get(key, ()):
        try:
            items.append(parse(resource))
        except (LookupError, TypeError, ValueError, AttributeError):
            log.warning("skipped a malformed item from YouTube", id=resource.get("id"))
    return Page(items, body.get("nextPageToken"))


def parse_channel(resource: Resource) -> RemoteChannel:
    snippet = resource["snippet"]
    return RemoteChannel(resource["id"], storable(snippet["title"]), snippet.get("customUrl"))


def parse_upload(resource: Resource) -> str:
    return str(resource["contentDetails"]["videoId"])


def parse_count(resource: Resource) -> tuple[str, int | None]:
    count = resource.get("statistics", {}).get("commentCount")
    return resource["id"], None if count in (None, "") else int(count)


def parse_video(resource: Resource) -> RemoteVideo:
    snippet = resource["snippet"]
    published_at = datetime.fromisoformat(snippet["publishedAt"])
    id, count = parse_count(resource)
    return RemoteVideo(id, snippet["channelId"], storable(snippet["title"]), published_at, count)


def parse_comment(resource: Resource, thread_id: str | None = None) -> RemoteComment:
    snippet = resource["snippet"]
    published_at = datetime.fromisoformat(snippet["publishedAt"])
    return RemoteComment(
        id=resource["id"],
        thread_id=thread_id or snippet.get("parentId") or resource["id"],
        # A comment can be an image and nothing else.
        text=storable(snippet.get("textOriginal") or snippet.get("textDisplay") or ""),
        author_id=(snippet.get("authorChannelId") or {}).get("value"),
        author_name=storable(snippet.get("authorDisplayName") or "") or None,
        published_at=published_at,
        updated_at=datetime.fromisoformat(snippet.get("updatedAt") or snippet["publishedAt"]),
        held=snippet.get("moderationStatus") in ("heldForReview", "likelySpam"),
        likes=int(snippet.get("likeCount") or 0),
    )


def parse_thread(resource: Resource) -> RemoteThread:
    snippet = resource["snippet"]
    top = parse_comment(snippet["topLevelComment"])
    replies = parse_page(resource.get("replies", {}), lambda reply: parse_comment(reply, top.id), "comments")
    reply_count = int(snippet.get("totalReplyCount", len(replies.items)))
    return RemoteThread(top.id, snippet.get("videoId"), top, replies.items, reply_count)
