"""The threads that comments stand in."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import func, select

from replyguard_detector.threads import find_contexts
from replyguard_detector.verdict import Comment
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.review.paging import load_comments
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import StoredComment

# How many replies are shown on each side of a comment.
NEIGHBOURS = 10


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


class ThreadMember(NamedTuple):
    comment: StoredComment
    # How many replies are left out just before it.
    skipped: int


@dataclass
class Surroundings:
    members: list[ThreadMember]
    answered_id: int | None
    skipped_after: int


def surroundings_of(comment: StoredComment) -> Surroundings:
    """The top comment, the one that this comment answers, and its neighbours, in the thread's order."""
    columns = (StoredComment.id, StoredComment.youtube_id, StoredComment.text, StoredComment.author_name)
    query = select(*columns).filter_by(channel_id=comment.channel_id, thread_id=comment.thread_id)
    is_reply = StoredComment.youtube_id != StoredComment.thread_id
    query = query.order_by(is_reply, StoredComment.published_at, StoredComment.id)
    rows = db.session.execute(using(ALL_BY_THREAD, query)).all()
    thread = [
        Comment(
            text or "", youtube_id, None if youtube_id == comment.thread_id else comment.thread_id, author
        )
        for _, youtube_id, text, author in rows
    ]
    place = [row.id for row in rows].index(comment.id)
    answered = find_contexts(thread)[place][0] if comment.parent_id else []
    shown = sorted({0, *answered, *range(max(0, place - NEIGHBOURS), min(len(rows), place + NEIGHBOURS + 1))})
    comments = load_comments(comment.channel_id, [rows[at].id for at in shown])
    gaps = [at - before - 1 for before, at in pairwise([-1, *shown])]
    return Surroundings(
        list(map(ThreadMember, comments, gaps)),
        rows[answered[0]].id if answered else None,
        len(rows) - shown[-1] - 1,
    )
