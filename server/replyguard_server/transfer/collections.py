"""Stores the comments of a file as a collection, ready for the same scoring as scanned ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db, storable
from replyguard_server.database.bulk import insert_comments
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comments import hash_text

BATCH = 2000


@dataclass(slots=True)
class ImportedComment:
    id: str
    text: str
    # The id of the top comment, where this is a reply.
    thread_id: str | None = None
    author_name: str | None = None
    author_id: str | None = None
    video_id: str | None = None
    video_title: str | None = None
    published_at: datetime | None = None
    time_as_written: str | None = None
    likes: int = 0


def _optional(text: str | None) -> str | None:
    return storable(text) if text else None


def store_collection(channel: Channel, comments: Iterable[ImportedComment]) -> None:
    """Store the comments whose ids the collection lacks, in one transaction for each batch."""
    known = db.session.execute(select(Video.youtube_id, Video.id).filter_by(channel_id=channel.id))
    videos: dict[str | None, int | None] = {None: None, **dict(known.all())}
    remaining, moment = iter(comments), now()
    while batch := list(islice(remaining, BATCH)):
        _store_batch(channel, batch, videos, moment)


@transaction()
def _store_batch(
    channel: Channel, batch: list[ImportedComment], videos: dict[str | None, int | None], moment: datetime
) -> None:
    rows = []
    for comment in batch:
        video_key = _optional(comment.video_id or comment.video_title)
        if video_key not in videos:
            video = Video(channel_id=channel.id, youtube_id=video_key, title=_optional(comment.video_title))
            db.session.add(video)
            db.session.flush()
            videos[video_key] = video.id
        text = storable(comment.text)
        rows.append(
            {
                "channel_id": channel.id,
                "video_id": videos[video_key],
                "youtube_id": storable(comment.id),
                "thread_id": storable(comment.thread_id or comment.id),
                "author_id": _optional(comment.author_id or comment.author_name),
                "author_name": _optional(comment.author_name),
                "text": text,
                "text_hash": hash_text(text),
                "published_at": comment.published_at or moment,
                "time_as_written": comment.time_as_written and storable(comment.time_as_written),
                "likes": comment.likes,
                "refreshed_at": moment,
            }
        )
    insert_comments(rows)
