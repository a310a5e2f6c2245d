"""The stand-in's channels, videos and comments."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b

PUBLISHED = "published"
HELD = "heldForReview"
REJECTED = "rejected"
DELETED = "deleted"

Position = tuple[int, int]


def fake_id(seed: object, length: int) -> str:
    return urlsafe_b64encode(blake2b(str(seed).encode(), digest_size=18).digest()).decode()[:length]


@dataclass(slots=True, eq=False)
class Comment:
    id: str
    video: "Video"
    parent: "Comment | None"
    text: str
    author: str | None
    # The second of publication, then the order of arrival.
    position: Position
    updated: int
    status: str
    legacy: bool
    replies: "CommentList | None" = None
    likes: int = 0

    @property
    def visible(self) -> bool:
        return self.status == PUBLISHED and (self.parent is None or self.parent.status == PUBLISHED)

    def replies_that_are(self, *statuses: str) -> list["Comment"]:
        return (
            [reply for reply in self.replies.in_order() if reply.status in statuses] if self.replies else []
        )


class CommentList:
    """Comments from oldest to newest, sorted only when read, so that filling it stays linear."""

    __slots__ = ("_comments", "_sorted")

    def __init__(self) -> None:
        self._comments: list[Comment] = []
        self._sorted = True

    def add(self, comment: Comment) -> None:
        if self._comments and comment.position < self._comments[-1].position:
            self._sorted = False
        self._comments.append(comment)

    def in_order(self) -> list[Comment]:
        if not self._sorted:
            self._comments.sort(key=lambda comment: comment.position)
            self._sorted = True
        return self._comments


@dataclass(eq=False)
class Channel:
    id: str
    title: str
    handle: str
    videos: list["Video"] = field(default_factory=list)
    threads: CommentList = field(default_factory=CommentList)
    held: set[Comment] = field(default_factory=set)


@dataclass(eq=False)
class Video:
    id: str
    channel: Channel
    title: str
    published_at: datetime
    threads: CommentList = field(default_factory=CommentList)
    comment_count: int = 0
    pinned: Comment | None = None
    comments_off: bool = False
    private: bool = False

    @property
    def readable(self) -> bool:
        return not (self.comments_off or self.private)
