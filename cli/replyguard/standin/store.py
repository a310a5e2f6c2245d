"""The stand-in's content, with methods that change it as people do on YouTube. They take and return ids."""

from datetime import datetime
from itertools import count
from threading import RLock

from replyguard.standin.models import (
    DELETED,
    HELD,
    PUBLISHED,
    REJECTED,
    Channel,
    Comment,
    CommentList,
    Video,
    fake_id,
)
from replyguard_server.clock import now


class Store:
    def __init__(self) -> None:
        self.channels: dict[str, Channel] = {}
        self.videos: dict[str, Video] = {}
        self.comments: dict[str, Comment] = {}
        # Pairs of a channel's id and an author's name.
        self.banned: set[tuple[str, str]] = set()
        self.lock = RLock()
        self._serials = count()
        self._author_ids: dict[str, str] = {}

    def author_id(self, author: str) -> str:
        """The channel id of an author. A channel's handle gives that channel's id."""
        if author not in self._author_ids:
            self._author_ids[author] = "UC" + fake_id(author, 22)
        return self._author_ids[author]

    def add_channel(self, title: str = "A channel", handle: str | None = None, id: str | None = None) -> str:
        with self.lock:
            handle = "@" + (handle or f"channel{next(self._serials)}").removeprefix("@")
            id = self._author_ids[handle] = id or self.author_id(handle)
            self.channels[id] = Channel(id, title, handle)
            return id

    def add_video(
        self,
        channel: str,
        title: str = "A video",
        published_at: datetime | None = None,
        id: str | None = None,
    ) -> str:
        with self.lock:
            id = id or "v" + fake_id(next(self._serials), 10)
            video = self.videos[id] = Video(id, self.channels[channel], title, published_at or now())
            video.channel.videos.append(video)
            return id

    def add_comment(
        self,
        video: str,
        text: str,
        author: str | None = "@viewer",
        published_at: datetime | None = None,
        id: str | None = None,
        held: bool = False,
        legacy: bool = False,
    ) -> str:
        with self.lock:
            seed = next(self._serials)
            id = id or ("z1" + fake_id(seed, 16) * 2 if legacy else f"Ug{fake_id(seed, 17)}4AaABAg")
            comment = self._post(id, self.videos[video], None, text, author, published_at, held, legacy)
            comment.video.threads.add(comment)
            comment.video.channel.threads.add(comment)
            return id

    def add_reply(
        self,
        comment: str,
        text: str,
        author: str | None = "@viewer",
        published_at: datetime | None = None,
        id: str | None = None,
        held: bool = False,
    ) -> str:
        with self.lock:
            top = self.comments[comment].parent or self.comments[comment]
            id = id or f"{top.id}.{fake_id(next(self._serials), 22)}"
            top.replies = top.replies or CommentList()
            top.replies.add(self._post(id, top.video, top, text, author, published_at, held, top.legacy))
            return id

    def _post(
        self,
        id: str,
        video: Video,
        parent: Comment | None,
        text: str,
        author: str | None,
        published_at: datetime | None,
        held: bool,
        legacy: bool,
    ) -> Comment:
        second = int((published_at or now()).timestamp())
        position = (second, next(self._serials))
        self.comments[id] = Comment(id, video, parent, text, author, position, second, REJECTED, legacy)
        if (video.channel.id, author) not in self.banned:
            self.set_status(id, HELD if held else PUBLISHED)
        return self.comments[id]

    def edit(self, id: str, text: str) -> None:
        with self.lock:
            self.comments[id].text = text
            self.comments[id].updated = int(now().timestamp())

    def status(self, id: str) -> str:
        return self.comments[id].status

    def set_status(self, id: str, status: str) -> None:
        with self.lock:
            comment = self.comments[id]
            was_visible, comment.status = comment.visible, status
            shown = 1 + len(comment.replies_that_are(PUBLISHED))
            comment.video.comment_count += shown * (comment.visible - was_visible)
            held = comment.video.channel.held
            (held.add if status == HELD else held.discard)(comment)

    def delete(self, id: str) -> None:
        self.set_status(id, DELETED)

    def hold(self, id: str) -> None:
        self.set_status(id, HELD)

    def like(self, id: str, times: int = 1) -> None:
        self.comments[id].likes += times

    def pin(self, id: str) -> None:
        self.comments[id].video.pinned = self.comments[id]
