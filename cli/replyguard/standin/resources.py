"""The JSON in which YouTube presents comments and threads."""

import time
from html import escape
from typing import Any

from flask import request

from replyguard.standin.faults import Faults
from replyguard.standin.models import HELD, PUBLISHED, Comment
from replyguard.standin.request import listed
from replyguard.standin.store import Store

EMBEDDED_REPLIES = 5

Resource = dict[str, Any]


def timestamp(second: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))


def page(kind: str, items: list[Resource], token: str | None = None) -> Resource:
    body = {
        "kind": f"youtube#{kind}ListResponse",
        "etag": "etag",
        "pageInfo": {"totalResults": len(items), "resultsPerPage": len(items)},
        "items": items,
    }
    return body | {"nextPageToken": token} if token else body


class Serializer:
    """Turns comments into JSON, in the format that the current request asks for."""

    def __init__(self, store: Store, faults: Faults) -> None:
        self.store = store
        self.faults = faults
        self.plain = request.values.get("textFormat") == "plainText"
        self.with_replies = "replies" in listed("part")

    def comment(self, comment: Comment, with_video: bool = False) -> Resource:
        snippet: Resource = {
            "channelId": comment.video.channel.id,
            "textDisplay": comment.text if self.plain else escape(comment.text).replace("\n", "<br>"),
            "authorDisplayName": comment.author or "",
            "canRate": True,
            "viewerRating": "none",
            "likeCount": comment.likes,
            "publishedAt": timestamp(comment.position[0]),
            "updatedAt": timestamp(comment.updated),
        }
        if not self.faults.no_text_original:
            snippet["textOriginal"] = comment.text
        if comment.author:
            snippet["authorChannelId"] = {"value": self.store.author_id(comment.author)}
        if with_video:
            snippet["videoId"] = comment.video.id
        if comment.parent:
            snippet["parentId"] = comment.parent.id
        if comment.status == HELD:
            snippet["moderationStatus"] = HELD
        if comment.id in self.faults.malformed:
            snippet = {}
        return {"kind": "youtube#comment", "etag": "etag", "id": comment.id, "snippet": snippet}

    def thread(self, top: Comment, with_held: bool = False) -> Resource:
        replies = top.replies_that_are(PUBLISHED)
        thread: Resource = {
            "kind": "youtube#commentThread",
            "etag": "etag",
            "id": top.id,
            "snippet": {
                "channelId": top.video.channel.id,
                "videoId": top.video.id,
                "topLevelComment": self.comment(top, with_video=True),
                "totalReplyCount": len(replies) + self.faults.extra_reply_counts.get(top.id, 0),
                "canReply": True,
                "isPublic": True,
            },
        }
        shown = (top.replies_that_are(HELD) + replies if with_held else replies)[:EMBEDDED_REPLIES]
        if shown and self.with_replies:
            thread["replies"] = {"comments": [self.comment(reply, with_video=True) for reply in shown]}
        return thread
