"""The threads that comments stand in."""

from collections.abc import Collection, Sequence

from sqlalchemy import func, select

from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import StoredComment


def parents_of(channel_id: int, comments: Collection[StoredComment]) -> dict[str, StoredComment]:
    """The top comments that these replies answer, by thread."""
    threads = {comment.parent_id for comment in comments if comment.parent_id}
    query = (
        select(StoredComment).filter_by(channel_id=channel_id).where(StoredComment.youtube_id.in_(threads))
    )
    return {parent.thread_id: parent for parent in db.session.scalars(query)}


def reply_counts(channel_id: int, comments: Collection[StoredComment]) -> dict[str, int]:
    """By thread."""
    query = select(StoredComment.thread_id, func.count() - 1).where(
        StoredComment.channel_id == channel_id,
        StoredComment.thread_id.in_({comment.thread_id for comment in comments}),
    )
    return dict(db.session.execute(using(ALL_BY_THREAD, query.group_by(StoredComment.thread_id))).all())


def thread_of(comment: StoredComment, limit: int) -> Sequence[StoredComment]:
    """The top comment, then its replies from the first."""
    query = select(StoredComment).filter_by(channel_id=comment.channel_id, thread_id=comment.thread_id)
    is_reply = StoredComment.youtube_id != StoredComment.thread_id
    query = query.order_by(is_reply, StoredComment.published_at, StoredComment.id).limit(limit)
    return db.session.scalars(using(ALL_BY_THREAD, query)).all()
