from collections.abc import Iterator
from typing import Any

from sqlalchemy import Select, select

from replyguard_detector.files.results import VERDICT_KEYS
from replyguard_detector.files.writing import Row
from replyguard_server.database import db
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comments import StoredComment, stored_verdict

EXPORT_COLUMNS = [
    *("id", "text", "parent_id", "video_id", "video_title", "author", "author_id", "published_at"),
    *("channel", "source", "visibility", "decision", "time_as_written", "likes", "flag", "spam_reason"),
    *VERDICT_KEYS[1:],
]


def export_rows(channel: Channel, selection: Select[Any]) -> Iterator[Row]:
    """Stream the selected comments of one channel."""
    videos = {video.id: video for video in db.session.scalars(select(Video).filter_by(channel_id=channel.id))}
    plain_rows = selection.with_only_columns(*StoredComment.__table__.columns)
    for comment in db.session.execute(plain_rows.execution_options(yield_per=2_000)):
        video = videos.get(comment.video_id)
        yield {
            "id": comment.youtube_id,
            "text": comment.text,
            "parent_id": None if comment.thread_id == comment.youtube_id else comment.thread_id,
            "video_id": video and video.youtube_id,
            "video_title": video and video.title,
            "author": comment.author_name,
            "author_id": comment.author_id,
            "published_at": comment.published_at.isoformat() if comment.time_as_written is None else None,
            "channel": channel.title,
            "source": "import" if channel.imported else "youtube",
            "visibility": comment.visibility,
            "decision": comment.action,
            "time_as_written": comment.time_as_written or None,
            "likes": comment.likes,
            "flag": comment.flag,
            "spam_reason": comment.spam_reason,
            **stored_verdict(comment).as_dict(),
        }
