"""Looks for comments in YouTube's listing of held ones, the only place where they can be read."""

from collections.abc import Sequence
from typing import NamedTuple

from replyguard_server.database import db
from replyguard_server.outbox.batches import Item
from replyguard_server.tables.channels import Channel
from replyguard_server.youtube.client import YouTube

MOST_PAGES = 20


class HeldListing(NamedTuple):
    # Of the held comments, by YouTube id.
    texts: dict[str, str]
    # The threads that have a held comment. None if the listing was not read to its end.
    threads: set[str] | None

    def rules_out(self, item: Item) -> bool:
        """A listed thread shows only some replies, and holding a top comment hides them all."""
        return self.threads is not None and item.thread_id not in self.threads


def read_held(youtube: YouTube, channel_id: int, items: Sequence[Item]) -> HeldListing:
    """Reads no further than it takes to find the items."""
    channel = str(db.session.get_one(Channel, channel_id).youtube_id)
    texts: dict[str, str] = {}
    threads, token = set(), None
    for _ in range(MOST_PAGES):
        if all(item.youtube_id in texts for item in items):
            break
        page = youtube.held_threads(channel, token)
        for thread in page.items:
            threads.add(thread.id)
            texts |= {comment.id: comment.text for comment in (thread.top, *thread.replies) if comment.held}
        if (token := page.token) is None:
            return HeldListing(texts, threads)
    return HeldListing(texts, None)
